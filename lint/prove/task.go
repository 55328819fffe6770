package prove

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"harness/route/runner"
)

// proveTask reads the edited file back. It asks no runner, since even a dry run executes code.
func (t *trial) proveTask(ctx context.Context) error {
	check, recipe := t.change.Check, t.change.Lesson.Recipe
	task, err := t.editedTask()
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(task.Commands, func(command string) bool { return strings.HasSuffix(command, strings.TrimSpace(recipe.Value)) }) {
		return fmt.Errorf("the task %s in %s does not read back as the command", check.Name, check.File)
	}
	t.step("read back "+check.File, task.Invocation(), "parses, and holds the command")
	switch {
	case recipe.Succeeded:
		t.note("The command succeeded in the session, and was not run again.")
	case t.confirmed(task, task.Commands):
		if err := t.write(ctx, t.change.Edits...); err != nil {
			return err
		}
		if err := t.linkModules(ctx); err != nil {
			return err
		}
		result, err := t.run(ctx, invocation{dir: task.Dir, argv: task.Argv})
		if err != nil {
			return err
		}
		if result.status != 0 {
			return fmt.Errorf("`%s` fails on the base: %s", task.Invocation(), t.lastWords(result))
		}
		t.step("base, after the edit", task.Invocation(), "passes")
	case recipe.Typed:
		t.note("The person typed the command. The session does not show it succeed, and it was not run.")
	default:
		return errors.New("no record shows the command typed or succeeding, and nobody confirmed a run of it")
	}
	return nil
}

// confirmed asks whether a task may run commands that come from a session.
func (t *trial) confirmed(task runner.Task, commands []string) bool {
	return t.Confirm != nil && t.Confirm(task.Invocation()+", which runs: "+strings.Join(commands, "; "))
}

// editedTask finds the task of the change, and checks that the others are still there.
func (t *trial) editedTask() (runner.Task, error) {
	check := t.change.Check
	// A mise file may lie in a folder below the one that it serves.
	for dir := path.Dir(check.File); ; dir = path.Dir(dir) {
		before, after := runner.Read(t.repo, dir).Of(check.Tool), runner.Read(t.repo.With(t.change.Edits...), dir).Of(check.Tool)
		if task, found := after.Named(check.Name); found && len(after.Tasks) >= len(before.Tasks) {
			return task, nil
		}
		if dir == "." {
			return runner.Task{}, fmt.Errorf("the task %s cannot be read back from %s", check.Name, check.File)
		}
	}
}
