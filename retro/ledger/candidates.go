package ledger

import (
	"slices"
	"time"

	"harness/retro"
)

// Lifetime is how long a candidate waits for a recurrence.
const Lifetime = 90 * 24 * time.Hour

// Status is what became of a candidate.
type Status string

// The statuses.
const (
	// Waiting candidates come back when their point is made again.
	Waiting Status = "waiting"
	// Queued candidates join the next retro: a person added them, or there was no room for a pull request.
	Queued Status = "queued"
	// Written candidates were written down by the agent itself, and come back only if that edit never lands.
	Written  Status = "written"
	Proposed Status = "proposed"
	// Declined candidates were dropped by the person when shown the plan.
	Declined Status = "declined"
)

// Candidate is a lesson, with its private evidence, and what became of it.
type Candidate struct {
	Lesson retro.Lesson `json:"lesson"`
	Status Status       `json:"status"`
	Reason string       `json:"reason,omitempty"`
	Time   time.Time    `json:"time"`
}

func (l Ledger) candidates() Log[Candidate] { return OpenLog[Candidate](l, "candidates") }

// Remember stores candidates. A later record of a lesson replaces an earlier one.
func (l Ledger) Remember(candidates ...Candidate) error { return l.candidates().Append(candidates...) }

// Candidates returns the last record of each lesson that has not expired, oldest first.
func (l Ledger) Candidates(now time.Time) ([]Candidate, error) {
	records, err := l.candidates().All()
	return current(records, now), err
}

// Expire deletes expired and replaced records, so that old quotes do not stay on disk.
func (l Ledger) Expire(now time.Time) error {
	return l.candidates().Trim(func(records []Candidate) []Candidate { return current(records, now) })
}

func current(records []Candidate, now time.Time) []Candidate {
	var kept []Candidate
	seen := map[string]bool{}
	for _, record := range slices.Backward(records) {
		decided := record.Status == Proposed || record.Status == Declined
		if !seen[record.Lesson.ID] && (decided || now.Sub(record.Time) < Lifetime) {
			kept = append(kept, record)
		}
		seen[record.Lesson.ID] = true
	}
	slices.Reverse(kept)
	return kept
}
