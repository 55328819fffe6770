package lint

import (
	"fmt"
	"slices"
	"strings"

	"harness/retro/provenance"
	"harness/route"
)

// missingEvidence blocks a change that nobody could trace to where it was learned.
func missingEvidence(change route.Change) []Problem {
	if len(change.Edits) == 0 || change.Lesson.ID != "" && len(change.Lesson.Evidence) > 0 {
		return nil
	}
	return []Problem{{Path: change.Edits[0].Path, Rule: "provenance", Message: "the lesson has no id or no evidence"}}
}

// Commit checks that a commit of harness, known by any one of its trailers, still has its lesson and category.
func Commit(hash, message string) []Problem {
	has := func(trailer string) bool { return len(provenance.Trailers(message, trailer)) > 0 }
	missing := slices.DeleteFunc([]string{provenance.LessonTrailer, provenance.CategoryTrailer}, has)
	if len(missing) == 0 || len(missing) == 2 && !has(provenance.SessionTrailer) {
		return nil
	}
	return []Problem{{
		Path: hash, Rule: "provenance",
		Message: fmt.Sprintf("the commit has lost %s, so `harness why` cannot trace it; put it back", strings.Join(missing, " and ")),
	}}
}
