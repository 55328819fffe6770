//go:build unix

// Command bench times the built binary and its peers side by side, on Claude Code transcripts that you supply.
//
//	bench -harness ./harness -transcripts DIR [-ccusage PROGRAM] [-runs N] [REPOSITORY...]
//
// A retro is also timed in a scratch clone of each repository named.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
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
	launches := flag.Bool("launch", false, "only run the program named, and print its cost; bench calls itself so")
	flag.Parse()
	if *launches {
		return launch(flag.Args())
	}
	if *kinds != 0 {
		return readFiles(*kinds, flag.Args())
	}
	files, _ := filepath.Glob(filepath.Join(*transcripts, "*.jsonl"))
	if len(files) < 10 || *runs < 1 {
		return errors.New("give -transcripts a folder with ten or more *.jsonl files, and -runs 1 or more")
	}
	program, programErr := filepath.Abs(*binary)
	self, selfErr := os.Executable()
	git, gitErr := exec.LookPath("git")
	if err := errors.Join(programErr, selfErr, gitErr); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "harness-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	b := &bench{dir: dir, harness: program, self: self, runs: *runs}
	b.check(os.Symlink(git, filepath.Join(dir, "git")))
	usual, tenfold := b.newWorld(1, files), b.newWorld(10, files)
	tenfold.race(*ccusage)
	b.timeCommands(usual, tenfold)
	usual.timeRetros(flag.Args())
	return b.err
}

// bench is one run, in a scratch folder. It keeps its first error.
type bench struct {
	dir, harness, self string
	runs               int
	err                error
}

func (b *bench) check(err error) { b.err = cmp.Or(b.err, err) }
