//go:build unix

package process

import (
	"context"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"
)

func TestAProgramThatLeadsItsOwnGroupIsKilledWithItsChildren(t *testing.T) {
	if _, err := exec.LookPath("timeout"); err != nil {
		t.Skip("timeout is not installed")
	}
	output, input, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cmd := Command(ctx, "timeout", "30", "sh", "-c", "echo; sleep 30") // timeout starts a process group
	cmd.Stdout = input
	go func() { _, _ = cmd.Run(), input.Close() }()
	if _, err := output.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	cancel()
	if err := output.SetReadDeadline(time.Now().Add(10 * time.Second)); err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadAll(output); err != nil {
		t.Errorf("a child still holds the pipe: %v", err)
	}
}
