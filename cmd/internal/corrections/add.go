package corrections

import (
	"fmt"
	"slices"
	"time"

	"harness/retro"
	"harness/retro/classify"
	"harness/retro/ledger"
	"harness/retro/mine"
	"harness/retro/mine/embedded"
	"harness/retro/redact"
)

// Add records a correction and returns its candidate. One that reads as a rule is queued for the next retro. Any
// other waits, with the reason, and one that has been proposed already stays so.
func Add(book ledger.Ledger, text string) (ledger.Candidate, error) {
	now := time.Now()
	candidates, err := book.Candidates(now)
	if err != nil {
		return ledger.Candidate{}, err
	}
	quote := retro.OneLine(redact.Text(text))
	added := ledger.Candidate{Lesson: embedded.Dictated(quote), Status: ledger.Queued, Time: now}
	added.Lesson.Evidence = []retro.Evidence{{Source: retro.FromLedger, Time: now, Quote: quote, Verified: true}}
	if err := mine.CheckRule(added.Lesson.Rule); err != nil {
		added.Lesson.Tentative, added.Status, added.Reason = true, ledger.Waiting, err.Error()
	}
	if at := slices.IndexFunc(candidates, func(c ledger.Candidate) bool { return c.Lesson.Matches(added.Lesson) }); at >= 0 {
		earlier := candidates[at]
		if earlier.Status == ledger.Proposed || added.Lesson.Tentative && !earlier.Lesson.Tentative {
			added.Status, added.Reason = earlier.Status, earlier.Reason
		}
		added.Lesson = earlier.Lesson.Absorb(added.Lesson)
	}
	if err := book.Remember(added); err != nil {
		return added, fmt.Errorf("record the correction: %w", err)
	}
	return added, nil
}

func addedByHand(book ledger.Ledger) ([]Message, error) {
	candidates, err := book.Candidates(time.Now())
	var messages []Message
	for _, candidate := range candidates {
		for _, e := range candidate.Lesson.Evidence {
			if e.Source == retro.FromLedger {
				messages = append(messages, Message{Text: e.Quote, Class: classify.Lesson, Score: 1, Source: e.Source, Time: e.Time})
			}
		}
	}
	slices.SortStableFunc(messages, func(a, b Message) int { return a.Time.Compare(b.Time) })
	return messages, err
}
