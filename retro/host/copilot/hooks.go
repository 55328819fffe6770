package copilot

import "harness/retro/host"

// Hooks implements host.Hooked. Under the common event names Copilot CLI also sends the common payloads.
func (Host) Hooks() host.Hooks {
	return host.Hooks{
		Program:  "copilot",
		Home:     home(),
		File:     ".github/hooks/harness.json",
		HomeFile: "hooks/harness.json",
		Off:      host.Setting{Keys: []string{"disableAllHooks"}, Value: true},
		Under:    []string{"hooks"},
		Needs:    []host.Setting{{Keys: []string{"version"}, Value: 1}},
		Flat:     true,
		Events:   host.CommonEvents("Bash", "Edit|Write"),
		Sent:     sent,
		Encode:   encodeReply,
	}
}

// sent leaves out the end of a Gemini CLI session, which also has a timestamp but names a transcript.
func sent(payload host.Payload) bool {
	return payload.Timestamp != nil && payload.CamelEvent == "" && (payload.Event != "SessionEnd" || payload.Transcript == "")
}

func encodeReply(reply host.Reply) any {
	switch {
	case reply.Deny != "":
		return host.SpecificOutput{Permission: "deny", Reason: reply.Deny}
	case reply.Context != "":
		return host.SpecificOutput{Context: reply.Context}
	case reply.Tell != "":
		return struct {
			Type    string `json:"type"`
			Message string `json:"message"`
		}{"progress", reply.Tell}
	}
	return host.CommonOutput(reply)
}
