package pi

import (
	"cmp"
	"strings"

	"harness/retro/host"
	"harness/retro/session"
)

type entry struct {
	Type    string        `json:"type"`
	ID      string        `json:"id"`
	Time    session.Stamp `json:"timestamp"`
	Dir     string        `json:"cwd"`
	Message struct {
		Role       string      `json:"role"`
		Content    host.Blocks `json:"content"`
		CallID     string      `json:"toolCallId"`
		IsError    bool        `json:"isError"`
		StopReason string      `json:"stopReason"`
		Usage      struct {
			Input      int64 `json:"input"`
			Output     int64 `json:"output"`
			CacheRead  int64 `json:"cacheRead"`
			CacheWrite int64 `json:"cacheWrite"`
		} `json:"usage"`
	} `json:"message"`
}

// Recognises implements host.Host.
func (Host) Recognises(record host.Shape) bool {
	return record["type"] == "session" && record.Has("id", "cwd")
}

// Describe implements host.Host.
func (h Host) Describe(path, _ string) (session.Ref, error) {
	ref, err := host.FileRef(h, path)
	if err != nil {
		return ref, err
	}
	var header entry
	err = session.DecodeFirst(path, &header)
	ref.ID, ref.Dir, ref.Started = cmp.Or(header.ID, ref.ID), header.Dir, header.Time.Time
	return ref, err
}

// Discover implements host.Host.
func (h Host) Discover(filter host.Filter) ([]session.Ref, error) {
	return host.DescribeAll(h, host.Glob(host.Home("PI_CODING_AGENT_DIR", ".pi/agent"), "sessions/*/*.jsonl"), filter), nil
}

// Read implements host.Host. A session is a tree; every branch is read, in the order written.
func (Host) Read(ref session.Ref, query session.Query, visit func(session.Event)) (session.Coverage, error) {
	stream := session.NewStream(query, visit)
	return stream.Finish(stream.Lines(ref.Path, func(record []byte) error {
		if stream.HumanOnly() && !session.Mentions(record, `user"`) {
			return nil
		}
		var e entry
		err := session.Decode(record, &e)
		if err == nil {
			e.emit(stream)
		}
		return err
	}))
}

func (e *entry) emit(stream *session.Stream) {
	at, m := e.Time.Time, &e.Message
	id := session.DeriveID(e.ID, at.String(), m.CallID) // the entry's own id is short, and early versions have none
	switch cmp.Or(m.Role, e.Type) {
	case "user":
		text, via := m.Content.Text(), session.Typed
		if strings.HasPrefix(text, `<skill name="`) {
			stream.Skill(id, at, host.SkillAt(session.Between(text, `location="`, `"`)))
			_, text, _ = strings.Cut(text, "\n</skill>")
			via = session.Arguments
		}
		stream.Say(id, at, via, text)
	case "assistant":
		m.Content.Emit(stream, id, at)
		if m.StopReason == "aborted" {
			stream.Emit(session.Event{ID: id, Time: at, Kind: session.Interrupt})
		}
		stream.Spend(id, at, session.Tokens(m.Usage))
	case "toolResult":
		outcome := session.Succeeded
		if m.IsError {
			outcome = session.Failed
		}
		stream.Result(id, at, m.CallID, outcome, session.Abridge(m.Content.Text()))
	case "compaction":
		stream.Emit(session.Event{ID: id, Time: at, Kind: session.Compaction})
	}
}
