package lint

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"harness/route"
	"harness/route/markdown"
	"harness/route/runner"
)

// missingTasks finds calls of tasks that no runner of the repository defines.
func missingTasks(s survey) []Problem {
	var problems []Problem
	runners := inventories{repo: s.repo, read: map[string]runner.Inventory{}}
	for _, doc := range s.documents() {
		var seen []string
		for _, reference := range s.unsettled(doc.References) {
			line := strings.TrimPrefix(reference.Text, "$ ")
			if reference.Kind == markdown.Link || !strings.Contains(line, " ") || strings.ContainsAny(line, "<[{*…") {
				continue
			}
			task, missing := runners.lacks(path.Dir(doc.Path), line)
			if !missing || slices.Contains(seen, task.Name) || isExample(reference, task, slices.Contains(s.skills, doc)) || runners.anywhere(line) {
				continue
			}
			seen = append(seen, task.Name)
			problems = append(problems, Problem{
				Path: doc.Path, Line: reference.Line, Rule: "missing-task", subject: task.Name,
				Message: fmt.Sprintf("%s has no task %q; correct the command or remove it", task.File, task.Name),
			})
		}
	}
	return problems
}

// isExample also holds for the npm scripts in a skill, which are often those of any project.
func isExample(reference markdown.Reference, task runner.Task, inSkill bool) bool {
	return placeholder().MatchString(task.Name) || reference.Kind == markdown.CodeSpan && isHedged(reference) || inSkill && task.Runner == runner.Scripts
}

// inventories reads the runners of each folder once.
type inventories struct {
	repo route.Repo
	read map[string]runner.Inventory
}

func (i inventories) of(dir string) runner.Inventory {
	if _, done := i.read[dir]; !done {
		if dir == "." {
			i.read[dir] = route.Tasks(i.repo)
		} else {
			i.read[dir] = runner.Read(i.repo, dir)
		}
	}
	return i.read[dir]
}

// lacks asks the nearest runner at or above dir that knows the line.
func (i inventories) lacks(dir, line string) (runner.Task, bool) {
	task, answer := i.of(dir).Resolve(line)
	if answer == runner.Unknown && dir != "." {
		return i.lacks(path.Dir(dir), line)
	}
	return task, answer == runner.Missing
}

// anywhere reports whether the line works in some folder, since text often leaves the folder to its heading.
func (i inventories) anywhere(line string) bool {
	return slices.ContainsFunc(i.repo.Paths(), func(name string) bool {
		base := strings.ToLower(path.Base(name))
		if !slices.ContainsFunc([]string{"package.json", "makefile", "taskfile", "justfile", "mise.toml"}, func(part string) bool { return strings.Contains(base, part) }) {
			return false
		}
		_, answer := i.of(path.Dir(name)).Resolve(line)
		return answer == runner.Found
	})
}
