package cursor

import (
	"cmp"

	"harness/retro/host"
	"harness/retro/session"
)

// Hooks implements host.Hooked.
func (Host) Hooks() host.Hooks {
	return host.Hooks{
		Program:  "cursor-agent",
		Home:     home(),
		File:     ".cursor/hooks.json",
		HomeFile: "hooks.json",
		Under:    []string{"hooks"},
		Needs:    []host.Setting{{Keys: []string{"version"}, Value: 1}},
		Flat:     true,
		Events: []host.HookEvent{
			{Moment: host.BeforeTool, Name: "preToolUse", Matcher: "Shell|Write|Delete"},
			{Moment: host.AfterEdit, Name: "postToolUse", Matcher: "Write"},
			{Moment: host.TurnEnd, Name: "stop"},
			{Moment: host.SessionEnd, Name: "sessionEnd"},
		},
		Sent:   func(payload host.Payload) bool { return cmp.Or(payload.CursorVersion, payload.Conversation) != "" },
		Encode: encodeReply,
	}
}

type hookOutput struct {
	Followup     string `json:"followup_message,omitempty"`
	Permission   string `json:"permission,omitempty"`
	UserMessage  string `json:"user_message,omitempty"`
	AgentMessage string `json:"agent_message,omitempty"`
	Context      string `json:"additional_context,omitempty"`
}

func encodeReply(reply host.Reply) any {
	switch {
	case reply.Deny != "":
		return hookOutput{Permission: "deny", UserMessage: reply.Deny, AgentMessage: reply.Deny}
	case reply.Tell != "":
		// At the end of a turn Cursor shows nothing of a hook's but the next prompt.
		return hookOutput{Followup: session.OwnPrefix + " Pass this on to the user as it is, and do nothing else: " + reply.Tell}
	}
	return hookOutput{Followup: reply.Prompt, Context: reply.Context}
}
