package insight

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"harness/retro"
)

// Type is the kind of thing that a proposal makes or changes.
type Type string

// The types.
const (
	NewSkill      Type = "skill"
	NewAgent      Type = "agent"
	NewHook       Type = "hook"
	NewAutomation Type = "automation"
	NewTemplate   Type = "template"
	NewTask       Type = "task"
	WireIn        Type = "wire-in"
	Rule          Type = "rule"
	Habit         Type = "habit"
	Check         Type = "check"
	Revision      Type = "revision"
	Trim          Type = "trim"
	Merge         Type = "merge"
	Retire        Type = "retire"
)

// Level grades effort and confidence.
type Level string

// The levels.
const (
	Low    Level = "low"
	Medium Level = "medium"
	High   Level = "high"
)

// Who can act on a proposal.
const (
	Maintainers = "maintainers"
	You         = "you"
)

// NotReviewed is the verdict on a proposal that no auditor has seen.
const NotReviewed = "not reviewed"

// Unmeasured is the impact of a proposal for which the record holds no figure.
const Unmeasured = "unverified"

// Proposal is one change worth making. Evidence is fact, and Action is what harness infers from it.
type Proposal struct {
	ID         string `json:"id"`
	Type       Type   `json:"type"`
	Target     string `json:"target"`
	Action     string `json:"action"`
	Evidence   string `json:"evidence"`
	Impact     string `json:"impact"`
	Frequency  string `json:"frequency"`
	Effort     Level  `json:"effort"`
	Confidence Level  `json:"confidence"`
	Owner      string `json:"owner"`
	Verdict    string `json:"verdict"`
	Validation string `json:"validation"`
	// UsedBy are the other files that name the target, and Overlap the skills that do the same work in part.
	UsedBy  []string `json:"used_by,omitempty"`
	Overlap []string `json:"overlap,omitempty"`
	// Sessions and Samples say where an audit saw it.
	Sessions int      `json:"sessions,omitzero"`
	Samples  []string `json:"samples,omitempty"`
	// Lessons are the parts of the change that harness can make itself.
	Lessons []retro.Lesson `json:"-"`
}

// IsBrief reports whether the proposal is work to hand to someone: a wire-in, or something new.
func (p Proposal) IsBrief() bool {
	return slices.Contains([]Type{WireIn, NewSkill, NewAgent, NewHook, NewAutomation, NewTemplate, NewTask}, p.Type)
}

// number gives the proposals their ids, and the defaults for what is not known of them.
func number(prefix string, proposals []Proposal) []Proposal {
	for i := range proposals {
		p := &proposals[i]
		p.ID = fmt.Sprint(prefix, i+1)
		p.Verdict, p.Impact, p.Owner = cmp.Or(p.Verdict, NotReviewed), cmp.Or(p.Impact, Unmeasured), cmp.Or(p.Owner, Maintainers)
	}
	return proposals
}

func sentence(text string) string { return strings.ToUpper(text[:1]) + text[1:] + "." }
