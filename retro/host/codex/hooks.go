package codex

import "harness/retro/host"

// Hooks implements host.Hooked.
func (Host) Hooks() host.Hooks {
	return host.Hooks{
		Program:  "codex",
		Home:     home(),
		File:     ".codex/hooks.json",
		HomeFile: "hooks.json",
		Under:    []string{"hooks"},
		Events:   host.CommonEvents("Bash", "apply_patch"),
		Approval: `start codex here and trust the hooks on its "Hooks need review" screen; until then it skips them without a word`,
		Sent:     func(payload host.Payload) bool { return payload.Turn != "" && payload.CamelEvent == "" },
		Encode:   host.CommonOutput,
	}
}
