package learn

import (
	"context"
	"fmt"
	"slices"
	"time"

	"harness/gitops"
	"harness/retro"
	"harness/retro/ledger"
	"harness/retro/mine"
	"harness/route"
)

// landingTime is how long an edit that the agent made itself gets to reach the base.
const landingTime = 14 * 24 * time.Hour

// awaitOwnEdits marks the lessons that the agent wrote down during the session, so that they wait for that edit.
func (r *run) awaitOwnEdits(record *mine.Record, lessons []retro.Lesson) {
	for _, lesson := range lessons {
		edit, written := record.WrittenDown(lesson)
		if !written {
			continue
		}
		if earlier, known := r.memory.candidate(lesson); known {
			if earlier.Status != ledger.Waiting || earlier.Reason == neverLanded {
				continue
			}
			lesson = earlier.Lesson.Absorb(lesson)
		}
		r.memory.note(lesson, ledger.Written, fmt.Sprintf("the agent already wrote it in %s; it returns only if that edit never lands", edit.Path))
	}
}

const neverLanded = "the agent's own edit never landed"

// reviveUnlanded queues the lessons whose edits are, after landingTime, neither in the base nor in the checkout.
func (r *run) reviveUnlanded(ctx context.Context) error {
	for _, candidate := range slices.Clone(r.memory.candidates) {
		if candidate.Status != ledger.Written {
			continue
		}
		lesson := candidate.Lesson
		if r.writtenAt(lesson) != nil {
			r.memory.note(lesson, ledger.Waiting, "the agent's own edit has landed")
			continue
		}
		if time.Since(candidate.Time) < landingTime {
			continue
		}
		repo := r.files(lesson)
		var err error
		if repo.Tree, err = r.ws.Git.WorkTree(ctx); err != nil {
			return err
		}
		if route.Options(repo, lesson).Written == nil {
			r.memory.note(lesson, ledger.Queued, neverLanded)
		}
	}
	return nil
}

// writtenAt returns where the base has the lesson's rule already, or nil.
func (r *run) writtenAt(lesson retro.Lesson) *route.Place {
	return route.Options(r.files(lesson), lesson).Written
}

// writtenSince says where a rule stands that was added after the lesson last came up, or returns nothing. Such a
// rule was not there to be ignored.
func (r *run) writtenSince(ctx context.Context, lesson retro.Lesson) string {
	place := r.writtenAt(lesson)
	if place == nil {
		return ""
	}
	said := slices.MaxFunc(lesson.Evidence, func(a, b retro.Evidence) int { return a.Time.Compare(b.Time) }).Time
	if commit, err := r.ws.Git.Blame(ctx, r.base.Commit, place.Path, place.Line); err != nil || said.IsZero() || !commit.Time.After(said) {
		return ""
	}
	// A history that starts later, as a shallow clone's does, cannot show when the line came.
	if older, _ := r.ws.Git.Log(ctx, gitops.LogQuery{Range: r.base.Commit, Before: said, Limit: 1}); len(older) == 0 {
		return ""
	}
	return fmt.Sprintf("it has since been written down, at %s", place)
}
