package route

import (
	"slices"

	"harness/retro"
)

// Narrowed writes a guard or a CI check again, with exceptions for the legitimate work that a replay found.
func Narrowed(repo Repo, change Change, except []string) (Change, error) {
	lesson, recipe := change.Lesson, *change.Lesson.Recipe
	recipe.Except, lesson.Recipe = slices.Concat(recipe.Except, except), &recipe
	if change.Target == retro.Guard {
		return guardChange(repo, lesson)
	}
	return ciChange(repo, lesson)
}
