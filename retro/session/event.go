// Package session defines what harness knows of an agent's session, whichever host recorded it.
package session

import "time"

// Kind is the type of an Event. Kinds are bits, so that a read can ask for several and skip decoding the rest.
type Kind uint16

// The kinds of event.
const (
	// Human is text that the person typed. Injected text never is, whatever role the host stores it under.
	Human Kind = 1 << iota
	// Reply is the agent's prose.
	Reply
	// ToolCall is a tool starting; Tool holds its input.
	ToolCall
	// ToolResult is a tool ending; Tool holds its outcome and Text the start and end of its output.
	ToolResult
	// Interrupt is the person stopping a reply or a tool.
	Interrupt
	// SkillSeen is a skill or command reaching the agent; Skill says how.
	SkillSeen
	// Subagent is a delegation; Text is its description and Agent its id where known.
	Subagent
	// Compaction is the host replacing the context with a summary.
	Compaction
	// CarriedPlan is the host opening a fresh context with a plan that the person approved.
	CarriedPlan
	// Usage is the cost of one model response, given once however often the host repeats it.
	Usage

	// AllKinds asks for every event.
	AllKinds = Usage<<1 - 1
)

// Has reports whether k includes any of the given kinds.
func (k Kind) Has(kinds Kind) bool { return k&kinds != 0 }

// Via says how a Human event arrived.
type Via string

// The ways in which a person speaks.
const (
	Typed     Via = "typed"
	MidTurn   Via = "mid-turn"
	Rejection Via = "rejection"
	Answer    Via = "answer"
	Arguments Via = "arguments" // the prose after a slash command
	Scripted  Via = "scripted"  // a headless prompt, whose author may be a program
	Review    Via = "review"
)

// Event is one thing that happened in a session.
type Event struct {
	// ID is the same when a fork or a resume replays the event, so that a replay is never a recurrence.
	ID string
	// Turn counts Human events from 1; other events carry the number of the last one.
	Turn int
	Time time.Time
	Kind Kind
	// Agent names the subagent, and is empty in the main conversation.
	Agent string
	Text  string
	Via   Via
	// Link is the address of a review comment.
	Link  string
	Tool  *Tool
	Skill *Skill
	Usage *Tokens
}

// Verb is what a tool does, in terms that all hosts share.
type Verb string

// The verbs.
const (
	Shell    Verb = "shell"
	Read     Verb = "read"
	Search   Verb = "search"
	Edit     Verb = "edit"
	Web      Verb = "web"
	Delegate Verb = "delegate"
	Planning Verb = "plan"
	Other    Verb = "other"
)

// Outcome is how a tool call ended.
type Outcome string

// The outcomes.
const (
	Succeeded Outcome = "succeeded"
	Failed    Outcome = "failed"
	Rejected  Outcome = "rejected" // by the person
	Blocked   Outcome = "blocked"  // by a hook or a permission rule
)

// IsSetback reports whether a call has ended, and not in success.
func (o Outcome) IsSetback() bool { return o != "" && o != Succeeded }

// Tool describes a call or its result; the two share a CallID.
type Tool struct {
	CallID string
	// Name is the host's own name for the tool.
	Name    string
	Verb    Verb
	Command string
	// Paths are as the agent wrote them, so they may be relative to the session's folder.
	Paths []string
	// Written is the text that an edit adds. Only edits of Markdown files keep it, since rules live there.
	Written string
	// Ranged is true for a read of part of a file.
	Ranged bool

	Outcome     Outcome
	OutputBytes int
}

// Exposure is how far a skill got into the agent's context.
type Exposure string

// The exposures.
const (
	Listed   Exposure = "listed"
	Injected Exposure = "injected"
)

// Skill identifies a skill or slash command. Path is its file, where the host records it.
type Skill struct {
	Name     string
	Path     string
	Exposure Exposure
}

// Tokens is the cost of model responses. Input excludes the two cache counters.
type Tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
}

// Add adds other to t.
func (t *Tokens) Add(other Tokens) {
	t.Input += other.Input
	t.Output += other.Output
	t.CacheRead += other.CacheRead
	t.CacheWrite += other.CacheWrite
}

// Total is the sum of all counters.
func (t Tokens) Total() int64 { return t.Input + t.Output + t.CacheRead + t.CacheWrite }
