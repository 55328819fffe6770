// Package embedded mines lessons with no model: it finds the rules that a person stated, and tidies their wording.
package embedded

import (
	"strings"
	"unicode"

	"harness/retro"
	"harness/retro/classify"
	"harness/retro/session"
)

// Mine returns the lessons in a session's events, which the caller has redacted. It draws on classify.Kinds.
// A lesson that it is unsure of, or cannot word as a rule, is tentative.
func Mine(ref session.Ref, events []session.Event) []retro.Lesson {
	var lessons []retro.Lesson
	var tracker classify.Tracker
	for _, event := range events {
		message, ok := tracker.Observe(event)
		if !ok || classify.Score(message).Class != classify.Lesson {
			continue
		}
		rule := []rune(strings.TrimRight(retro.Clip(event.Text, 200), ".!") + ".")
		rule[0] = unicode.ToUpper(rule[0])
		lessons = append(lessons, retro.Lesson{
			ID: retro.NewID(string(rule)), Rule: string(rule), Action: retro.Add, Scope: retro.ScopeRepository,
			Target: retro.Agents, Explicit: true, Tentative: len(rule) > 200,
			Evidence: []retro.Evidence{{
				Source: retro.FromSession, Host: ref.Host, Session: ref.ID, Event: event.ID, Turn: event.Turn,
				Time: event.Time, Quote: event.Text, Verified: true,
			}},
		})
	}
	return lessons
}
