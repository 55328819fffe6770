// Package opencode holds all that harness knows of OpenCode.
package opencode

import "harness/retro/host"

// Host is OpenCode.
type Host struct{}

// Profile implements host.Host.
func (Host) Profile() host.Profile {
	return host.Profile{
		Name:                 "opencode",
		Title:                "OpenCode",
		SessionEnv:           []string{"OPENCODE_SESSION_ID"},
		Instructions:         []string{"AGENTS.md"},
		Fallback:             "CLAUDE.md",
		SkillDirs:            []string{".agents/skills", ".claude/skills", ".opencode/skills"},
		PersonalInstructions: ".config/opencode/AGENTS.md",
	}
}
