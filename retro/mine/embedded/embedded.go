// Package embedded mines lessons with no model: it finds the rules that a person stated, and tidies their wording.
package embedded

import (
	"cmp"
	"slices"
	"strings"

	"harness/retro"
	"harness/retro/classify"
	"harness/retro/mine"
	"harness/retro/session"
)

// Mine returns the lessons in a session's events, which the caller has redacted. It draws on classify.Kinds.
// A lesson that it is unsure of, or cannot word as a rule, is tentative.
func Mine(ref session.Ref, events []session.Event) []retro.Lesson {
	return MineWith(classify.Trained(), ref, events)
}

// MineWith is Mine with a given model, so that the trainer can measure one on messages that it has not seen.
func MineWith(model classify.Model, ref session.Ref, events []session.Event) []retro.Lesson {
	var lessons []retro.Lesson
	var tracker classify.Tracker
	setbacks := 0
	for _, event := range events {
		if event.Kind == session.Interrupt || event.Tool != nil && event.Tool.Outcome.IsSetback() {
			setbacks++
		}
		message, ok := tracker.Observe(event)
		if !ok {
			continue
		}
		for _, found := range statements(model, message) {
			lesson := found.lesson()
			lesson.Cost = setbacks
			lesson.Evidence = []retro.Evidence{mine.Cite(ref, event, found.quote)}
			// The prompt of a headless run is a program's template more often than a person's correction.
			lesson.Tentative = lesson.Tentative || event.Via == session.Scripted && message.First
			lessons = append(lessons, lesson)
		}
		setbacks = 0
	}
	return lessons
}

// statement is the part of a message that holds one lesson.
type statement struct {
	quote string
	cues  classify.Cue
	// rule is empty if the quote cannot be worded as one.
	rule string
	sure bool
}

// standing are the cues by which a person says that a point outlasts the task.
const standing = classify.Standing | classify.Never | classify.Whenever | classify.Here | classify.Custom | classify.Remember

// statements returns the sure rules in a message or, if it has none, the sentence most like a lesson.
func statements(model classify.Model, message classify.Message) []statement {
	text, result := message.Text, model.Score(message)
	if result.Class != classify.Lesson {
		return nil
	}
	sentences := slices.DeleteFunc(result.Sentences, func(s classify.Sentence) bool { return s.Pasted })
	if len(sentences) == 0 {
		return nil
	}
	var sure []statement
	for i := 0; i < len(sentences); i++ {
		s := sentences[i]
		found := statement{quote: s.Text, cues: s.Cues, rule: ruleOf(s.Text), sure: s.Sure}
		if i+1 < len(sentences) && completes(s, sentences[i+1]) {
			next := sentences[i+1]
			message.Text = strings.TrimRight(s.Text, ".!") + "; " + next.Text
			rule := ruleOf(message.Text)
			if rule == found.rule && rule != "" {
				// A remark stands between the rule and its other half.
				rule = ruleOf(strings.TrimSuffix(rule, ".") + "; " + next.Text)
			}
			if rule != "" && rule != found.rule {
				together := slices.ContainsFunc(model.Score(message).Sentences, func(s classify.Sentence) bool { return s.Sure })
				found = statement{text[s.Start : next.Start+len(next.Text)], s.Cues | next.Cues, rule, s.Sure || next.Sure || together}
				i++
			}
		}
		if found.sure && found.rule != "" && mine.Said(text, found.quote) {
			sure = append(sure, found)
		}
	}
	if len(sure) > 0 {
		return sure
	}
	best := slices.MaxFunc(sentences, func(a, b classify.Sentence) int { return cmp.Compare(a.Score, b.Score) })
	if !mine.Said(text, best.Text) {
		return nil
	}
	return []statement{{quote: best.Text, cues: best.Cues, rule: ruleOf(best.Text)}}
}

// completes reports whether next belongs to the rule that s begins: it gives the alternative, or an exception.
func completes(s, next classify.Sentence) bool {
	const forbids = classify.Prohibit | classify.Never
	chooses := grammar().choice.MatchString
	bothOnTools := (s.Cues & next.Cues).Has(classify.Tool)
	switch {
	case grammar().exception.MatchString(next.Text):
		return true
	case s.Cues.Has(forbids):
		return !next.Cues.Has(forbids) && (next.Cues.Has(classify.Contrast|classify.Use) || chooses(next.Text) && (chooses(s.Text) || bothOnTools))
	}
	return next.Cues.Has(forbids) && chooses(s.Text) && chooses(next.Text) && bothOnTools
}

func (s statement) lesson() retro.Lesson {
	const maxDraft = 200
	rule := cmp.Or(s.rule, retro.Clip(s.quote, maxDraft))
	lesson := retro.Lesson{
		ID: retro.NewID(rule), Rule: rule, Action: retro.Add, Target: retro.Agents, Recipe: recipeOf(s.rule),
		Explicit: s.rule != "" && s.cues.Has(standing), Tentative: !s.sure,
	}
	if lesson.Recipe != nil {
		lesson.Target = lesson.Recipe.Target()
	}
	lesson.Scope, lesson.Target = home(s.cues, lesson.Target)
	return lesson
}

// Dictated returns the lesson, without evidence, of a rule that a person wrote down on purpose. Its wording is tidied
// only where that loses none of it.
func Dictated(text string) retro.Lesson {
	rule := ruleOf(strings.ReplaceAll(text, ". ", "; "))
	if rule == "" || len(retro.MeaningOf(rule).Terms()) < len(retro.MeaningOf(grammar().asides.apply(text)).Terms()) {
		rule = asSentence(markCode(strings.TrimRight(text, ".!")))
	}
	return statement{rule: rule, cues: classify.CuesOf(text) | standing, sure: true}.lesson()
}

// home keeps what is about one person or one machine out of the shared repository.
func home(cues classify.Cue, target retro.Target) (retro.Scope, retro.Target) {
	switch {
	case cues.Has(classify.Machine):
		return retro.ScopeMachine, retro.User
	case cues.Has(classify.Tone) && !cues.Has(classify.Git|classify.Docs|classify.Craft|classify.Checks):
		return retro.ScopePerson, retro.User
	}
	return retro.ScopeRepository, target
}
