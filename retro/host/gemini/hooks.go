package gemini

import (
	"path/filepath"

	"harness/retro/host"
)

// Hooks implements host.Hooked.
func (Host) Hooks() host.Hooks {
	return host.Hooks{
		Program:  "gemini",
		Home:     filepath.Join(host.Home("GEMINI_CLI_HOME", ""), ".gemini"),
		File:     ".gemini/settings.json",
		HomeFile: "settings.json",
		Off:      host.Setting{Keys: []string{"hooksConfig", "enabled"}, Value: false},
		Under:    []string{"hooks"},
		Events: []host.HookEvent{
			{Moment: host.BeforeTool, Name: "BeforeTool", Matcher: "run_shell_command|write_file|replace"},
			{Moment: host.AfterEdit, Name: "AfterTool", Matcher: "write_file|replace"},
			{Moment: host.TurnEnd, Name: "AfterAgent"},
			{Moment: host.SessionEnd, Name: "SessionEnd"},
		},
		Approval: "trust this folder when gemini asks; it runs no hook in an untrusted one",
		Encode:   encodeReply,
	}
}

func encodeReply(reply host.Reply) any {
	switch {
	case reply.Deny != "":
		return host.Output{Decision: "deny", Reason: reply.Deny}
	case reply.Context != "":
		return host.Output{Specific: host.SpecificOutput{Event: "AfterTool", Context: reply.Context}}
	}
	return host.CommonOutput(reply)
}
