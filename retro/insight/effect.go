package insight

import (
	"fmt"
	"slices"
	"time"

	"harness/retro"
	"harness/retro/ledger"
)

// exposure is how many sessions a rule must have gone through before it is said to hold.
const exposure = 10

// Merged is a lesson that reached the default branch.
type Merged struct {
	ID       string       `json:"id"`
	Rule     string       `json:"rule"`
	Category retro.Target `json:"category"`
	Time     time.Time    `json:"merged"`
	// Sessions are those that taught it.
	Sessions []string `json:"-"`
}

// Effect is whether a merged lesson's point still needs correcting.
type Effect struct {
	Merged
	Before    Exposure `json:"before"`
	After     Exposure `json:"after"`
	GuardHits int      `json:"guard_hits"`
	Reading   string   `json:"reading"`

	again []moment
}

// Exposure counts sessions, and the corrections in them on one point.
type Exposure struct {
	Sessions    int `json:"sessions"`
	Corrections int `json:"corrections"`
}

// What the counts of an Effect are taken to mean.
const (
	correctedAgain = "corrected again"
	holds          = "holds"
	tooEarly       = "too few sessions to tell"
	noWording      = "unknown: its wording is not on record"
)

func effectOf(lesson Merged, sessions []*Summary, hits []ledger.GuardHit) Effect {
	e := Effect{Merged: lesson, GuardHits: count(hits, func(hit ledger.GuardHit) bool { return hit.Lesson == lesson.ID })}
	rule := TermsOf(lesson.Rule)
	for _, s := range sessions {
		// A session that was under way at the merge had loaded its instructions already.
		taught := slices.Contains(lesson.Sessions, s.ID)
		side, found := &e.Before, 0
		if s.Started.After(lesson.Time) && !taught {
			side = &e.After
		}
		for _, episode := range s.Episodes {
			if shared := rule.shared(episode.Request); episode.PushBack && shared >= min(2, len(rule)) && 2*shared > len(rule) {
				if found++; side == &e.After {
					e.again = append(e.again, moment{episode, s})
				}
			}
		}
		if taught {
			found = max(found, 1) // in whatever words
		}
		side.Sessions, side.Corrections = side.Sessions+1, side.Corrections+found
	}
	switch {
	case len(rule) == 0:
		e.Reading = noWording
	case e.After.Corrections > 0:
		e.Reading = correctedAgain
	case e.After.Sessions >= exposure:
		e.Reading = holds
	default:
		e.Reading = tooEarly
	}
	return e
}

// escalations proposes a check for each prose rule that was corrected again, and has none yet.
func (a *Audit) escalations() []Proposal {
	var proposals []Proposal
	for _, e := range a.Lessons {
		checked := func(other Effect) bool {
			return !other.Category.IsProse() && (other.ID == e.ID || retro.Same(other.Rule, e.Rule))
		}
		if e.Reading != correctedAgain || slices.ContainsFunc(a.Lessons, checked) {
			continue
		}
		last := e.again[len(e.again)-1]
		action := fmt.Sprintf("Run `harness retro --session %s`, which turns an ignored rule into a check where a tool can enforce it.", last.session.ID)
		if done, mined := a.in.Retros[last.session.ID]; mined && !done.Open && done.Time.After(last.Time) {
			action = "That session has had its retro. Merge the check if it proposed one; otherwise write one, or reword the rule."
		}
		proposals = append(proposals, a.seenIn(Proposal{
			Type: Check, Target: e.Rule, Effort: Low, Confidence: Medium,
			Action:     action,
			Evidence:   fmt.Sprintf("%s on this point since lesson %s was merged, the last in %s of that session.", retro.Count(e.After.Corrections, "correction"), e.ID, Cite(last.Turn)),
			Validation: "The next audit shows no further correction on this point.",
		}, e.again))
	}
	return proposals
}
