package copilot

import (
	"cmp"
	"path/filepath"

	"harness/retro/host"
	"harness/retro/session"
)

// Recognises implements host.Host.
func (Host) Recognises(record host.Shape) bool {
	return record.Has("data") && (record["type"] == "session.start" || record["type"] == "user.message")
}

// Describe implements host.Host.
func (h Host) Describe(path, _ string) (session.Ref, error) {
	ref, err := host.FileRef(h, path)
	if err != nil {
		return ref, err
	}
	if ref.ID == "events" {
		ref.ID = filepath.Base(filepath.Dir(path))
	}
	err = host.Peek(path, func(record []byte) bool {
		var e event
		if session.Decode(record, &e) == nil && e.Type == "session.start" {
			ref.ID, ref.Dir, ref.Branch, ref.Started = cmp.Or(e.Data.Session, ref.ID), e.Data.Context.Dir, e.Data.Context.Branch, e.Time.Time
		}
		return true
	})
	return ref, err
}

// Discover implements host.Host.
func (h Host) Discover(filter host.Filter) ([]session.Ref, error) {
	files := host.Glob(home(), "session-state/*/events.jsonl", "session-state/*.jsonl")
	return host.DescribeAll(h, files, filter), nil
}

// Read implements host.Host.
func (Host) Read(ref session.Ref, query session.Query, visit func(session.Event)) (session.Coverage, error) {
	r := reader{Stream: session.NewStream(query, visit), denied: map[string]session.Outcome{}}
	return r.Finish(r.Lines(ref.Path, r.parse))
}
