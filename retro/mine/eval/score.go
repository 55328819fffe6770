package main

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"harness/retro"
	"harness/retro/mine"
	"harness/retro/redact"
)

// plan is the part of `harness retro --json` that is scored.
type plan struct {
	Lessons []struct {
		Evidence []retro.Evidence `json:"evidence"`
	} `json:"lessons"`
	Dropped []retro.Dropped `json:"dropped"`
}

// tally counts messages: those that a lesson quotes, those labelled as lessons, and those that are both.
type tally struct{ found, labelled, right int }

func (t *tally) add(other tally) {
	t.found, t.labelled, t.right = t.found+other.found, t.labelled+other.labelled, t.right+other.right
}

func (t tally) precision() float64 { return float64(t.right) / float64(max(t.found, 1)) }

func (t tally) recall() float64 { return float64(t.right) / float64(max(t.labelled, 1)) }

func (b bench) score(sessions []labelled, seed uint64, out io.Writer) error {
	plans, failures := retro.OnAllCores(sessions, func(s labelled) (planned plan, _ error) {
		answer, err := os.ReadFile(b.answerFile(s.id))
		if err != nil {
			return planned, fmt.Errorf("every prompt needs an answer: %w", err)
		}
		output, err := b.retro(s, answer, "--lessons", "-", "--dry-run", "--json")
		if err == nil {
			err = json.Unmarshal(output, &planned)
		}
		return planned, err
	})
	if err := cmp.Or(failures...); err != nil {
		return err
	}
	var total tally
	tallies := make([]tally, len(sessions))
	for i, s := range sessions {
		var refused []retro.Dropped
		tallies[i], refused = plans[i].compare(s, redact.Text)
		total.add(tallies[i])
		for _, dropped := range refused {
			fmt.Fprintf(out, "%s: not counted: %s\n", s.id, retro.Clip(dropped.Reason, 140))
		}
	}
	fmt.Fprintf(out, "%d sessions, %d messages labelled as lessons, %d found, %d of them right\n", len(sessions), total.labelled, total.found, total.right)
	fmt.Fprintf(out, "precision %.2f (95%% interval %s)\n", total.precision(), interval(tallies, tally.precision, seed))
	_, err := fmt.Fprintf(out, "recall    %.2f (95%% interval %s)\n", total.recall(), interval(tallies, tally.recall, seed))
	return err
}

// compare counts a lesson held back only by its scope or by the cap as found, and returns the other dropped ones.
func (p plan) compare(s labelled, redact func(string) string) (t tally, refused []retro.Dropped) {
	var quotes []string
	for _, lesson := range p.Lessons {
		for _, evidence := range lesson.Evidence {
			quotes = append(quotes, evidence.Quote)
		}
	}
	for _, dropped := range p.Dropped {
		if strings.HasPrefix(dropped.Reason, "scope:") || strings.HasPrefix(dropped.Reason, "cap:") {
			quotes = append(quotes, dropped.Quote)
		} else {
			refused = append(refused, dropped)
		}
	}
	for _, m := range s.messages {
		text := redact(m.Text)
		found := slices.ContainsFunc(quotes, func(quote string) bool { return mine.HoldsQuote(text, quote) })
		if found {
			t.found++
		}
		if m.isLesson() {
			t.labelled++
		}
		if found && m.isLesson() {
			t.right++
		}
	}
	return t, refused
}

// interval is a bootstrap over whole sessions, since the messages of one session are not independent.
func interval(tallies []tally, measure func(tally) float64, seed uint64) string {
	const rounds = 2000
	source := rand.New(rand.NewPCG(seed, 1))
	values := make([]float64, rounds)
	for i := range values {
		var drawn tally
		for range tallies {
			drawn.add(tallies[source.IntN(len(tallies))])
		}
		values[i] = measure(drawn)
	}
	slices.Sort(values)
	return fmt.Sprintf("%.2f to %.2f", values[rounds/40], values[rounds-rounds/40])
}
