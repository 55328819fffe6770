// Package process starts programs that must not outlive their time-out.
package process

import (
	"context"
	"os/exec"
	"time"
)

// Command is exec.CommandContext, except that the end of ctx also kills what the program started.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	killDescendants(cmd)
	// A descendant that got away would otherwise hold the output pipes open for ever.
	cmd.WaitDelay = 2 * time.Second
	return cmd
}
