// Package retro defines lessons, and groups and ranks them.
package retro

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
)

// Target is the kind of home that a lesson gets. It is also the category that earns autonomy.
type Target string

// The targets.
const (
	Agents Target = "agents"
	Skill  Target = "skill"
	Docs   Target = "docs"
	Task   Target = "task"
	Linter Target = "linter"
	CI     Target = "ci"
	Guard  Target = "guard"
	User   Target = "user"
)

// Targets lists every target.
func Targets() []Target { return []Target{Agents, Skill, Docs, Task, Linter, CI, Guard, User} }

// IsProse reports whether the target is shared text, which tells an agent something and runs nothing.
func (t Target) IsProse() bool { return t == Agents || t == Skill || t == Docs }

// Scope is how far a lesson holds. Only ScopeRepository reaches the repository's pull requests.
type Scope string

// The scopes.
const (
	ScopeTask       Scope = "task"
	ScopeMachine    Scope = "machine"
	ScopePerson     Scope = "person"
	ScopeRepository Scope = "repository"
)

// Action is what a lesson does to the written rules.
type Action string

// The actions.
const (
	Add     Action = "add"
	Replace Action = "replace"
	Remove  Action = "remove"
)

// Lesson is one thing that a team's agents should do differently.
type Lesson struct {
	// ID is given once and survives rewording.
	ID string `json:"id"`
	// Rule is one imperative sentence that stands alone.
	Rule string `json:"rule"`
	// Title is a few imperative words for a commit subject, if the miner gave them.
	Title  string `json:"title,omitempty"`
	Action Action `json:"action"`
	// Old is the written rule, or stale skill text, that Replace and Remove act on.
	Old    string `json:"old,omitempty"`
	Scope  Scope  `json:"scope"`
	Target Target `json:"target"`
	// Dir is the subtree that the lesson is about; empty for the whole repository.
	Dir string `json:"dir,omitempty"`
	// Section is the heading that the miner found fitting.
	Section string `json:"section,omitempty"`
	// Skill is the name or path of the skill that was in use, or that the lesson is about.
	Skill string `json:"skill,omitempty"`
	// Steps is a whole procedure, which can become a new skill.
	Steps  []string `json:"steps,omitempty"`
	Recipe *Recipe  `json:"check,omitempty"`
	// Unchecked says why the check that the miner gave cannot be used.
	Unchecked string `json:"unchecked,omitempty"`
	// SameAs is the id of an earlier lesson that this one rewords.
	SameAs string `json:"same_as,omitempty"`
	// Repeats is the text of a written rule that this lesson rewords.
	Repeats string `json:"repeats,omitempty"`
	// Explicit is true if the person stated it as a standing rule.
	Explicit bool `json:"explicit,omitzero"`
	// Tentative is true if the miner is unsure of the lesson or its wording; it waits in the ledger.
	Tentative bool `json:"tentative,omitzero"`
	// Cost counts the failures, interrupts and rejections that the lesson would have saved.
	Cost     int        `json:"cost,omitzero"`
	Evidence []Evidence `json:"evidence"`
}

// NewID derives an id from a rule's key, so that two clones that learn the same rule agree on its id.
func NewID(rule string) string {
	sum := sha256.Sum256([]byte(Key(rule)))
	return hex.EncodeToString(sum[:4])
}

// Reworded returns the lesson with another rule, and without the title that summed up the old one.
func (l Lesson) Reworded(rule string) Lesson {
	l.Rule, l.Title = rule, ""
	return l
}

// Sessions lists the distinct sessions in which the lesson came up.
func (l Lesson) Sessions() []string {
	var ids []string
	for _, e := range l.Evidence {
		if e.Session != "" && !slices.Contains(ids, e.Session) {
			ids = append(ids, e.Session)
		}
	}
	return ids
}

// Verified reports whether the lesson rests on words that a person was found to have written.
func (l Lesson) Verified() bool {
	return slices.ContainsFunc(l.Evidence, func(e Evidence) bool { return e.Verified })
}

// Audited reports whether an audit found the lesson in the repository's files, rather than in a session.
func (l Lesson) Audited() bool { return len(l.Evidence) > 0 && l.Evidence[0].Source == FromAudit }

// Dropped is a candidate that did not reach the plan.
type Dropped struct {
	ID     string `json:"id,omitempty"`
	Rule   string `json:"rule,omitempty"`
	Quote  string `json:"quote"`
	Reason string `json:"reason"`
}

// Drop records why the lesson goes no further.
func (l Lesson) Drop(reason string) Dropped {
	dropped := Dropped{ID: l.ID, Rule: l.Rule, Reason: reason}
	if len(l.Evidence) > 0 {
		dropped.Quote = l.Evidence[0].Quote
	}
	return dropped
}
