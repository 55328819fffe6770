package route

import (
	"slices"
)

// Narrowed writes a guard or a CI check again, with exceptions for the legitimate work that a replay found.
func Narrowed(repo Repo, change Change, except []string) (Change, error) {
	recipe := *change.Lesson.Recipe
	recipe.Except = except
	change.Lesson.Recipe = &recipe
	narrowed, err := checkChange(repo, change.Lesson)
	if err != nil {
		return change, err
	}
	// The check's own file comes first; the prose stays as the router left it.
	prose := slices.DeleteFunc(slices.Clone(change.Edits), func(e Edit) bool { return e.Path == narrowed.Edits[0].Path || e.Path == change.Check.File })
	if change.Check.File != narrowed.Check.File {
		change.Reason = narrowed.Reason
	}
	change.Edits, change.Check = slices.Concat(narrowed.Edits[:1], prose), narrowed.Check
	return change, nil
}
