package claude

import (
	"cmp"
	"path/filepath"
	"strings"

	"harness/retro/host"
	"harness/retro/session"
)

// Recognises implements host.Host.
func (Host) Recognises(record host.Shape) bool {
	switch record["type"] {
	case "user", "assistant":
		return record.Has("message")
	case "file-history-snapshot", "queue-operation", "permission-mode", "last-prompt":
		return true
	}
	return record.Has("parentUuid") || record.Has("leafUuid")
}

// Describe implements host.Host.
func (h Host) Describe(path, _ string) (session.Ref, error) {
	ref, err := host.FileRef(h, path)
	if err != nil {
		return ref, err
	}
	err = host.Peek(path, func(record []byte) bool {
		var row struct {
			Session string        `json:"sessionId"`
			Dir     string        `json:"cwd"`
			Branch  string        `json:"gitBranch"`
			Time    session.Stamp `json:"timestamp"`
		}
		if !session.Mentions(record, `cwd"`, `sessionId"`) || session.Decode(record, &row) != nil {
			return false
		}
		// A resumed session opens with rows that carry the old id, so a file that the host named knows better.
		if len(ref.ID) != 36 || strings.Count(ref.ID, "-") != 4 {
			ref.ID = cmp.Or(row.Session, ref.ID)
		}
		ref.Dir, ref.Branch, ref.Started = row.Dir, row.Branch, row.Time.Time
		return row.Dir != ""
	})
	return ref, err
}

// Discover implements host.Host. Folder names are a lossy form of the working directory, so the rows decide.
func (h Host) Discover(filter host.Filter) ([]session.Ref, error) {
	var files []string
	for _, file := range host.Glob(home(), "projects/*/*.jsonl") {
		if !strings.HasPrefix(filepath.Base(file), "agent-") {
			files = append(files, file)
		}
	}
	return host.DescribeAll(h, files, filter), nil
}

// Read implements host.Host.
func (Host) Read(ref session.Ref, query session.Query, visit func(session.Event)) (session.Coverage, error) {
	stream := session.NewStream(query, visit)
	subagents := filepath.Join(strings.TrimSuffix(ref.Path, ".jsonl"), "subagents")
	// A subagent's own file has the final count of a response's tokens, and a progress row only the first.
	withProgress := query.Subagents && len(host.Glob(subagents, "*")) == 0
	return stream.Finish(host.ReadFamily(stream, ref.Path, subagents, func(path string) error { return readFile(stream, path, withProgress) }))
}
