// Package insight counts what sessions cost and how they went: one in a Report, and many in an Audit. It works from
// the record alone, and keeps no prompt and no output of a tool.
package insight

import (
	"slices"
	"time"

	"harness/retro/session"
)

// Episode is one request and the work on it. It starts with a human message or a command that the person gave.
type Episode struct {
	// Key is the same where a fork replays the episode, and zero if the host gives events no id.
	Key  uint64    `json:"key,omitzero"`
	Turn int       `json:"turn,omitzero"`
	Time time.Time `json:"time,omitzero"`

	// Via is empty if no message started the episode.
	Via     session.Via `json:"via,omitempty"`
	Length  int         `json:"length,omitzero"`
	Request Terms       `json:"request,omitempty"`
	Names   Terms       `json:"names,omitempty"`
	// PushBack is the classifier's view that the message corrects the agent.
	PushBack bool `json:"push_back,omitzero"`

	Usage       session.Tokens `json:"usage,omitzero"`
	Calls       int            `json:"calls,omitzero"`
	Edits       int            `json:"edits,omitzero"`
	Delegations int            `json:"delegations,omitzero"`
	// Steps are the commands that did more than look, and Chains the lines that joined several checks.
	Steps  []string `json:"steps,omitempty"`
	Chains []string `json:"chains,omitempty"`
	Loads  []Load   `json:"loads,omitempty"`
	Waste  []Waste  `json:"waste,omitempty"`

	// statesRule is true if the message reads as a standing constraint.
	statesRule bool
}

// How is the way in which an agent met a skill's file.
type How string

// The ways.
const (
	Injected How = "injected"
	BodyRead How = "read"
	Edited   How = "edited"
)

// Load is one meeting with a skill's file.
type Load struct {
	Name string `json:"name"`
	Path string `json:"path,omitempty"`
	How  How    `json:"how"`
	// Runs is true if the agent was to follow the skill, not only to look at it.
	Runs bool `json:"runs,omitzero"`
	// Usage is what was spent from the load to the next one, or to the next human message.
	Usage session.Tokens `json:"usage,omitzero"`

	time time.Time
}

// skillAt returns the skill that was running at a moment of the episode, or nil.
func (e *Episode) skillAt(moment time.Time) *Load {
	for i, load := range slices.Backward(e.Loads) {
		if load.Runs && !load.time.After(moment) {
			return &e.Loads[i]
		}
	}
	return nil
}

// skill names the first skill that ran in the episode, if any did.
func (e *Episode) skill() string {
	for _, load := range e.Loads {
		if load.Runs {
			return load.Name
		}
	}
	return ""
}
