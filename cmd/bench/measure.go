//go:build unix

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// call is one run of a program.
type call struct {
	dir, stdin string
	env, argv  []string
}

// usage is what a call cost, its child processes included.
type usage struct {
	wall, cpu time.Duration
	peakMB    int64
}

// measure runs a call with the world's home folder and no other settings. After a failure it does nothing.
func (w *world) measure(c call) usage {
	if w.err != nil {
		return usage{}
	}
	var stderr bytes.Buffer
	command := exec.Command(c.argv[0], c.argv[1:]...)
	command.Dir, command.Stdin, command.Stderr = c.dir, strings.NewReader(c.stdin), &stderr
	command.Env = append([]string{"HOME=" + w.dir, "PATH=" + os.Getenv("PATH")}, c.env...)
	start := time.Now()
	if err := command.Run(); err != nil {
		w.err = fmt.Errorf("%.200s: %w: %s", command, err, &stderr)
		return usage{}
	}
	state := command.ProcessState
	peak := state.SysUsage().(*syscall.Rusage).Maxrss >> 10
	if runtime.GOOS == "darwin" { // which counts bytes, where the others count kilobytes
		peak >>= 10
	}
	return usage{time.Since(start), state.UserTime() + state.SystemTime(), peak}
}

func median(runs []usage) usage {
	middle := func(field func(usage) int64) usage {
		return slices.SortedFunc(slices.Values(runs), func(a, b usage) int { return cmp.Compare(field(a), field(b)) })[len(runs)/2]
	}
	return usage{
		middle(func(u usage) int64 { return int64(u.wall) }).wall,
		middle(func(u usage) int64 { return int64(u.cpu) }).cpu,
		middle(func(u usage) int64 { return u.peakMB }).peakMB,
	}
}
