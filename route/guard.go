package route

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"harness/retro"
	"harness/route/edit"
	"harness/route/guard"
)

// guardChange has `harness hook` refuse a command or an edit, or run a task after an edit. A guard binds only
// those who run the hook, so the rule is written down as well.
func guardChange(repo Repo, lesson retro.Lesson) (Change, error) {
	set, err := guard.Load(repo)
	if err != nil {
		return Change{}, err
	}
	content, _ := fs.ReadFile(repo, guard.File) // Load has read it, or it is new
	if strings.TrimSpace(string(content)) == "" {
		content = fmt.Appendf(nil, "# What coding agents must not do here. `harness hook` enforces it; `harness init` sets that up.\nversion: %d\n", guard.Version)
	}
	writer := guardWriter{repo: repo, lesson: lesson, set: set, file: guard.File, content: content}
	write := writer.refusal
	if lesson.Recipe.Kind == retro.AfterEdit {
		write = writer.afterEdit
	}
	reason, err := write()
	if err != nil {
		return Change{}, err
	}
	check, err := replacing(repo, writer.file, writer.content)
	if err != nil {
		return Change{}, err
	}
	var line []Edit
	// The router replaces an older rule itself.
	if found := findPrecedent(repo, lesson); len(found.same)+len(found.stale) == 0 {
		line, err = instructionEdits(repo, lesson)
	}
	return Change{
		Lesson: lesson, Target: retro.Guard, Reason: reason, Edits: append([]Edit{check}, line...),
		Check: &Check{Tool: "guard", File: writer.file, Name: lesson.Recipe.Value},
	}, err
}

// GuardOf is the guard that a lesson asks for.
func GuardOf(lesson retro.Lesson) guard.Guard {
	recipe := lesson.Recipe
	g := guard.Guard{
		Lesson: lesson.ID, Except: recipe.Except, Branch: recipe.Branch,
		Reason: retro.OneLine(lesson.Rule), Instead: retro.OneLine(recipe.Instead),
	}
	if recipe.Kind == retro.ForbidPath {
		g.Paths = []string{recipe.Value}
	} else {
		g.Command, g.Dir = strings.TrimSpace(recipe.Value), lesson.Dir
	}
	// "go test -race" may be the alternative to "go test".
	if g.Command != "" && g.Branch == "" && g.Refuses(g.Instead) && !g.IsAll(g.Instead) {
		g.Except = append(slices.Clone(g.Except), g.Instead)
	}
	return g
}

// guardWriter's methods set file and content, and return the reason for the route.
type guardWriter struct {
	repo    Repo
	lesson  retro.Lesson
	set     guard.Set
	file    string
	content []byte
}

func (w *guardWriter) refusal() (reason string, err error) {
	wanted := GuardOf(w.lesson)
	if err := wanted.Validate(); err != nil {
		return "", err
	}
	if wanted.Includes(guard.Guard{Paths: []string{"any/file"}}) {
		return "", errors.New("the guard would refuse every edit")
	}
	for _, existing := range w.set.Guards {
		if existing.Includes(wanted) {
			return "", fmt.Errorf("%s:%d refuses that already", guard.File, existing.Line)
		}
	}
	if where := hookThatRefuses(w.repo, wanted); where != "" {
		return "", fmt.Errorf("%s covers that already", where)
	}
	for i, existing := range w.set.Guards {
		at := edit.Path{"guards", i}
		switch {
		case existing.Branch != wanted.Branch || existing.Dir != wanted.Dir || len(existing.Except)+len(wanted.Except) > 0 || existing.Instead != wanted.Instead:
			continue
		case wanted.Command != "" && wanted.Includes(existing):
			w.content, err = edit.YAML.Set(w.content, at.To("command"), wanted.Command)
		case wanted.Command == "" && existing.Command == "" && wanted.Instead != "":
			w.content, err = addGlobs(w.content, at.To("paths"), existing.Paths, wanted.Paths)
		default:
			continue
		}
		return "A guard with the same alternative exists, so it is widened.", err
	}
	if settings, extended := extendDenyList(w.repo, wanted); extended {
		w.file, w.content = claudeSettings, settings
		return "The deny list in " + claudeSettings + " already restricts this program, so it is extended.", nil
	}
	w.content, err = edit.YAML.Append(w.content, edit.Path{"guards"}, withoutBlanks(edit.Map{
		{Key: "lesson", Value: wanted.Lesson}, {Key: "command", Value: wanted.Command}, {Key: "paths", Value: wanted.Paths},
		{Key: "except", Value: wanted.Except}, {Key: "dir", Value: wanted.Dir}, {Key: "branch", Value: wanted.Branch},
		{Key: "reason", Value: wanted.Reason}, {Key: "instead", Value: wanted.Instead},
	}))
	return "The rule is about what the agent does, which no linter sees. A guard refuses the call before it runs, for everyone who has run `harness init`.", err
}

func (w *guardWriter) afterEdit() (reason string, err error) {
	recipe, tasks := w.lesson.Recipe, Tasks(w.repo)
	task, err := safeTask(tasks, recipe.Value)
	if err = cmp.Or(err, guard.ValidateGlobs(recipe.Paths)); err != nil {
		return "", err
	}
	if where := hookThatRuns(w.repo, task); where != "" {
		return "", fmt.Errorf("%s runs that already", where)
	}
	for i, existing := range w.set.AfterEdit {
		if other, _ := tasks.Named(existing.Task); !other.Is(task) {
			continue
		}
		added := slices.DeleteFunc(slices.Clone(recipe.Paths), func(glob string) bool { return slices.Contains(existing.Paths, glob) })
		if len(existing.Paths) == 0 || len(added) == 0 {
			return "", fmt.Errorf("%s:%d runs that already", guard.File, existing.Line)
		}
		w.content, err = addGlobs(w.content, edit.Path{"after-edit", i, "paths"}, existing.Paths, added)
		return "The task already runs after other edits, so its paths are extended.", err
	}
	name := task.Name
	if first, _ := tasks.Named(name); !first.Is(task) {
		name = task.Invocation()
	}
	w.content, err = edit.YAML.Append(w.content, edit.Path{"after-edit"}, withoutBlanks(edit.Map{
		{Key: "lesson", Value: w.lesson.ID}, {Key: "task", Value: name}, {Key: "paths", Value: recipe.Paths},
		{Key: "reason", Value: retro.OneLine(w.lesson.Rule)},
	}))
	return "The repository has a task for this, and a hook can run it after each edit.", err
}

// addGlobs extends a list of paths, which may be written as a single string.
func addGlobs(content []byte, at edit.Path, existing, added []string) ([]byte, error) {
	extended := content
	for _, glob := range added {
		var err error
		if extended, err = edit.YAML.Append(extended, at, glob); err != nil {
			return edit.YAML.Set(content, at, slices.Concat(existing, added))
		}
	}
	return extended, nil
}

func withoutBlanks(fields edit.Map) edit.Map {
	return slices.DeleteFunc(fields, func(field edit.Pair) bool {
		list, isList := field.Value.([]string)
		return field.Value == "" || isList && len(list) == 0
	})
}
