package hook

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"harness/retro/host"
	"harness/retro/host/registry"
)

const (
	maxPayloadBytes = 32 << 20
	maxIDBytes      = 256
)

// errPayload leaves out the decoder's own words, because they quote the payload, and a failure is stored.
var errPayload = errors.New("the agent's payload is not a hook call in JSON of at most 32 MiB")

func readPayload(in io.Reader) (payload host.Payload, err error) {
	text := transform.NewReader(io.LimitReader(in, maxPayloadBytes), unicode.BOMOverride(transform.Nop))
	err = json.UnmarshalRead(text, &payload, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if payload.Session = cmp.Or(payload.Session, payload.Conversation); err != nil || len(payload.Session) > maxIDBytes {
		return host.Payload{}, errPayload
	}
	if payload.Dir == "" && len(payload.WorkspaceRoots) > 0 {
		payload.Dir = payload.WorkspaceRoots[0]
	}
	return payload, nil
}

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
