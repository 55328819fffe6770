//go:build unix

// Command bench times the built binary and its peers side by side, on Claude Code transcripts that you supply.
//
//	bench -harness ./harness -transcripts DIR [-ccusage PROGRAM] [-runs N]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	binary := flag.String("harness", "./harness", "the built binary")
	transcripts := flag.String("transcripts", "", "a folder of Claude Code transcripts, named *.jsonl")
	ccusage := flag.String("ccusage", "", "the absolute path of ccusage's native program, to compare with")
	runs := flag.Int("runs", 5, "how often to run each command; the median is printed")
	kinds := flag.Uint("read", 0, "only read the files named, for these kinds of event; bench calls itself so")
	flag.Parse()
	if *kinds != 0 {
		return readFiles(*kinds, flag.Args())
	}
	files, _ := filepath.Glob(filepath.Join(*transcripts, "*.jsonl"))
	if len(files) < 10 || *runs < 1 {
		return errors.New("give -transcripts a folder with ten or more *.jsonl files, and -runs 1 or more")
	}
	program, err := filepath.Abs(*binary)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "harness-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	w := &world{dir: dir, harness: program, runs: *runs}
	w.build(files)
	w.race(*ccusage)
	w.timeCommands()
	return w.err
}
