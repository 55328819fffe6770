// Package claude holds all that harness knows of Claude Code.
package claude

import "harness/retro/host"

// Host is Claude Code.
type Host struct{}

// Profile implements host.Host.
func (Host) Profile() host.Profile {
	return host.Profile{
		Name:                 "claude",
		Title:                "Claude Code",
		SessionEnv:           []string{"CLAUDE_CODE_SESSION_ID"},
		Instructions:         []string{"CLAUDE.md", ".claude/CLAUDE.md"},
		Fallback:             "AGENTS.md",
		Imports:              true,
		LocalInstructions:    "CLAUDE.local.md",
		RuleDirs:             []string{".claude/rules"},
		SkillDirs:            []string{".claude/skills"},
		PersonalInstructions: ".claude/CLAUDE.md",
	}
}

func home() string { return host.Home("CLAUDE_CONFIG_DIR", ".claude") }
