// Package process runs programs and makes scratch folders that outlive neither their time-out nor an interrupt.
package process

import (
	"context"
	"os"
	"os/exec"
	"time"
)

// Cmd is a program that ends together with all that it started. Start it with Run.
type Cmd struct{ *exec.Cmd }

// Command is exec.CommandContext, except that the end of ctx also kills what the program started.
func Command(ctx context.Context, name string, args ...string) Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	killDescendants(cmd)
	// A descendant that got away would otherwise hold the output pipes open for ever.
	cmd.WaitDelay = 2 * time.Second
	return Cmd{cmd}
}

// Run waits for the program. It has a process group of its own, which Ctrl-C would not reach without this.
func (c Cmd) Run() error {
	release, err := undoOnInterrupt(c.Start, func() { _ = c.Cancel() })
	if err != nil {
		return err
	}
	defer release()
	return c.Wait()
}

// ScratchDir makes a temporary folder. What remove cannot delete is the system's to clear.
func ScratchDir(prefix string) (dir string, remove func(), err error) {
	removeAll := func() { _ = os.RemoveAll(dir) }
	release, err := undoOnInterrupt(func() (err error) {
		dir, err = os.MkdirTemp("", prefix)
		return err
	}, removeAll)
	if err != nil {
		return "", nil, err
	}
	return dir, func() { removeAll(); release() }, nil
}
