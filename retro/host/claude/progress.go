package claude

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"harness/retro/session"
)

// depth is how far the decoding has gone into a progress row, in which some versions repeat a subagent's row.
type depth int

const (
	outermost depth = iota
	inData
	inRepeatedRow
)

// isProgress recognises a progress row in the form that the host writes; in another form, it is found by decoding.
func isProgress(record []byte) bool {
	outerMembers, _, _ := bytes.Cut(record[1:], []byte("{"))
	return bytes.HasSuffix(outerMembers, []byte(`"type":"progress","data":`))
}

// repeatsSubagent is false for most progress rows, which tell only of hooks and running commands.
func repeatsSubagent(record []byte) bool { return session.Mentions(record, `gent_progress"`) }

// fieldOrProgress is row.field for a read that wants the subagents' rows out of progress rows.
func (r *row) fieldOrProgress(name string) any {
	switch {
	case r.depth == outermost && name == "data":
		if !repeatsSubagent(r.record) {
			return session.Enough{}
		}
		r.depth = inData
		return session.Enter{}
	case r.depth == inData && name == "message":
		*r = row{record: r.record, depth: inRepeatedRow}
		return session.Enter{}
	case r.depth == inData, r.kind == "progress":
		return nil
	}
	return r.field(name)
}

// progress reads a subagent's row. Subagents run side by side, so each has a reader of its own.
func (r *reader) progress(repeated *row) {
	// The id follows copies of the subagent's prompt and messages, which it is far cheaper to search past than to decode.
	const key = `"agentId"`
	id := ""
	if at := bytes.LastIndex(repeated.record, []byte(key)); at >= 0 {
		rest := repeated.record[at+len(key):]
		id = session.Between(string(rest[:min(len(rest), 100)]), `"`, `"`)
	}
	r.Agent = cmp.Or(id, "subagent")
	defer func() { r.Agent = "" }()
	if r.subagents[r.Agent] == nil {
		r.subagents[r.Agent] = &reader{Stream: r.Stream}
	}
	r.subagents[r.Agent].dispatch(repeated)
}

func (r *reader) endSubagents() {
	for _, name := range slices.Sorted(maps.Keys(r.subagents)) {
		r.Agent = name
		r.subagents[name].endResponse()
		r.Agent = ""
	}
}
