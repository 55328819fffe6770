// Command harness turns the corrections that people give their coding agents into reviewed pull requests.
package main

import (
	"os"

	"harness/cmd/internal/cli"
)

func main() { os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
