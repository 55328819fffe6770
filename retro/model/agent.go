package model

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"harness/retro"
	"harness/retro/host"
	"harness/retro/process"
)

// inertAt stands in for "@" on the way to an agent, which would otherwise attach the file that an "@path" in the
// digest names, unredacted and even with tools off.
const inertAt = "＠"

type agent struct {
	host     host.Headless
	provider string
}

// Agent returns the backend that runs an agent's own program, or an error if that is not installed. The provider
// is a session's, or empty for the agent's default.
func Agent(h host.Headless, provider string) (Backend, error) {
	program := h.HeadlessCall("", provider, "").Args[0]
	if _, err := exec.LookPath(program); err != nil {
		return nil, fmt.Errorf("%s is not on PATH", program)
	}
	return agent{h, provider}, nil
}

func (a agent) Name() string { return a.host.Profile().Name }

func (a agent) identity() string { return a.Name() + " " + a.provider }

// call runs the program in an empty folder, so that no repository's settings, hooks or instructions apply.
func (a agent) call(ctx context.Context, prompt, schema string) (host.Completion, error) {
	dir, remove, err := process.ScratchDir("harness-model-")
	if err != nil {
		return host.Completion{}, err
	}
	defer remove()
	invocation := a.host.HeadlessCall(dir, a.provider, retro.OneLine(schema))
	for name, content := range invocation.Files {
		file := filepath.Join(dir, filepath.FromSlash(name))
		if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(content), 0o600)); err != nil {
			return host.Completion{}, err
		}
	}
	var stdout, stderr bytes.Buffer
	cmd := process.Command(ctx, invocation.Args[0], invocation.Args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, strings.NewReader(strings.ReplaceAll(prompt, "@", inertAt)), &stdout, &stderr
	inherited := slices.DeleteFunc(cmd.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT_") })
	cmd.Env = slices.Concat(inherited, invocation.Env, []string{host.NestedEnv + "=1"})
	failure := cmd.Run()
	reply, err := a.host.HeadlessReply(stdout.Bytes())
	reply.Text = strings.ReplaceAll(reply.Text, inertAt, "@")
	if failure == nil || cmd.ProcessState != nil && cmd.ProcessState.Success() || err != nil && stdout.Len() > 0 {
		return reply, err
	}
	return reply, fmt.Errorf("%w: %s", failure, complaint(stderr.String()))
}

// complaint picks the line of a program's standard error that says what went wrong.
func complaint(stderr string) string {
	lines := strings.Split(strings.TrimSpace(stderr), "\n")
	at := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(strings.ToLower(line), "error") })
	if at < 0 {
		at = len(lines) - 1
	}
	return lines[at]
}
