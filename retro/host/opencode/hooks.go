package opencode

import (
	"path/filepath"

	"harness/retro/host"
)

// Hooks implements host.Hooked. OpenCode has plugins instead of hooks; harness's own plugin sends the payloads,
// and takes the reply as it is.
func (Host) Hooks() host.Hooks {
	return host.Hooks{
		Program: "opencode",
		Home:    filepath.Join(host.Home("XDG_DATA_HOME", ".local/share"), "opencode"),
		File:    ".opencode/plugins/harness.js",
		Plugin:  true,
		ByID:    true,
		Events: []host.HookEvent{
			{Moment: host.BeforeTool, Name: "tool.execute.before"},
			{Moment: host.AfterEdit, Name: "tool.execute.after"},
			{Moment: host.TurnEnd, Name: "session.idle"},
			{Moment: host.SessionEnd, Name: "dispose"},
		},
		Encode: func(reply host.Reply) any { return reply },
	}
}
