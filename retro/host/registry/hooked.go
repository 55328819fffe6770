package registry

import (
	"fmt"
	"strings"

	"harness/retro/host"
)

// Hooked returns the hosts that can call harness.
func Hooked() []host.Hooked {
	var hooked []host.Hooked
	for _, h := range All() {
		if h, ok := h.(host.Hooked); ok {
			hooked = append(hooked, h)
		}
	}
	return hooked
}

// HookedNames lists the names of those hosts, for a message.
func HookedNames() string {
	var names []string
	for _, h := range Hooked() {
		names = append(names, h.Profile().Name)
	}
	return strings.Join(names, ", ")
}

// HookedByName returns the hosts with these names, in any letter case.
func HookedByName(names ...string) ([]host.Hooked, error) {
	var chosen []host.Hooked
	for _, name := range names {
		h, _ := ByName(strings.ToLower(strings.TrimSpace(name)))
		hooked, ok := h.(host.Hooked)
		if !ok {
			return nil, fmt.Errorf("%q is not one of %s", name, HookedNames())
		}
		chosen = append(chosen, hooked)
	}
	return chosen, nil
}
