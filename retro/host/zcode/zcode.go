// Package zcode holds all that harness knows of ZCode.
package zcode

import "harness/retro/host"

// Host is ZCode.
type Host struct{}

// Profile implements host.Host.
func (Host) Profile() host.Profile {
	return host.Profile{
		Name:                 "zcode",
		Title:                "ZCode",
		SessionEnv:           []string{"ZCODE_SESSION_ID"},
		Instructions:         []string{"AGENTS.md"},
		SkillDirs:            []string{".agents/skills", ".zcode/skills"},
		PersonalInstructions: ".zcode/AGENTS.md",
	}
}
