package learn

import (
	"cmp"
	"fmt"
	"slices"

	"harness/gitops/github"
	"harness/retro"
	"harness/retro/ledger"
	"harness/retro/provenance"
)

// precedent says where the lesson has been proposed before, or returns nothing. It gives the lesson its earlier id.
func (r *run) precedent(lesson *retro.Lesson) string {
	m := &r.memory
	for _, draft := range m.drafts {
		if _, found := entryOf(draft.Marker.Entries, *lesson); found {
			return fmt.Sprintf("it is on the local branch %s already; publish or delete that branch", draft.Branch)
		}
	}
	for _, proposal := range m.proposals {
		if _, found := entryOf(proposal.Marker.Dropped, *lesson); found {
			return "a reviewer dropped it from " + proposal.URL
		}
		entry, found := entryOf(proposal.Marker.Entries, *lesson)
		switch {
		case !found:
			continue
		case proposal.State == github.Open:
			return "it is in an open pull request: " + proposal.URL
		case proposal.Merged.IsZero():
			return "it was declined in " + proposal.URL
		}
		lesson.ID, lesson.Repeats = entry.Lesson.ID, cmp.Or(lesson.Repeats, entry.Lesson.Rule)
		return r.afterMerge(lesson, proposal.URL, entry.Lesson.Sessions())
	}
	for _, merged := range slices.Backward(m.merged) {
		if lesson.Matches(retro.Lesson{ID: merged.ID, Rule: merged.Rule}) {
			lesson.ID = merged.ID
			return r.afterMerge(lesson, fmt.Sprintf("commit %.10s", merged.Commit), merged.Sessions)
		}
	}
	if earlier, _ := m.candidate(*lesson); earlier.Status == ledger.Proposed {
		return earlier.Reason
	}
	return ""
}

// afterMerge lets a merged lesson through only if its rule still stands and was corrected again, which is the case
// for a check.
func (r *run) afterMerge(lesson *retro.Lesson, where string, sessions []string) string {
	if !isNews(*lesson, sessions) {
		return "it was merged in " + where
	}
	if r.writtenAt(*lesson) == nil {
		return "it was merged in " + where + ", and is not proposed a second time, even if it has since been removed"
	}
	// What led to the rule does not show that it was ignored.
	lesson.Evidence = slices.DeleteFunc(slices.Clone(lesson.Evidence), func(e retro.Evidence) bool { return slices.Contains(sessions, e.Session) })
	return ""
}

func entryOf(entries []provenance.Entry, lesson retro.Lesson) (provenance.Entry, bool) {
	at := slices.IndexFunc(entries, func(e provenance.Entry) bool { return e.Lesson.Matches(lesson) })
	if at < 0 {
		return provenance.Entry{}, false
	}
	return entries[at], true
}
