// Package classify tells lessons and one-off push-back from a person's other messages, offline and in microseconds.
package classify

import (
	"slices"
	"strings"

	"harness/retro/session"
)

// Class is what a message is to the agent that receives it.
type Class string

// The classes.
const (
	// Lesson says how to work, and still holds for another task next week.
	Lesson Class = "lesson"
	// OneOff pushes back about the task in hand only.
	OneOff Class = "oneoff"
	// None is a request, a question, an answer or approval.
	None Class = "none"
)

// IsPushBack reports whether the class is a correction of either kind.
func (c Class) IsPushBack() bool { return c == Lesson || c == OneOff }

// Message is what a person wrote, with what led up to it. Only Text is required.
type Message struct {
	Text      string
	PrevReply string
	PrevTool  *session.Tool
	// AfterInterrupt is true if the person stopped the agent to say this.
	AfterInterrupt bool
	// Rejection is true for feedback on a refused tool call.
	Rejection bool
	// First is true for the message that opens a session.
	First bool
}

// Result is the judgement of one message.
type Result struct {
	Class Class
	// Score, from 0 to 1, is how likely the message is to be a lesson.
	Score float64
	// Remember is true if the person asks outright for something to be remembered.
	Remember bool
}

// Score judges a message. It reads only the start and end of a long one.
func Score(message Message) Result {
	text := " " + strings.ToLower(message.Text[:min(len(message.Text), 1000)])
	has := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, " "+phrase) })
	}
	switch remember := has("remember this", "remember that", "remember:", "from now on"); {
	case remember || has("always ", "never ", "we use ", "in this repo", "一律"):
		return Result{Class: Lesson, Score: 0.7, Remember: remember}
	case message.AfterInterrupt || message.Rejection || has("no,", "don't ", "still ", "instead", "revert"):
		return Result{Class: OneOff, Score: 0.1}
	}
	return Result{Class: None}
}
