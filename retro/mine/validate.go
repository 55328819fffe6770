package mine

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

	"harness/retro"
)

// Result is what a miner found.
type Result struct {
	Lessons []retro.Lesson
	Dropped []retro.Dropped
}

// Validate keeps the proposals that the record supports, and says why each of the others is dropped.
// It fails if the session cannot be read again, so that the answer is not lost.
func Validate(answer Answer, record *Record, known Known) (Result, error) {
	var result Result
	if len(answer.Lessons) == 0 {
		return result, nil
	}
	foreign, err := record.foreignSentences()
	if err != nil {
		return result, fmt.Errorf("check the lessons against the session: %w; run this again when it can be read", err)
	}
	v := validator{record: record, known: known, vouched: newGround(record, known), foreign: foreign}
	v.ground = v.vouched.with("", record.deeds())
	for _, proposal := range answer.Lessons {
		lesson, err := v.lesson(proposal)
		if err == nil {
			result.Lessons = append(result.Lessons, lesson)
			continue
		}
		result.Dropped = append(result.Dropped, retro.Dropped{
			Rule: retro.Clip(v.clean(proposal.Rule), maxRuleChars), Quote: retro.Clip(v.clean(proposal.Quote), maxQuoteChars),
			Reason: err.Error(),
		})
	}
	return result, nil
}

// CheckRewording says why rule cannot stand in for a lesson's wording: it must be well formed, and name no command
// or path that the source texts lack.
func CheckRewording(rule string, sources ...string) error {
	if err := CheckRule(rule); err != nil {
		return err
	}
	return ground{}.with(strings.Join(sources, "\n"), "").checkRule(rule)
}

func (g ground) checkRule(rule string) error {
	if err := g.check(rule); err != nil {
		return fmt.Errorf("the rule %w", err)
	}
	return nil
}

type validator struct {
	record *Record
	known  Known
	// vouched is the part of ground that the agent had no hand in.
	ground, vouched ground
	foreign         iter.Seq[sentence]
	// said is the person's own words in the messages that the lesson in hand quotes.
	said string
}

// isForeign reports whether a rule or step comes from a paste or a tool's output.
func (v validator) isForeign(text string) bool {
	return v.record.isLifted(text, v.ground) || v.isDictated(text)
}

func (v validator) clean(text string) string { return strings.TrimSpace(v.record.clean(text)) }

func (v validator) keyword(text string) string { return strings.ToLower(v.clean(text)) }

func (v validator) lesson(p Proposal) (retro.Lesson, error) {
	quotes := []string{v.clean(p.Quote)}
	for _, quote := range p.Also {
		quotes = append(quotes, v.clean(quote))
	}
	found, err := v.record.supportFor(quotes)
	if err != nil {
		return retro.Lesson{}, err
	}
	v.ground = v.ground.with(strings.Join(found.typed, "\n"), found.context)
	lesson := retro.Lesson{Rule: joined(strings.TrimPrefix(v.clean(p.Rule), "- ")), Evidence: found.evidence, Cost: found.cost}
	if err := CheckRule(lesson.Rule); err != nil {
		return lesson, err
	}
	if err := v.relate(&lesson, p); err != nil {
		return lesson, err
	}
	if err := found.spareUnrelated(&lesson); err != nil {
		return lesson, err
	}
	v.ground = v.ground.with("", lesson.Old)
	v.vouched = v.vouched.with(strings.Join(found.typed, "\n"), lesson.Old+"\n"+found.takenUp(lesson.Rule))
	v.said = found.said
	if err := v.ground.checkRule(lesson.Rule); err != nil {
		return lesson, err
	}
	if v.isForeign(lesson.Rule) {
		return lesson, errors.New("the rule comes from pasted text or tool output, not the person's own words")
	}
	if found.isUnrelated(lesson.Rule + " " + p.Check.Value + " " + lesson.Old) {
		return lesson, errors.New("the rule has nothing in common with the quoted message")
	}
	if lesson.Recipe, err = v.recipe(p.Check, lesson.Rule); err != nil {
		lesson.Unchecked = err.Error()
	}
	if lesson.Steps, err = v.steps(p.Steps); err != nil {
		return lesson, err
	}
	lesson.Skill = cmp.Or(v.label(p.Skill, 120), found.skill)
	lesson.Explicit = isStanding(quotes[0]) || lesson.Recipe != nil && isImperative(quotes[0])
	if p.Explicit != nil {
		lesson.Explicit = *p.Explicit
	}
	lesson.Explicit = lesson.Explicit && lesson.Verified()
	return lesson, v.place(&lesson, p)
}

// relate ties the lesson to earlier lessons and to written rules, where those exist.
func (v validator) relate(lesson *retro.Lesson, p Proposal) error {
	lesson.ID = retro.NewID(lesson.Rule)
	if id := v.keyword(p.SameAs); slices.ContainsFunc(v.known.Earlier, func(e Earlier) bool { return e.Lesson.ID == id }) {
		lesson.ID, lesson.SameAs = id, id
	}
	repeats := v.clean(p.Repeats)
	lesson.Repeats = v.writtenRule(repeats)
	if lesson.Repeats == "" && slices.ContainsFunc(v.record.Edits, func(e Edit) bool { return !e.Private && HoldsQuote(e.Text, repeats) }) {
		lesson.Repeats = repeats
	}
	lesson.Action = retro.Action(cmp.Or(v.keyword(p.Action), string(retro.Add)))
	switch lesson.Action {
	case retro.Add:
		return nil
	case retro.Replace, retro.Remove:
	default:
		return fmt.Errorf("unknown action %q; use add, replace or remove", lesson.Action)
	}
	old := v.clean(p.Old)
	if lesson.Old = v.writtenRule(old); lesson.Old == "" && old != "" && v.known.mentions(old) {
		lesson.Old = old
	}
	switch {
	case lesson.Old != "":
		lesson.Repeats = ""
	case lesson.Action == retro.Remove:
		return errors.New("the rule to remove is not written in the repository")
	default:
		lesson.Action = retro.Add
	}
	return nil
}

// writtenRule returns the whole text of the rule that a model copied, perhaps from a clipped line.
func (v validator) writtenRule(copied string) string {
	copied = strings.TrimPrefix(copied, "- ")
	for _, rule := range v.known.Rules {
		if 2*len(copied) >= min(len(rule.Text), ruleChars) && strings.Contains(fold(rule.Text), strings.TrimRight(fold(copied), ". ")) {
			return rule.Text
		}
	}
	return ""
}

// place sets where the lesson goes and how far it holds.
func (v validator) place(lesson *retro.Lesson, p Proposal) error {
	lesson.Target = retro.Target(v.keyword(p.Target))
	if lesson.Target == "" && lesson.Recipe != nil {
		lesson.Target = lesson.Recipe.Target()
	}
	if lesson.Target = cmp.Or(lesson.Target, retro.Agents); !slices.Contains(retro.Targets(), lesson.Target) {
		return fmt.Errorf("unknown target %q; use one of %v", lesson.Target, retro.Targets())
	}
	lesson.Scope = cmp.Or(retro.Scope(v.keyword(p.Scope)), retro.ScopeRepository)
	switch lesson.Scope {
	case retro.ScopeRepository:
		if lesson.Target == retro.User {
			lesson.Scope = retro.ScopePerson
		}
	case retro.ScopeTask, retro.ScopeMachine, retro.ScopePerson:
	default:
		return fmt.Errorf("unknown scope %q; use repository, machine, person or task", lesson.Scope)
	}
	lesson.Title = strings.TrimRight(v.label(p.Title, 60), ".")
	lesson.Section = v.label(Heading(p.Section), 80)
	if dir := path.Clean(slashed(v.clean(p.Dir))); dir != "." && fs.ValidPath(dir) && v.known.exists(dir) {
		lesson.Dir = dir
	}
	return nil
}

// label returns an optional short text, or nothing if it is unfit: a lesson does not fall over its title.
func (v validator) label(text string, limit int) string {
	text = v.clean(text)
	if len(text) > limit || checkLine(text) != nil || v.ground.check(text) != nil || v.isDictated(text) {
		return ""
	}
	return text
}

func (v validator) steps(proposed []string) ([]string, error) {
	const maxSteps = 20
	if len(proposed) > maxSteps {
		return nil, fmt.Errorf("the procedure has more than %d steps", maxSteps)
	}
	var steps []string
	for i, step := range proposed {
		step = v.clean(step)
		if err := cmp.Or(checkLine(step), v.ground.check(step)); err != nil {
			return nil, fmt.Errorf("step %d %w", i+1, err)
		}
		if v.isForeign(step) {
			return nil, fmt.Errorf("step %d comes from pasted text or tool output", i+1)
		}
		steps = append(steps, step)
	}
	return steps, nil
}
