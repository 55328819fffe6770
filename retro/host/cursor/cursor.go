// Package cursor holds all that harness knows of Cursor.
package cursor

import "harness/retro/host"

// Host is Cursor.
type Host struct{}

// Profile implements host.Host.
func (Host) Profile() host.Profile {
	return host.Profile{
		Name:         "cursor",
		Title:        "Cursor",
		SessionEnv:   []string{"CURSOR_CONVERSATION_ID"},
		Instructions: []string{"AGENTS.md"},
		RuleDirs:     []string{".cursor/rules"},
		SkillDirs:    []string{".agents/skills", ".cursor/skills", ".claude/skills", ".codex/skills"},
	}
}

func home() string { return host.Home("CURSOR_CONFIG_DIR", ".cursor") }
