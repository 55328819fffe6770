package route

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"harness/retro"
	"harness/retro/shell"
	"harness/route/actions"
	"harness/route/runner"
	"harness/templates"
)

// ciChange adds a step that runs a task, or a job that checks a pull request's diff, to GitHub Actions.
func ciChange(repo Repo, lesson retro.Lesson) (Change, error) {
	workflows := actions.Read(repo)
	if len(workflows) == 0 {
		return Change{}, errors.New("the repository has no GitHub Actions workflow")
	}
	step, err := StepOf(repo, lesson)
	if err != nil {
		return Change{}, err
	}
	if w, _, found := workflows.Find(func(s actions.Step) bool { return repeatsStep(repo, s, step, lesson.Recipe.Kind) }); found {
		return Change{}, fmt.Errorf("%s checks that already", w.Path)
	}
	var added actions.Addition
	reason := "The mistake shows in a diff, so the job %s in %s checks each pull request, whoever wrote it."
	switch lesson.Recipe.Kind {
	case retro.ForbidPattern:
		added, err = workflows.AddJob(strings.TrimSuffix("forbid-"+slug(lesson.Recipe.Value), "-"), step.Step, 2)
	case retro.RequireCompanion:
		// The opt-out may be in any commit of the pull request.
		added, err = workflows.AddJob(companionName(lesson.Recipe.Value), step.Step, 0)
	default:
		reason = "The repository has a task for this, and the job %s in %s has the tools to run it on pull requests."
		added, err = workflows.AddStep(repo, step)
	}
	if err != nil {
		return Change{}, err
	}
	if added.Filtered {
		reason += " That workflow runs only when its listed paths change."
	}
	edit, err := replacing(repo, added.Path, added.Content)
	return Change{
		Lesson: lesson, Target: retro.CI, Reason: fmt.Sprintf(reason, "`"+added.Job+"`", added.Path), Edits: []Edit{edit},
		Check: &Check{Tool: "actions", File: added.Path, Name: added.Job},
	}, err
}

// StepOf is the step that enforces a lesson. The lesson's text reaches its script only through the environment.
func StepOf(repo Repo, lesson retro.Lesson) (step actions.TaskStep, err error) {
	recipe := lesson.Recipe
	message := strings.ReplaceAll(withoutFullStop(retro.OneLine(lesson.Rule))+".", "${{", "$ {{")
	if instead := retro.OneLine(recipe.Instead); !strings.Contains(message, instead) {
		message += " Instead: " + withoutFullStop(instead) + "."
	}
	if recipe.Kind == retro.RunTask || recipe.Kind == retro.RequireFresh {
		step.Task, err = safeTask(Tasks(repo), recipe.Value)
		step.Name, step.Run = "Run "+step.Task.Name, step.Task.Invocation()
		if step.Early = recipe.Kind == retro.RequireFresh; step.Early {
			step.Name, step.Env = "Check that generated files are up to date", map[string]string{"MESSAGE": message}
			step.Run += "\n" + templates.RequireFresh
		}
		return step, err
	}
	if strings.TrimSpace(recipe.Value) == "" || strings.ContainsFunc(recipe.Value, unicode.IsControl) {
		return step, errors.New("the check's value is not one line of text")
	}
	paths, err := ScopeOf(lesson).Pathspecs()
	// Naming the shell turns on pipefail, so that a failure of git is not a pass.
	step.Shell, step.Env = "bash", map[string]string{"PATHS": paths, "MESSAGE": message}
	if recipe.Kind == retro.ForbidPattern {
		step.Name, step.Run, step.Env["PATTERN"] = "Check added lines", templates.ForbidPattern, recipe.Value
		return step, err
	}
	companion, companionErr := actions.Scope{Paths: []string{recipe.Value}}.Pathspecs()
	step.Name, step.Run = "Check for a change to "+recipe.Value, templates.RequireCompanion
	step.Env["COMPANION"], step.Env["OPT_OUT"] = companion, "[no "+companionName(recipe.Value)+"]"
	return step, cmp.Or(err, companionErr)
}

// ScopeOf is the files that a lesson's check of the diff looks at. Unless the lesson names them, it leaves out prose
// and settings, which quote rules and need no changelog.
func ScopeOf(lesson retro.Lesson) actions.Scope {
	scope := actions.Scope{Paths: lesson.Recipe.Paths}
	if len(scope.Paths) == 0 && lesson.Dir != "" {
		scope.Paths = []string{lesson.Dir}
	}
	for _, aside := range [][2]string{{"*.md", path.Join(lesson.Dir, "a.md")}, {".github", ".github/a.yml"}, {".harness", ".harness/a.yaml"}} {
		if len(lesson.Recipe.Paths) == 0 && scope.Has(aside[1]) {
			scope.Except = append(scope.Except, aside[0])
		}
	}
	scope.Except = append(scope.Except, lesson.Recipe.Except...)
	return scope
}

// repeatsStep reports whether an existing step does what the wanted one would.
func repeatsStep(repo Repo, existing actions.Step, wanted actions.TaskStep, kind retro.RecipeKind) bool {
	switch kind {
	case retro.ForbidPattern:
		return existing.Env["PATTERN"] == wanted.Env["PATTERN"] && existing.Env["PATHS"] == wanted.Env["PATHS"]
	case retro.RequireCompanion:
		return existing.Env["COMPANION"] == wanted.Env["COMPANION"] ||
			wanted.Env["OPT_OUT"] == "[no changelog]" && strings.Contains(existing.Uses, "changelog-enforcer") ||
			wanted.Env["OPT_OUT"] == "[no changeset]" && strings.Contains(existing.Run, "changeset status")
	}
	if existing.Run == "" || existing.Dir != "" {
		return false
	}
	inventory := Tasks(repo)
	called := inventory.CalledBy(existing.Run)
	if task, found := inventory.Running(strings.TrimSpace(existing.Run)); found {
		called = append(called, task)
	}
	return slices.ContainsFunc(called, func(task runner.Task) bool { return slices.ContainsFunc(inventory.Reached(task), wanted.Task.Is) }) &&
		(kind == retro.RunTask || strings.Contains(existing.Run, "git diff") || strings.Contains(existing.Run, "git status"))
}

// safeTask finds a task that may run unattended.
func safeTask(inventory runner.Inventory, name string) (runner.Task, error) {
	task, found := inventory.Named(name)
	if !found {
		task, found = inventory.Running(name)
	}
	if !found || task.Internal {
		return task, fmt.Errorf("the repository has no task %q", name)
	}
	outward := regexp.MustCompile(`^(deploy|publish|release|push|upload|destroy)($|[-_:])`)
	for _, reached := range inventory.Reached(task) {
		commands, _ := shell.Read(strings.Join(reached.Commands, "\n"), ".")
		if outward.MatchString(reached.Name) || slices.ContainsFunc(commands, func(c shell.Command) bool {
			return len(c.Operands()) > 0 && outward.FindString(c.Operands()[0]) == c.Operands()[0] && c.Program() != "echo"
		}) {
			return task, fmt.Errorf("`%s` seems to publish or deploy, so it must not run unattended", task.Invocation())
		}
	}
	return task, nil
}

// companionName is a word for the companion, such as "changelog" for docs/CHANGELOG.md.
func companionName(glob string) string {
	for _, part := range slices.Backward(strings.Split(glob, "/")) {
		if name := slug(strings.TrimSuffix(part, path.Ext(strings.TrimPrefix(part, ".")))); name != "" && name[0] > '9' {
			return name
		}
	}
	return "companion"
}

func slug(text string) string {
	words := retro.SlugWords(text)
	return strings.Join(words[:min(len(words), 3)], "-")
}
