package hook

import (
	"fmt"
	"slices"

	"harness/retro/host"
	"harness/retro/host/registry"
)

// identify finds the agent that sent a payload, and what its event means. The payload outranks the name on the
// command line, because Cursor and Copilot CLI also run the hooks in Claude Code's settings. For an event that
// harness has no use for, the moment is empty.
func identify(named string, payload host.Payload) (agent host.Hooked, moment host.Moment, err error) {
	if _, known := registry.ByName(named); named != "" && !known {
		return nil, "", fmt.Errorf("--host %q names no agent; run `harness init` to write the hooks again", named)
	}
	best := -1
	for _, candidate := range registry.Hooked() {
		hooks := candidate.Hooks()
		i := slices.IndexFunc(hooks.Events, func(event host.HookEvent) bool { return event.Name == payload.Event })
		if i < 0 {
			continue
		}
		rank := 0
		if hooks.Sent != nil && hooks.Sent(payload) {
			rank += 2
		}
		if candidate.Profile().Name == named {
			rank++
		}
		if rank > best {
			best, agent, moment = rank, candidate, hooks.Events[i].Moment
		}
	}
	return agent, moment, nil
}
