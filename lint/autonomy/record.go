package autonomy

import (
	"fmt"
	"slices"
	"time"

	"harness/retro"
)

// Result is what people made of a lesson.
type Result string

// The results.
const (
	Accepted Result = "accepted"
	Edited   Result = "accepted-with-edits"
	Declined Result = "declined"
	Reverted Result = "reverted"
)

// Outcome is the fate of one lesson.
type Outcome struct {
	ID       string       `json:"id"`
	Rule     string       `json:"rule"`
	Category retro.Target `json:"category"`
	Result   Result       `json:"result"`
	// Auto is true if harness merged it.
	Auto        bool   `json:"auto_merged"`
	PullRequest string `json:"pull_request"`
	// Time is when the pull request was merged or closed; for an open one, when it was opened.
	Time time.Time `json:"time"`
}

// Bar is the record that a category needs.
type Bar struct {
	MinDecided  int     `json:"min_decided"`
	MinAccepted float64 `json:"min_accepted"`
}

// Stage is how far a category has come.
type Stage string

// The stages.
const (
	// Manual is for enforcement, which never merges itself.
	Manual   Stage = "manual"
	Learning Stage = "learning"
	// Eligible has the record, and waits for a person to switch it on.
	Eligible  Stage = "eligible"
	Graduated Stage = "graduated"
	// Demoted is switched on, but has lost its record.
	Demoted Stage = "demoted"
)

// Standing is a category's record, and what follows from it.
type Standing struct {
	Category retro.Target `json:"category"`
	Stage    Stage        `json:"stage"`
	// Reason says why the category has not graduated.
	Reason   string `json:"reason,omitempty"`
	Decided  int    `json:"decided"`
	Accepted int    `json:"accepted"`
	Edited   int    `json:"edited"`
	Declined int    `json:"declined"`
	Reverted int    `json:"reverted"`
	// AutoMerged counts those that still stand; they are no part of Decided.
	AutoMerged int `json:"auto_merged"`
	// Progress is the part of Decided that counts towards the bar: a revert of an auto-merged lesson restarts it.
	Progress int `json:"progress"`
	// Earned is true if Progress and the rate meet the bar.
	Earned bool `json:"-"`

	latest time.Time
	// mistakes are the ids of the auto-merged lessons that were reverted.
	mistakes []string
}

// StandingOf weighs the outcomes of one category.
func StandingOf(category retro.Target, outcomes []Outcome, grants Grants, bar Bar) Standing {
	s := tally(category, outcomes)
	grant, on := grants[category]
	unforgiven := slices.IndexFunc(s.mistakes, func(id string) bool { return !slices.Contains(grant.Forgiven, id) })
	lowRate := s.Decided >= bar.MinDecided && s.Rate() < bar.MinAccepted
	s.Earned = s.Progress >= bar.MinDecided && !lowRate
	if lowRate {
		s.Reason = fmt.Sprintf("%d of %d lessons were accepted unedited, which is below %.4g%%", s.Accepted, s.Decided, 100*bar.MinAccepted)
	}
	switch {
	case !category.IsProse():
		s.Stage, s.Reason = Manual, "enforcement never merges itself"
	case on && unforgiven >= 0:
		s.Stage, s.Reason = Demoted, fmt.Sprintf("the auto-merged lesson %s was reverted", s.mistakes[unforgiven])
	case on && lowRate:
		s.Stage = Demoted
	case on && s.Decided >= bar.MinDecided:
		s.Stage = Graduated
	case s.Progress < bar.MinDecided:
		s.Stage, s.Reason = Learning, fmt.Sprintf("people must decide %s", retro.Count(bar.MinDecided-s.Progress, "more lesson"))
	case lowRate:
		s.Stage = Learning
	default:
		s.Stage, s.Reason = Eligible, "a person must switch it on in "+File
	}
	return s
}

func tally(category retro.Target, outcomes []Outcome) Standing {
	s := Standing{Category: category}
	counts := map[Result]*int{Accepted: &s.Accepted, Edited: &s.Edited, Declined: &s.Declined, Reverted: &s.Reverted}
	var decided []time.Time
	var restart time.Time
	for _, outcome := range outcomes {
		switch {
		case outcome.Category != category:
			continue
		case outcome.Auto && outcome.Result != Reverted:
			s.AutoMerged++
			continue
		case outcome.Auto:
			if s.mistakes = append(s.mistakes, outcome.ID); outcome.Time.After(restart) {
				restart = outcome.Time
			}
		}
		*counts[outcome.Result]++
		decided = append(decided, outcome.Time)
	}
	s.Decided = len(decided)
	for _, when := range decided {
		if when.After(restart) {
			s.Progress++
		}
		if when.After(s.latest) {
			s.latest = when
		}
	}
	return s
}

// Rate is the share of decided lessons that were accepted unedited.
func (s Standing) Rate() float64 { return float64(s.Accepted) / float64(max(s.Decided, 1)) }

// Grant is the entry that switches the category on.
func (s Standing) Grant() Grant {
	return Grant{Since: s.latest.UTC(), Decided: s.Decided, Accepted: s.Accepted, Forgiven: s.mistakes}
}
