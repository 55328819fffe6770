// Package classify tells lessons and one-off push-back from a person's other messages, offline and in microseconds.
package classify

import (
	"math"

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
	// Score, from 0 to 1, is how much the message reads like a lesson.
	Score float64
	// Remember is true if the person asks outright for something to be remembered.
	Remember  bool
	Sentences []Sentence
}

// Score judges a message with the trained model.
func Score(message Message) Result { return Trained().Score(message) }

// Score judges a message. It reads only the start and end of a long one.
func (m Model) Score(message Message) Result {
	sentences := split(message.Text)
	bag := bagOf(message, sentences)
	each, lesson := m.Odds(LessonHead, bag)
	_, pushBack := m.Odds(PushBackHead, bag)
	thresholds := m.thresholds()
	result := Result{Class: None, Sentences: sentences}
	for i, odds := range each {
		s := &sentences[i]
		credible := len(sentences) <= maxPlainSentences || odds >= math.Exp(thresholds.Lesson)
		if sure := math.Exp(thresholds.Sure); odds < sure && credible && s.isPlainRule() {
			lesson, odds = lesson+sure-odds, sure
		}
		s.Score, s.Sure = probability(odds), odds >= math.Exp(thresholds.Sure)
		result.Remember = result.Remember || !s.Pasted && s.Cues.Has(Memorise) && !s.Cues.Has(Question|ForNow)
	}
	result.Score = probability(lesson)
	switch {
	case lesson >= math.Exp(thresholds.Lesson):
		result.Class = Lesson
	case pushBack >= math.Exp(thresholds.PushBack):
		result.Class = OneOff
	}
	return result
}

func probability(odds float64) float64 { return 1 - 1/(1+odds) }
