package zcode

import (
	"harness/retro/host"
	"harness/retro/host/parts"
	"harness/retro/session"
)

// Recognises implements host.Host.
func (Host) Recognises(record host.Shape) bool { return record.Has("part.data", "session.task_type") }

// Describe implements host.Host.
func (h Host) Describe(path, id string) (session.Ref, error) { return parts.Describe(h, path, id) }

// Discover implements host.Host.
func (h Host) Discover(filter host.Filter) ([]session.Ref, error) {
	return parts.List(h, host.Home("", ".zcode/cli/db/db.sqlite"), filter)
}

// Read implements host.Host.
func (Host) Read(ref session.Ref, query session.Query, visit func(session.Event)) (session.Coverage, error) {
	return parts.Read(ref, query, visit)
}
