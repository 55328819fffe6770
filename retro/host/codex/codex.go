// Package codex holds all that harness knows of Codex.
package codex

import "harness/retro/host"

// Host is Codex.
type Host struct{}

// Profile implements host.Host.
func (Host) Profile() host.Profile {
	return host.Profile{
		Name:                 "codex",
		Title:                "Codex",
		SessionEnv:           []string{"CODEX_SESSION_ID", "CODEX_THREAD_ID"},
		Instructions:         []string{"AGENTS.override.md"},
		Fallback:             "AGENTS.md",
		SkillDirs:            []string{".agents/skills", ".codex/skills"},
		PersonalInstructions: ".codex/AGENTS.md",
	}
}

func home() string { return host.Home("CODEX_HOME", ".codex") }
