package route

import (
	"fmt"
	"strings"

	"harness/retro"
	"harness/route/linter"
)

func linterChange(repo Repo, lesson retro.Lesson) (Change, error) {
	check, err := linter.Plan(repo, lesson)
	if err != nil {
		return Change{}, err
	}
	return LinterChange(repo, lesson, check)
}

// LinterChange is the change that puts a lesson's check into the repository.
func LinterChange(repo Repo, lesson retro.Lesson, check *linter.Check) (Change, error) {
	change := Change{
		Lesson: lesson,
		Target: retro.Linter,
		Reason: fmt.Sprintf("The repository already uses %s, which can enforce this with `%s`.", check.Tool, check.Rule),
		Check:  &Check{Tool: check.Tool, File: check.Config, Name: check.Rule},
	}
	if nested := check.Nested; len(nested) > 0 {
		const shown = 3
		change.Reason += fmt.Sprintf(" Left as they are: %s further down, such as `%s`.",
			retro.Count(len(nested), "configuration"), strings.Join(nested[:min(len(nested), shown)], "`, `"))
	}
	for _, file := range check.Files {
		edit, err := replacing(repo, file.Path, file.Content)
		if err != nil {
			return Change{}, err
		}
		change.Edits = append(change.Edits, edit)
	}
	return change, nil
}
