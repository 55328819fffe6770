package codex

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"harness/retro/host"
	"harness/retro/session"
)

// header is a rollout's first session_meta record. Later ones belong to a parent or repeat it.
type header struct {
	ID  string `json:"id"`
	Dir string `json:"cwd"`
	Git struct {
		Branch string `json:"branch"`
	} `json:"git"`
	Time session.Stamp `json:"timestamp"`
	// Source is a string, or an object for a subagent.
	Source       jsontext.Value `json:"source"`
	Provider     string         `json:"model_provider"`
	Parent       string         `json:"parent_thread_id"`
	HistoryMode  string         `json:"history_mode"`
	FirstOrdinal int64          `json:"subagent_history_start_ordinal"`

	// displayed is true if the rollout has the events that the client displays, which hold no injected text. Without
	// them the person's words are sifted from the model's input.
	displayed bool
	// bare is true for the oldest format, whose records have no wrapper.
	bare bool
}

func (h header) subagent() bool { return h.Parent != "" || session.Mentions(h.Source, `"subagent"`) }

func readHeader(path string) (h header, err error) {
	found := false
	err = host.Peek(path, func(record []byte) bool {
		if h.bare {
			h.Dir = dirIn(record)
			return h.Dir != "" || session.Mentions(record, `output_text"`)
		}
		if !found && !session.MentionsKey(record, `payload"`) && session.Decode(record, &h) == nil && h.ID != "" {
			h.bare = true
			return false
		}
		if !found {
			meta := struct {
				Type    string  `json:"type"`
				Payload *header `json:"payload"`
			}{Payload: &h}
			found = session.Mentions(record, `session_meta"`) && session.Decode(record, &meta) == nil && meta.Type == "session_meta"
		}
		h.displayed = h.HistoryMode != "" || session.Mentions(record, `user_message"`, `UserMessage"`)
		return h.displayed || session.Mentions(record, `output_text"`)
	})
	return h, err
}

// Recognises implements host.Host.
func (Host) Recognises(record host.Shape) bool {
	return record.Has("payload") && slices.Contains([]string{"session_meta", "response_item", "event_msg"}, record["type"]) ||
		record["type"] == "message" && record.Has("role", "content")
}

// Describe implements host.Host.
func (h Host) Describe(path, _ string) (session.Ref, error) {
	ref, err := host.FileRef(h, path)
	if err != nil {
		return ref, err
	}
	head, err := readHeader(path)
	if head.subagent() {
		return ref, host.ErrSubagent
	}
	ref.ID, ref.Dir, ref.Branch, ref.Started = cmp.Or(head.ID, ref.ID), head.Dir, head.Git.Branch, head.Time.Time
	ref.Provider = head.Provider
	return ref, err
}

// Discover implements host.Host.
func (h Host) Discover(filter host.Filter) ([]session.Ref, error) {
	files := host.Glob(home(), "sessions/*/*/*/rollout-*.jsonl*", "archived_sessions/rollout-*.jsonl*")
	return host.DescribeAll(h, files, filter), nil
}

// Read implements host.Host.
func (Host) Read(ref session.Ref, query session.Query, visit func(session.Event)) (session.Coverage, error) {
	stream := session.NewStream(query, visit)
	children, err := readRollout(stream, ref.Path)
	read := map[string]bool{}
	for ; err == nil && len(children) > 0 && stream.WantsSubagents(); children = children[1:] {
		child := children[0]
		if path := findRollout(ref.Path, child); path != "" && !read[path] {
			var more []string
			stream.Agent, read[path] = child, true
			more, err = readRollout(stream, path)
			children = append(children, more...)
		}
	}
	return stream.Finish(err)
}

// findRollout returns the rollout of a thread that another started: beside it, or filed under a later day.
func findRollout(parent, id string) string {
	if strings.ContainsAny(id, `*?[\/`) {
		return ""
	}
	name, day := "rollout-*-"+id+".jsonl*", filepath.Dir(parent)
	files := host.Glob(day, name)
	if store := filepath.Join(day, "..", "..", ".."); len(files) == 0 && filepath.Base(store) == "sessions" {
		files = host.Glob(store, "*/*/*/"+name)
	}
	return cmp.Or(files...)
}
