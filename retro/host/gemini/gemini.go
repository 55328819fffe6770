// Package gemini holds all that harness knows of Gemini CLI.
package gemini

import "harness/retro/host"

// Host is Gemini CLI.
type Host struct{}

// Profile implements host.Host.
func (Host) Profile() host.Profile {
	return host.Profile{
		Name:                 "gemini",
		Title:                "Gemini CLI",
		SessionEnv:           []string{"GEMINI_SESSION_ID"},
		Instructions:         []string{"GEMINI.md"},
		Imports:              true,
		SkillDirs:            []string{".agents/skills", ".gemini/skills"},
		PersonalInstructions: ".gemini/GEMINI.md",
	}
}
