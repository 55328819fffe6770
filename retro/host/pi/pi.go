// Package pi holds all that harness knows of pi.
package pi

import "harness/retro/host"

// Host is pi.
type Host struct{}

// Profile implements host.Host.
func (Host) Profile() host.Profile {
	return host.Profile{
		Name:                 "pi",
		Title:                "pi",
		Instructions:         []string{"AGENTS.md"},
		Fallback:             "CLAUDE.md",
		SkillDirs:            []string{".agents/skills", ".pi/skills"},
		PersonalInstructions: ".pi/agent/AGENTS.md",
	}
}
