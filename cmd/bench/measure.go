//go:build unix

package main

import (
	"bytes"
	"errors"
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
	home, dir, stdin string
	env, argv        []string
	// finds accepts the exit status 1.
	finds bool
}

// usage is what a call cost, its child processes included.
type usage struct {
	wall, cpu time.Duration
	peakMB    int64
}

// measure runs a call with no settings, and no program but git within reach. After a failure it does nothing.
func (b *bench) measure(c call) (cost usage) {
	if b.err != nil {
		return cost
	}
	var stdout, stderr bytes.Buffer
	// A program inherits the peak memory of the one that starts it, so a fresh and small one does that.
	command := exec.Command(b.self, append([]string{"-launch"}, c.argv...)...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = c.dir, strings.NewReader(c.stdin), &stdout, &stderr
	command.Env = append([]string{"HOME=" + c.home, "PATH=" + b.dir}, c.env...)
	status := 0
	err := command.Run()
	if err == nil {
		_, err = fmt.Fscan(&stdout, &status, &cost.wall, &cost.cpu, &cost.peakMB)
	}
	if status != 0 && (status != 1 || !c.finds) {
		err = fmt.Errorf("exit status %d", status)
	}
	if err != nil {
		b.err = fmt.Errorf("%.200s: %w: %s", strings.Join(c.argv, " "), err, &stderr)
	}
	return cost
}

// launch runs a program, and prints its exit status and cost.
func launch(argv []string) error {
	command := exec.Command(argv[0], argv[1:]...)
	command.Stdin, command.Stderr = os.Stdin, os.Stderr
	start := time.Now()
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		return err
	}
	state := command.ProcessState
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" { // which counts bytes, where the others count kilobytes
		peak <<= 10
	}
	_, err := fmt.Printf("%d %d %d %d\n", state.ExitCode(), time.Since(start), state.UserTime()+state.SystemTime(), peak/1e6)
	return err
}

func median(runs []usage) usage {
	var walls, cpus []time.Duration
	var peaks []int64
	for _, run := range runs {
		walls, cpus, peaks = append(walls, run.wall), append(cpus, run.cpu), append(peaks, run.peakMB)
	}
	slices.Sort(walls)
	slices.Sort(cpus)
	slices.Sort(peaks)
	middle := len(runs) / 2
	return usage{walls[middle], cpus[middle], peaks[middle]}
}
