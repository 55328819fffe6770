// Package process runs programs and makes scratch folders that outlive neither their time-out nor harness.
package process

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Cmd is a program that ends together with all that it started. Start it with Run.
type Cmd struct{ *exec.Cmd }

// Command is exec.CommandContext, except that the end of ctx also kills what the program started.
func Command(ctx context.Context, name string, args ...string) Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Cancel = func() error { return killTree(cmd) }
	// A descendant that got away would otherwise hold the output pipes open for ever.
	cmd.WaitDelay = 2 * time.Second
	return Cmd{cmd}
}

// Run waits for the program. It has a process group of its own, which Ctrl-C would not reach without this.
func (c Cmd) Run() error {
	defer killOnDeath(c.Cmd)()
	release, err := undoOnInterrupt(c.Start, func() { _ = c.Cancel() })
	if err != nil {
		return err
	}
	defer release()
	return c.Wait()
}

// ScratchDir makes a temporary folder. What remove cannot delete, a later call clears.
func ScratchDir(prefix string) (dir string, remove func(), err error) {
	clearAbandoned(prefix)
	removeAll := func() { _ = os.RemoveAll(dir) }
	release, err := undoOnInterrupt(func() (err error) {
		dir, err = os.MkdirTemp("", prefix)
		return err
	}, removeAll)
	if err != nil {
		return "", nil, err
	}
	dismiss := removeOnDeath(dir)
	return dir, func() { removeAll(); release(); dismiss() }, nil
}

// clearAbandoned deletes the scratch folders that are older than any run, as after a power cut.
func clearAbandoned(prefix string) {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if number, ours := strings.CutPrefix(entry.Name(), prefix); !ours || strings.Trim(number, "0123456789") != "" {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(filepath.Join(os.TempDir(), entry.Name())) // it may be another user's
		}
	}
}
