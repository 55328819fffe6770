package claude

import (
	"cmp"
	"maps"
	"slices"

	"harness/retro/session"
)

// progress is a subagent's row, which some versions repeat in the main transcript.
type progress struct {
	Agent string `json:"agentId"`
	Row   struct {
		Kind    string        `json:"type"`
		UUID    string        `json:"uuid"`
		Time    session.Stamp `json:"timestamp"`
		Message message       `json:"message"`
	} `json:"message"`
}

// progress reads a subagent's row. Subagents run side by side, so each has a reader of its own.
func (r *reader) progress(p *progress) {
	r.Agent = cmp.Or(p.Agent, "subagent")
	defer func() { r.Agent = "" }()
	if r.subagents[r.Agent] == nil {
		r.subagents[r.Agent] = &reader{Stream: r.Stream}
	}
	inner := &row{uuid: p.Row.UUID, time: p.Row.Time, message: p.Row.Message}
	if p.Row.Kind == "assistant" {
		r.subagents[r.Agent].assistant(inner)
	} else {
		r.subagents[r.Agent].user(inner)
	}
}

func (r *reader) endSubagents() {
	for _, name := range slices.Sorted(maps.Keys(r.subagents)) {
		r.Agent = name
		r.subagents[name].endResponse()
		r.Agent = ""
	}
}
