package claude

import "harness/retro/host"

// Hooks implements host.Hooked.
func (Host) Hooks() host.Hooks {
	return host.Hooks{
		Program:    "claude",
		Home:       home(),
		File:       ".claude/settings.local.json",
		SharedFile: ".claude/settings.json",
		HomeFile:   "settings.json",
		Off:        host.Setting{Keys: []string{"disableAllHooks"}, Value: true},
		Under:      []string{"hooks"},
		Events:     host.CommonEvents("Bash", "Edit|MultiEdit|NotebookEdit|Write"),
		Sent:       func(payload host.Payload) bool { return payload.Prompt != "" },
		Encode:     host.CommonOutput,
	}
}
