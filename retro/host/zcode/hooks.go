package zcode

import (
	"slices"

	"harness/retro/host"
)

// Hooks implements host.Hooked. ZCode has no event for the end of a session.
func (Host) Hooks() host.Hooks {
	return host.Hooks{
		Program:  "zcode",
		Home:     host.Home("", ".zcode"),
		File:     ".zcode/config.json",
		HomeFile: "cli/config.json",
		Off:      host.Setting{Keys: []string{"hooks", "enabled"}, Value: false},
		Under:    []string{"hooks", "events"},
		Needs:    []host.Setting{{Keys: []string{"hooks", "enabled"}, Value: true}},
		Events: slices.DeleteFunc(host.CommonEvents("Bash", "Edit|Write"), func(event host.HookEvent) bool {
			return event.Moment == host.SessionEnd
		}),
		Approval: "run `zcode hooks trust review --workspace .`, then `zcode hooks trust grant` with each digest that it prints",
		ByID:     true,
		Sent:     func(payload host.Payload) bool { return payload.CamelEvent != "" },
		Encode:   host.CommonOutput,
	}
}
