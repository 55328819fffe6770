// Package copilot holds all that harness knows of Copilot CLI.
package copilot

import "harness/retro/host"

// Host is Copilot CLI.
type Host struct{}

// Profile implements host.Host.
func (Host) Profile() host.Profile {
	return host.Profile{
		Name:                 "copilot",
		Title:                "Copilot CLI",
		SessionEnv:           []string{"COPILOT_AGENT_SESSION_ID"},
		Instructions:         []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"},
		RuleDirs:             []string{".github/instructions"},
		SkillDirs:            []string{".agents/skills", ".github/skills", ".claude/skills"},
		PersonalInstructions: ".copilot/copilot-instructions.md",
	}
}

func home() string { return host.Home("COPILOT_HOME", ".copilot") }
