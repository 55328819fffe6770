package prove

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"harness/retro"
	"harness/route"
	"harness/route/guard"
)

// proveGuard puts made-up calls to the matcher that the hook uses. It runs none of them.
func (t *trial) proveGuard(ctx context.Context) error {
	if t.change.Lesson.Recipe.Kind == retro.AfterEdit {
		return t.proveAfterEdit(ctx)
	}
	if err := t.replayGuard(ctx); err != nil {
		return err
	}
	wanted, edited := route.GuardOf(t.change.Lesson), t.repo.With(t.change.Edits...)
	bad := wanted.Example()
	shown := bad.Command
	if shown == "" {
		shown = "edit " + bad.Paths[0]
	}
	if before, err := t.refuses(t.repo, bad); err != nil || before {
		return cmp.Or(err, errors.New("the bad example is refused before the edit too"))
	}
	if after, err := t.refuses(edited, bad); err != nil || !after {
		return cmp.Or(err, fmt.Errorf("the guard does not refuse %q", shown))
	}
	t.step("bad example, before the edit", shown, "allowed")
	t.step("bad example, after the edit", shown, "refused")
	if wanted.Branch != "" {
		bad.Branch = func(string) string { return "harness-example/topic" }
		if refused, _ := t.refuses(edited, bad); refused {
			return errors.New("the guard refuses the call on every branch")
		}
		t.step("the same on another branch", shown, "allowed")
	}
	// An alternative such as "a new commit" is advice, with nothing to try.
	if article, _, _ := strings.Cut(strings.ToLower(wanted.Instead), " "); !slices.Contains([]string{"", "a", "an", "the"}, article) {
		if refused, _ := t.refuses(edited, wanted.Trial(wanted.Instead)); refused {
			return fmt.Errorf("the alternative, %q, would be refused too", wanted.Instead)
		}
		t.step("the alternative", wanted.Instead, "allowed")
	}
	return nil
}

func (t *trial) refuses(repo route.Repo, call guard.Call) (bool, error) {
	if t.change.Check.File != guard.File {
		return route.DenyRule(repo, call) != "", nil
	}
	set, err := guard.Load(repo)
	return set.Check(call) != nil, err
}

// proveAfterEdit shows that an edit sets the task off, and that the task works, since it will run unattended.
func (t *trial) proveAfterEdit(ctx context.Context) error {
	recipe := t.change.Lesson.Recipe
	step, err := route.StepOf(t.repo, retro.Lesson{Recipe: &retro.Recipe{Kind: retro.RunTask, Value: recipe.Value}})
	if err != nil {
		return err
	}
	set, err := guard.Load(t.repo.With(t.change.Edits...))
	if err != nil {
		return err
	}
	globs := recipe.Paths
	if len(globs) == 0 {
		globs = []string{"*"}
	}
	edit, inventory := guard.Guard{Paths: globs[len(globs)-1:]}.Example(), route.Tasks(t.repo)
	if !slices.ContainsFunc(set.After(edit), func(entry guard.AfterEdit) bool {
		task, _ := inventory.Named(entry.Task)
		return task.Is(step.Task)
	}) {
		return fmt.Errorf("an edit of %s does not set the task off", edit.Paths[0])
	}
	t.step("edit of "+edit.Paths[0], step.Run, "is set off")
	return t.basePasses(ctx, step)
}
