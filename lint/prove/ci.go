package prove

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"harness/retro"
	"harness/route"
	"harness/route/actions"
	"harness/route/runner"
)

func (t *trial) proveCI(ctx context.Context) error {
	kind := t.change.Lesson.Recipe.Kind
	checksDiff := kind == retro.ForbidPattern || kind == retro.RequireCompanion
	if checksDiff {
		t.bare = true
		if err := t.replayMerges(ctx); err != nil {
			return err
		}
	}
	step, err := t.writtenStep()
	if err != nil {
		return err
	}
	if err := t.lintWorkflow(ctx); err != nil {
		return err
	}
	if checksDiff {
		return t.proveDiffCheck(ctx, step.Step)
	}
	if kind == retro.RequireFresh {
		return t.proveFresh(ctx, step)
	}
	if err := t.basePasses(ctx, step); err != nil {
		return err
	}
	return t.proveFailureShows(ctx, step)
}

// writtenStep reads the step back from the edited workflow, so that what is proved is what was written.
func (t *trial) writtenStep() (actions.TaskStep, error) {
	step, err := route.StepOf(t.repo, t.change.Lesson)
	if err != nil {
		return step, err
	}
	if _, _, found := actions.Read(t.repo.With(t.change.Edits...)).Find(func(s actions.Step) bool {
		return s.Run == step.Run && maps.Equal(s.Env, step.Env)
	}); !found {
		return step, fmt.Errorf("the step cannot be read back from %s", t.change.Check.File)
	}
	return step, nil
}

// lintWorkflow allows the findings that the file had before, such as a runner label that actionlint does not know.
func (t *trial) lintWorkflow(ctx context.Context) error {
	if _, err := t.lookPath(".", "actionlint"); err != nil {
		t.note("actionlint is not installed, so the workflow was only parsed.")
		return nil
	}
	workflow := t.change.Edits[0]
	lint := invocation{argv: []string{"actionlint", "-pyflakes=", "-format", "{{range .}}{{.Message}}\n{{end}}", workflow.Path}}
	var before outcome
	var err error
	if workflow.Before != nil {
		if err := t.write(ctx, route.Edit{Path: workflow.Path, After: workflow.Before}); err != nil {
			return err
		}
		if before, err = t.run(ctx, lint); err != nil {
			return err
		}
	}
	if err := t.write(ctx, workflow); err != nil {
		return err
	}
	after, err := t.run(ctx, lint)
	if err != nil {
		return err
	}
	if after.status > 1 {
		return fmt.Errorf("actionlint fails: %s", t.lastWords(after))
	}
	positions := regexp.MustCompile(`line:\d+,col:\d+`)
	for finding := range strings.Lines(positions.ReplaceAllString(after.stdout, "")) {
		if !strings.Contains(positions.ReplaceAllString(before.stdout, ""), finding) {
			return fmt.Errorf("actionlint rejects the edit: %s", t.excerpt(finding))
		}
	}
	t.step("edited workflow", "actionlint "+workflow.Path, "no new finding")
	return nil
}

// runStep runs a step's script as Actions does. The person's git settings are left out, as they are there.
func (t *trial) runStep(ctx context.Context, dir string, step actions.Step) (outcome, error) {
	env := isolatedGit()
	for name, value := range step.Env {
		env = append(env, name+"="+value)
	}
	return t.run(ctx, invocation{dir: dir, argv: []string{"bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run}, env: env})
}

func isolatedGit() []string {
	return []string{
		"CI=true", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=harness", "GIT_COMMITTER_NAME=harness",
		"GIT_AUTHOR_EMAIL=harness@example.test", "GIT_COMMITTER_EMAIL=harness@example.test",
	}
}

// commit makes a folder of the scratch checkout a repository, and commits all that it holds.
func (t *trial) commit(ctx context.Context, dir, message string, edits ...route.Edit) error {
	if err := t.write(ctx, edits...); err != nil {
		return err
	}
	for _, args := range [][]string{{"init", "-q"}, {"add", "--all", "--force"}, {"commit", "-q", "--allow-empty", "--no-verify", "-m", message}} {
		result, err := t.run(ctx, invocation{dir: dir, argv: append([]string{"git"}, args...), env: isolatedGit()})
		if err != nil {
			return err
		}
		if result.status != 0 {
			return fmt.Errorf("make a scratch repository: %s", t.lastWords(result))
		}
	}
	return nil
}

// basePasses runs a task's step on the base, where it must not turn CI red.
func (t *trial) basePasses(ctx context.Context, step actions.TaskStep) error {
	if _, err := t.lookPath(".", step.Task.Argv[0]); err != nil {
		return err
	}
	if err := t.needConsent(); err != nil {
		return err
	}
	planned, err := t.plannedTasks(ctx, step.Task)
	if err != nil {
		return err
	}
	if err := t.commit(ctx, ".", "base", planned...); err != nil {
		return err
	}
	if err := t.linkModules(ctx); err != nil {
		return err
	}
	// Dated back, every file that the task writes stands out.
	if err := t.inScratch(ctx, func(root *os.Root) error {
		for _, name := range t.repo.Paths() {
			_ = root.Chtimes(name, longAgo(), longAgo()) // a link may lead nowhere
		}
		return root.WriteFile(filepath.Join(".git", "info", "exclude"), []byte("node_modules\n"), 0o644)
	}); err != nil {
		return err
	}
	result, err := t.runStep(ctx, ".", step.Step)
	if err != nil {
		return err
	}
	if result.status != 0 {
		return fmt.Errorf("`%s` does not pass on the base: %s", step.Task.Invocation(), t.lastWords(result))
	}
	t.step("base", step.Task.Invocation(), "passes")
	return nil
}

// plannedTasks returns the runners' files as the earlier changes of the plan leave them. A command that those add
// comes from a session, so consent to the repository's code does not cover it.
func (t *trial) plannedTasks(ctx context.Context, task runner.Task) (edits []route.Edit, err error) {
	dir, err := t.scratch(ctx)
	if err != nil {
		return nil, err
	}
	committed := runner.Read(os.DirFS(dir), "")
	var added []string
	for _, reached := range route.Tasks(t.repo).Reached(task) {
		old, _ := committed.Of(reached.Runner).Named(reached.Name)
		if slices.Equal(old.Commands, reached.Commands) {
			continue
		}
		content, err := fs.ReadFile(t.repo, reached.File)
		if err != nil {
			return nil, err
		}
		added, edits = append(added, reached.Commands...), append(edits, route.Edit{Path: reached.File, After: content})
	}
	if len(edits) > 0 && !t.confirmed(task, added) {
		return nil, fmt.Errorf("`%s` would run a command from a session, and nobody confirmed a run of it", task.Invocation())
	}
	return edits, nil
}

func longAgo() time.Time { return time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC) }

// proveFailureShows makes the task fail, since no one example breaks every task. The step must then fail too, which
// it does not where the runner is told to ignore errors.
func (t *trial) proveFailureShows(ctx context.Context, step actions.TaskStep) error {
	file := route.Tasks(t.repo).Of(step.Task.Runner)
	broken, err := file.Amend(step.Task, 0, "exit 1")
	if err != nil {
		t.note("No failure of the task was tried: %v.", err)
		return nil
	}
	if err := t.write(ctx, route.Edit{Path: file.Path, After: broken}); err != nil {
		return err
	}
	result, err := t.runStep(ctx, ".", step.Step)
	if err != nil {
		return err
	}
	if result.status == 0 {
		return fmt.Errorf("`%s` passes even when its command fails", step.Task.Invocation())
	}
	t.step("with the task's command made to fail", step.Task.Invocation(), "fails")
	return nil
}

// proveFresh commits a stale copy of a generated file, which the step must notice.
func (t *trial) proveFresh(ctx context.Context, step actions.TaskStep) error {
	if err := t.basePasses(ctx, step); err != nil {
		return err
	}
	name, found := t.generatedFile()
	if !found {
		return fmt.Errorf("`%s` writes no tracked file", step.Task.Invocation())
	}
	content, err := fs.ReadFile(t.repo, name)
	if err != nil {
		return err
	}
	if err := t.commit(ctx, ".", "stale", route.Edit{Path: name, After: append(content, "\n\n"...)}); err != nil {
		return err
	}
	result, err := t.runStep(ctx, ".", step.Step)
	if err != nil {
		return err
	}
	if result.status == 0 || !strings.Contains(result.stdout, "::error::") {
		return errors.New("the step does not notice a stale " + name + "; the task may skip files that look up to date, as all do in a fresh checkout")
	}
	t.step("bad example: "+name+" is stale", step.Task.Invocation(), "fails with the rule")
	return nil
}

// generatedFile is one that the task has just written, or else one that the lesson names.
func (t *trial) generatedFile() (string, bool) {
	names, named := t.repo.Paths(), actions.Scope{Paths: t.change.Lesson.Recipe.Paths}
	at := slices.IndexFunc(names, func(name string) bool {
		info, err := os.Lstat(filepath.Join(t.root(), name))
		return err == nil && info.Mode().IsRegular() && info.ModTime().After(longAgo())
	})
	if at < 0 && len(named.Paths) > 0 {
		at = slices.IndexFunc(names, named.Has)
	}
	if at < 0 {
		return "", false
	}
	return names[at], true
}
