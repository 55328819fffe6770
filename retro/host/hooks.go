package host

// Moment is a point in an agent's work at which harness is called.
type Moment string

// The moments.
const (
	BeforeTool Moment = "before-tool"
	AfterEdit  Moment = "after-edit"
	TurnEnd    Moment = "turn-end"
	SessionEnd Moment = "session-end"
)

// Hooked is a Host that can call harness.
type Hooked interface {
	Host
	Hooks() Hooks
}

// Hooks says where an agent's hooks are configured, and how they talk.
type Hooks struct {
	// Program is the agent's executable and Home its personal folder; either shows that the agent is in use.
	Program, Home string
	// File holds one person's hooks, relative to the repository, and SharedFile the team's where that differs.
	File, SharedFile string
	// HomeFile, in Home, takes the place of File in a repository that tracks File.
	HomeFile string
	// Plugin is true if File is a script instead of JSON settings.
	Plugin bool
	// Under is the keys that lead to the events in the settings.
	Under []string
	// Needs are the other settings without which no hook runs.
	Needs []Setting
	// Off is the setting that keeps all hooks from running, if there is one.
	Off Setting
	// Flat is true if an event lists commands, instead of groups of commands that share a matcher.
	Flat   bool
	Events []HookEvent
	// Approval is what the person must do before the agent runs new hooks.
	Approval string
	// ByID is true if payloads name no lasting transcript, so that the session must be found by its id.
	ByID bool
	// Sent reports whether a payload is this agent's, whichever agent's settings the hook was found in.
	Sent func(Payload) bool
	// Encode returns the JSON value that gives the agent a reply.
	Encode func(Reply) any
}

// Setting is a value at a path of keys.
type Setting struct {
	Keys  []string
	Value any
}

// HookEvent is an agent's name for a moment. Matcher selects the tools.
type HookEvent struct {
	Moment  Moment
	Name    string
	Matcher string
}

// Reply is a hook's answer. At most one field is set.
type Reply struct {
	// Tell is shown to the person.
	Tell string `json:"tell,omitempty"`
	// Prompt makes the agent take another turn.
	Prompt string `json:"prompt,omitempty"`
	// Deny refuses a tool call, with this reason.
	Deny string `json:"deny,omitempty"`
	// Context reaches the agent with the result of its edit.
	Context string `json:"context,omitempty"`
}

// The names of the events in Claude Code, which most agents have adopted.
const (
	preToolUse  = "PreToolUse"
	postToolUse = "PostToolUse"
)

// CommonEvents returns the events under the names that most agents share, for the tools that run commands and
// those that edit files.
func CommonEvents(shell, edit string) []HookEvent {
	return []HookEvent{
		{BeforeTool, preToolUse, shell + "|" + edit},
		{AfterEdit, postToolUse, edit},
		{TurnEnd, "Stop", ""},
		{SessionEnd, "SessionEnd", ""},
	}
}

// Output is the form of reply that most agents share.
type Output struct {
	SystemMessage string         `json:"systemMessage,omitempty"`
	Decision      string         `json:"decision,omitempty"`
	Reason        string         `json:"reason,omitempty"`
	Specific      SpecificOutput `json:"hookSpecificOutput,omitzero"`
}

// SpecificOutput is the part of an Output that belongs to one event.
type SpecificOutput struct {
	Event      string `json:"hookEventName,omitempty"`
	Permission string `json:"permissionDecision,omitempty"`
	Reason     string `json:"permissionDecisionReason,omitempty"`
	Context    string `json:"additionalContext,omitempty"`
}

// CommonOutput encodes a reply as an Output.
func CommonOutput(reply Reply) any {
	switch {
	case reply.Deny != "":
		return Output{Specific: SpecificOutput{Event: preToolUse, Permission: "deny", Reason: reply.Deny}}
	case reply.Context != "":
		return Output{Specific: SpecificOutput{Event: postToolUse, Context: reply.Context}}
	case reply.Prompt != "":
		return Output{Decision: "block", Reason: reply.Prompt}
	}
	return Output{SystemMessage: reply.Tell}
}
