// Package corrections finds the push-back in sessions, and records the corrections that a person adds by hand.
package corrections

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"harness/cmd/internal/console"
	"harness/cmd/internal/sessions"
	"harness/cmd/internal/state"
	"harness/gitops"
	"harness/retro"
	"harness/retro/classify"
	"harness/retro/host/registry"
	"harness/retro/redact"
	"harness/retro/session"
)

// Message is one thing that a person said, and its class.
type Message struct {
	Turn  int            `json:"turn"`
	Text  string         `json:"text"`
	Class classify.Class `json:"class"`
	// Score, from 0 to 1, is how likely the message is to be a lesson.
	Score   float64      `json:"score"`
	Source  retro.Source `json:"source"`
	Session string       `json:"session,omitempty"`
	Time    time.Time    `json:"time,omitzero"`
	event   string
}

// Query says which messages are wanted.
type Query struct {
	// Choice names one session. Without it the query is about all that was said in the current repository.
	Choice sessions.Choice
	Since  time.Time
}

// List returns the push-back, or with all every human message, redacted and oldest first.
func List(con *console.Console, query Query, all bool) ([]Message, error) {
	messages, err := query.messages(con)
	messages = slices.DeleteFunc(messages, func(m Message) bool { return !all && !m.Class.IsPushBack() })
	if err != nil || len(messages) == 0 {
		return nil, err
	}
	for i := range messages {
		messages[i].Text = redact.Text(messages[i].Text)
	}
	return messages, nil
}

// Counts is how many messages there are. Corrections are the lessons and the one-offs together.
type Counts struct {
	Corrections int `json:"corrections"`
	Lessons     int `json:"lessons"`
	OneOffs     int `json:"oneoffs"`
	Messages    int `json:"messages"`
}

// Count counts the messages by class.
func Count(con *console.Console, query Query) (Counts, error) {
	messages, err := query.messages(con)
	byClass := map[classify.Class]int{}
	for _, message := range messages {
		byClass[message.Class]++
	}
	lessons, oneOffs := byClass[classify.Lesson], byClass[classify.OneOff]
	return Counts{Corrections: lessons + oneOffs, Lessons: lessons, OneOffs: oneOffs, Messages: len(messages)}, err
}

func (q Query) messages(con *console.Console) (messages []Message, err error) {
	if q.Choice.Given() {
		messages, err = ofSession(con, q.Choice)
	} else {
		messages, err = ofRepository(con, q.Since)
	}
	return slices.DeleteFunc(messages, func(m Message) bool { return !m.Time.IsZero() && m.Time.Before(q.Since) }), err
}

func ofSession(con *console.Console, choice sessions.Choice) ([]Message, error) {
	ref, err := choice.Choose(con)
	if err != nil {
		return nil, err
	}
	found, err := read(ref)
	if err == nil && len(found.messages) == 0 {
		con.Progressf("%s: no human message was found (%s).", ref.Path, sessions.Covered(found.coverage))
	}
	return found.messages, err
}

func ofRepository(con *console.Console, since time.Time) ([]Message, error) {
	repo, err := gitops.Locate(".")
	if err != nil {
		return nil, fmt.Errorf("%w: run this in one, or pass --transcript or --session", err)
	}
	// One unreadable session or store does not hide the others.
	refs, skipped := sessions.Of(repo)
	refs = slices.DeleteFunc(refs, func(ref session.Ref) bool { return ref.Modified.Before(since) })
	readings, failures := retro.OnAllCores(refs, read)
	if skipped = errors.Join(skipped, errors.Join(failures...)); skipped != nil {
		con.Progressf("warning: %v", skipped)
	}
	var messages []Message
	seen := map[string]bool{} // a fork replays the events of its session
	for _, found := range slices.Backward(readings) {
		for _, message := range found.messages {
			if message.event == "" || !seen[message.event] {
				messages = append(messages, message)
			}
			seen[message.event] = true
		}
	}
	added, err := addedByHand(state.In(repo.CommonDir).Ledger())
	return append(messages, added...), err
}

// reading is the classified messages of one session.
type reading struct {
	messages []Message
	coverage session.Coverage
}

func read(ref session.Ref) (reading, error) {
	var messages []Message
	var tracker classify.Tracker
	coverage, err := registry.Read(ref, session.Query{Kinds: classify.Kinds}, func(event session.Event) {
		if message, human := tracker.Observe(event); human {
			result := classify.Score(message)
			messages = append(messages, Message{
				Turn: event.Turn, Text: event.Text, Class: result.Class, Score: math.Round(1000*result.Score) / 1000,
				Source: retro.FromSession, Session: ref.ID, Time: event.Time, event: event.ID,
			})
		}
	})
	return reading{messages, coverage}, err
}
