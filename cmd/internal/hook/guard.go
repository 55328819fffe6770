package hook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"harness/gitops"
	"harness/retro/host"
	"harness/retro/ledger"
	"harness/retro/process"
	"harness/route/guard"
	"harness/route/runner"
)

const (
	// taskTimeout is below the shortest time that an agent allows a hook.
	taskTimeout = 25 * time.Second
	// maxTaskOutput is how much of a failed task's output the agent gets, from the end.
	maxTaskOutput = 4000
)

// guards reads the working tree's guards, and puts the tool call in their terms.
func (c *call) guards() (guard.Set, guard.Call, error) {
	set, err := guard.Load(os.DirFS(c.location.Root))
	if err != nil {
		return set, guard.Call{}, fmt.Errorf("no guard is enforced: %w", err)
	}
	tool := guard.Call{Root: c.location.Root, Dir: c.Dir, Branch: func(dir string) string {
		location, _ := gitops.Locate(dir) // outside a repository there is no branch
		return location.Branch()
	}}
	tool.Command, tool.Paths = c.Action()
	// The root is free of links, so a path that leads through one would seem to lie outside it.
	for _, path := range tool.Paths {
		if target, err := gitops.RealPath(c.Dir, path); err == nil && target != path {
			tool.Paths = append(tool.Paths, target)
		}
	}
	return set, tool, nil
}

func (c *call) beforeTool() (host.Reply, error) {
	set, tool, err := c.guards()
	if err != nil {
		return host.Reply{}, err
	}
	broken := set.Check(tool)
	if broken == nil {
		return host.Reply{}, nil
	}
	hit := ledger.GuardHit{Time: time.Now(), Host: c.agent.Profile().Name, Session: c.Session, Lesson: broken.Lesson}
	return host.Reply{Deny: broken.Message()}, c.state.Ledger().GuardHits().Append(hit)
}

// afterEdit runs the repository's tasks for the edited files. A task that fails is the agent's to deal with.
func (c *call) afterEdit(ctx context.Context) (host.Reply, error) {
	set, tool, err := c.guards()
	if err != nil {
		return host.Reply{}, err
	}
	due := set.After(tool)
	if len(due) == 0 {
		return host.Reply{}, nil
	}
	consent, err := c.state.Consent()
	if err != nil {
		return host.Reply{}, err
	} else if !consent.RunCode {
		return host.Reply{}, update(c.state, func(s *store) {
			s.post(guard.File + " asks to run tasks after edits. To allow that in this clone, run `harness init --run-code`.")
		})
	}
	ctx, cancel := context.WithTimeout(ctx, taskTimeout)
	defer cancel()
	tasks := runner.Read(os.DirFS(c.location.Root), ".")
	for _, entry := range due {
		task, ok := tasks.Named(entry.Task)
		if !ok {
			return host.Reply{}, fmt.Errorf("%s names the task %q, which the repository does not have", guard.File, entry.Task)
		}
		command := process.Command(ctx, task.Argv[0], task.Argv[1:]...)
		var printed bytes.Buffer
		command.Dir, command.Stdout, command.Stderr = c.location.Root, &printed, &printed
		err := command.Run()
		output := printed.Bytes()
		name := "`" + strings.Join(task.Argv, " ") + "`"
		switch {
		case ctx.Err() != nil:
			return host.Reply{}, fmt.Errorf("%s was stopped after %s, the limit for tasks that run after an edit", name, taskTimeout)
		case errors.As(err, new(*exec.ExitError)):
			return host.Reply{Context: fmt.Sprintf("%s%s runs after this edit, and failed:\n%s", prefix, name, output[max(0, len(output)-maxTaskOutput):])}, nil
		case err != nil:
			return host.Reply{}, fmt.Errorf("run %s after an edit: %w", name, err)
		}
	}
	return host.Reply{}, nil
}
