package prove

import (
	"slices"
	"strings"

	"harness/retro"
	"harness/route"
)

// maxExceptions is how far a check is narrowed. One that needs more does not describe the repository.
const maxExceptions = 3

// unnarrowed is the lesson without the exceptions of an earlier proof, so that a replay counts the same hits again.
func (t *trial) unnarrowed() retro.Lesson {
	lesson, recipe := t.change.Lesson, *t.change.Lesson.Recipe
	recipe.Except, lesson.Recipe = nil, &recipe
	return lesson
}

// narrow adds exceptions to the check. Earlier ones stay, since they may rest on another clone's sessions.
func (t *trial) narrow(except []string) (err error) {
	except = distinct(slices.Concat(t.change.Lesson.Recipe.Except, except))
	if len(except) > 0 {
		t.note("Narrowed to leave out `%s`.", strings.Join(except, "`, `"))
		t.change, err = route.Narrowed(t.repo, t.change, except)
	}
	return err
}

func distinct(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }
