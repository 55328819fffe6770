package learn

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"harness/cmd/internal/plan"
	"harness/retro"
	"harness/retro/ledger"
	"harness/route"
)

// withQueued adds the lessons that wait for the next retro.
func (r *run) withQueued(mined []retro.Lesson) []retro.Lesson {
	lessons := slices.Clone(mined)
	for _, candidate := range r.memory.candidates {
		if candidate.Status == ledger.Queued && !slices.ContainsFunc(mined, candidate.Lesson.Matches) {
			lessons = append(lessons, candidate.Lesson)
		}
	}
	return lessons
}

// screen joins lessons to their earlier evidence and returns, best first, the ones that may be proposed. Each of
// the others is dropped with its reason.
func (r *run) screen(ctx context.Context, lessons []retro.Lesson) []retro.Lesson {
	var eligible []retro.Lesson
	said := slices.Clone(lessons)
	for _, candidate := range r.memory.candidates {
		said = append(said, candidate.Lesson)
	}
	for _, lesson := range retro.Group(lessons) {
		earlier, known := r.memory.candidate(lesson)
		if known {
			lesson = earlier.Lesson.Absorb(lesson)
		}
		reason := cmp.Or(r.precedent(&lesson), overturned(lesson, said))
		if reason == "" {
			reason = r.objection(lesson, earlier)
		}
		if reason == "" {
			reason = r.writtenSince(ctx, lesson)
		}
		if reason != "" {
			r.hold(lesson, earlier, reason)
		} else if !slices.ContainsFunc(eligible, lesson.Matches) {
			eligible = append(eligible, lesson)
		}
	}
	retro.Rank(eligible)
	return eligible
}

func overturned(lesson retro.Lesson, said []retro.Lesson) string {
	for _, later := range said {
		if later.Overturns(lesson) {
			return "the opposite was said later: " + later.Rule
		}
	}
	return ""
}

// hold drops a lesson from this retro, and keeps its evidence for a later one.
func (r *run) hold(lesson retro.Lesson, earlier ledger.Candidate, reason string) {
	r.Dropped = append(r.Dropped, lesson.Drop(reason))
	if lesson.Scope == retro.ScopeTask {
		return
	}
	if earlier.Status == "" || earlier.Status == ledger.Queued {
		earlier.Status = ledger.Waiting
	}
	if earlier.Status != ledger.Waiting {
		reason = earlier.Reason
	}
	r.memory.note(lesson, earlier.Status, reason)
}

// objection says why a lesson is not fit for the shared repository now, or returns nothing.
func (r *run) objection(lesson retro.Lesson, earlier ledger.Candidate) string {
	switch {
	case earlier.Status == ledger.Declined, earlier.Status == ledger.Written:
		return earlier.Reason
	case lesson.Scope == retro.ScopeTask:
		return "scope: it holds for this task only"
	case lesson.Scope == retro.ScopeMachine:
		return "scope: it describes one machine, not the repository"
	case lesson.Tentative:
		return "the miner is unsure of it or of its wording; it waits for a model or a clearer statement"
	case !r.inPersonalRepo && r.isPersonal(lesson):
		if !slices.ContainsFunc(r.Personal, lesson.Matches) {
			r.Personal = append(r.Personal, lesson)
		}
		return "scope: it belongs in your own instructions or skills, not in the shared repository"
	case awaitsRecurrence(earlier) && len(earlier.Lesson.Evidence) == len(lesson.Evidence):
		return earlier.Reason
	case r.Background && !seenByPerson(lesson):
		return "it rests on commands that you have not seen; run `harness retro --session " + r.sessionID + "` to review it"
	}
	return ""
}

// awaitsRecurrence reports whether only new evidence brings a candidate back. Otherwise running again would propose
// the next three, or ask the auditor until it agrees.
func awaitsRecurrence(candidate ledger.Candidate) bool {
	return candidate.Status == ledger.Waiting &&
		(strings.HasPrefix(candidate.Reason, plan.CapReason) || strings.HasPrefix(candidate.Reason, plan.RejectReason))
}

func (r *run) isPersonal(lesson retro.Lesson) bool {
	if lesson.Scope == retro.ScopeRepository && lesson.Target != retro.User && lesson.Target != retro.Skill {
		return false
	}
	options := route.Options(r.files(lesson), lesson).Options
	return len(options) > 0 && options[0].Target == retro.User
}

// seenByPerson reports whether publishing the lesson would tell nothing that the person did not say themselves.
func seenByPerson(lesson retro.Lesson) bool {
	if recipe := lesson.Recipe; recipe != nil && recipe.Kind == retro.AddTask && !recipe.Typed {
		return false
	}
	return lesson.Verified() || lesson.Evidence[0].Source == retro.FromContext
}
