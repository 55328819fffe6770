// Package registry lists the hosts, and finds and reads sessions whichever host recorded them.
package registry

import (
	"harness/retro/host"
	"harness/retro/host/claude"
	"harness/retro/host/codex"
)

// All returns every host.
func All() []host.Host {
	return []host.Host{claude.Host{}, codex.Host{}}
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
