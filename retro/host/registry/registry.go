// Package registry lists the hosts, and finds and reads sessions whichever host recorded them.
package registry

import (
	"harness/retro/host"
	"harness/retro/host/claude"
	"harness/retro/host/codex"
	"harness/retro/host/copilot"
	"harness/retro/host/cursor"
	"harness/retro/host/gemini"
	"harness/retro/host/opencode"
	"harness/retro/host/pi"
	"harness/retro/host/zcode"
)

// All returns every host.
func All() []host.Host {
	return []host.Host{claude.Host{}, codex.Host{}, opencode.Host{}, gemini.Host{}, zcode.Host{}, cursor.Host{}, copilot.Host{}, pi.Host{}}
}

// ByName returns the host whose profile has that name.
func ByName(name string) (host.Host, bool) {
	for _, h := range All() {
		if h.Profile().Name == name {
			return h, true
		}
	}
	return nil, false
}
