//go:build unix

package main

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"harness/gitops/gittest"
)

// hangingProgram starts a child of its own. Both hold the pipe $HOME/running open for as long as they live.
const hangingProgram = `#!/bin/sh
exec 3> "$HOME/running"
sleep 60 &
echo >&3
wait
`

func TestAnInterruptLeavesNothingBehind(t *testing.T) {
	gittest.Isolate(t)
	const rule = "Never import requests."
	for name, run := range map[string]struct {
		program, flag string
		signal        syscall.Signal
	}{
		"Ctrl-C in a model call":  {"claude", "--miner=claude", syscall.SIGINT},
		"Ctrl-C in a proof":       {"ruff", "--lessons=-", syscall.SIGINT},
		"kill in a model call":    {"codex", "--miner=codex", syscall.SIGTERM},
		"kill -9 in a model call": {"codex", "--miner=codex", syscall.SIGKILL},
		"kill -9 in a proof":      {"ruff", "--lessons=-", syscall.SIGKILL},
	} {
		t.Run(name, func(t *testing.T) {
			w, home, temp := newRetroWorld(t), gittest.At(t, t.TempDir()), t.TempDir()
			w.onMain(map[string]string{"ruff.toml": "line-length = 100\n", "shop.py": "import os\n"})
			w.say(rule)
			home.Write(map[string]string{run.program: hangingProgram})
			pipe := filepath.Join(home.Dir, "running")
			if err := syscall.Mkfifo(pipe, 0o600); err != nil {
				t.Fatal(err)
			}
			command := w.command(w.clone, "dev", "retro", "--yes", "--transcript", filepath.Join(w.files.Dir, "s1.jsonl"), run.flag)
			command.Env = append(command.Env, "HOME="+home.Dir, "TMPDIR="+temp, "PATH="+home.Dir+":"+os.Getenv("PATH"))
			command.Stdin = strings.NewReader(`{"lessons":[{"rule":"` + rule + `","quote":"` + rule + `","target":"linter","check":{"kind":"forbid-import","value":"requests"}}]}`)
			if err := command.Start(); err != nil {
				t.Fatal(err)
			}
			ended := make(chan error)
			go func() { ended <- signalOnceRunning(command.Process, run.signal, pipe) }()

			if exit, _ := errors.AsType[*exec.ExitError](command.Wait()); exit == nil || run.signal != syscall.SIGKILL && exit.ExitCode() != 128+int(run.signal) {
				t.Fatalf("harness ended with %v", exit)
			}
			select {
			case err := <-ended:
				if err != nil {
					t.Fatal(err)
				}
			case <-time.After(20 * time.Second):
				t.Errorf("%s outlives harness", run.program)
			}
			left, _ := os.ReadDir(temp)
			for tries := 0; run.signal == syscall.SIGKILL && len(left) > 0 && tries < 400; tries++ { // it is cleared up after harness
				time.Sleep(50 * time.Millisecond)
				left, _ = os.ReadDir(temp)
			}
			if len(left) > 0 || len(w.fake.Pulls(scriptRepo)) > 0 {
				t.Errorf("left in the temporary folder: %v; pull requests: %v", left, w.fake.Pulls(scriptRepo))
			}
			w.say(worldRules...)
			w.finish()
		})
	}
}

// signalOnceRunning signals harness when the hanging program has started, and returns when that has ended.
func signalOnceRunning(harness *os.Process, signal os.Signal, pipe string) error {
	running, err := os.Open(pipe)
	if err != nil {
		return err
	}
	defer running.Close()
	if _, err := running.Read(make([]byte, 1)); err != nil {
		return err
	}
	if err := harness.Signal(signal); err != nil {
		return err
	}
	_, err = io.ReadAll(running)
	return err
}
