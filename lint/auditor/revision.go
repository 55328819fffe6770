package auditor

import (
	"cmp"
	"slices"
	"strings"

	"harness/retro"
	"harness/retro/mine"
)

// Revision is what an auditor wants instead, already checked.
type Revision struct {
	// Rule is the wording, and Section the heading that it goes under.
	Rule, Section string
	// Old is the written text whose place it takes, if any.
	Old string
}

// Apply returns the lesson as revised.
func (r Revision) Apply(lesson retro.Lesson) retro.Lesson {
	lesson.Rule, lesson.Section = r.Rule, r.Section
	if r.Old != "" {
		lesson.Action, lesson.Old = retro.Replace, r.Old
	}
	return lesson
}

// revision is not ok if it changes nothing, or brings in what neither the change nor the repository has.
func (v verdict) revision(change Change, rules []mine.Rule) (_ Revision, ok bool) {
	unchanged := Revision{Rule: change.Lesson.Rule, Section: change.Lesson.Section}
	r := Revision{Rule: cmp.Or(strings.TrimSpace(v.Rule), unchanged.Rule), Section: unchanged.Section, Old: strings.TrimSpace(v.Old)}
	if heading := mine.Heading(v.Section); heading != "" && slices.ContainsFunc(rules, func(rule mine.Rule) bool { return rule.Heading == heading }) {
		r.Section = heading
	}
	// Of a text that the prompt cut short, the auditor has not seen what would be lost.
	isWritten := func(rule mine.Rule) bool { return mine.HoldsQuote(rule.Text, r.Old) }
	if r.Old != "" && (strings.Contains(r.Old, "…") || !slices.ContainsFunc(rules, isWritten)) {
		return r, false
	}
	sources := []string{change.Lesson.Rule, change.Diff, r.Old}
	for _, evidence := range change.Lesson.Evidence {
		sources = append(sources, evidence.Quote)
	}
	return r, r != unchanged && mine.CheckRewording(r.Rule, sources...) == nil
}
