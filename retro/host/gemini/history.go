package gemini

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"harness/retro/host"
	"harness/retro/session"
)

// header is the first line of a change log, or all of the single document that older versions wrote.
type header struct {
	ID       string        `json:"sessionId"`
	Started  session.Stamp `json:"startTime"`
	Kind     string        `json:"kind"`
	Messages []struct{}    `json:"messages"`
}

// Recognises implements host.Host.
func (Host) Recognises(record host.Shape) bool { return record.Has("sessionId", "projectHash") }

// Describe implements host.Host.
func (h Host) Describe(path, _ string) (session.Ref, error) {
	ref, err := host.FileRef(h, path)
	if err != nil {
		return ref, err
	}
	var head header
	err = session.DecodeFirst(path, &head)
	if head.Kind == "subagent" {
		return ref, host.ErrSubagent
	}
	ref.ID, ref.Started, ref.Dir = cmp.Or(head.ID, ref.ID), head.Started.Time, projectDir(filepath.Dir(filepath.Dir(path)))
	return ref, err
}

// projectDir returns the working directory that a folder of the store stands for. Older versions named the folder by
// a hash, which can only be compared with directories that are known.
func projectDir(folder string) string {
	if dir, err := os.ReadFile(filepath.Join(folder, ".project_root")); err == nil {
		return strings.TrimSpace(string(dir))
	}
	index := struct {
		Projects map[string]string `json:"projects"`
	}{map[string]string{}}
	if dir, err := os.Getwd(); err == nil {
		index.Projects[dir] = ""
	}
	_ = session.DecodeFirst(filepath.Join(folder, "..", "..", "projects.json"), &index) // older versions keep none
	for dir, name := range index.Projects {
		if base := filepath.Base(folder); base == name || base == fmt.Sprintf("%x", sha256.Sum256([]byte(dir))) {
			return dir
		}
	}
	return ""
}

// Discover implements host.Host.
func (h Host) Discover(filter host.Filter) ([]session.Ref, error) {
	var files []string
	for _, chats := range host.Glob(host.Home("GEMINI_CLI_HOME", ""), ".gemini/tmp/*/chats") {
		if filter.Keep(projectDir(filepath.Dir(chats))) {
			files = append(files, host.Glob(chats, "session-*.json", "session-*.jsonl")...)
		}
	}
	return host.DescribeAll(h, files, filter), nil
}

// Read implements host.Host.
func (Host) Read(ref session.Ref, query session.Query, visit func(session.Event)) (session.Coverage, error) {
	var head header
	if err := session.DecodeFirst(ref.Path, &head); err != nil {
		return session.Coverage{}, fmt.Errorf("read %s: %w", ref.Path, err)
	}
	stream := session.NewStream(query, visit)
	if head.Messages != nil {
		return stream.Finish(stream.Messages(ref.Path, newReader(stream).parse))
	}
	return stream.Finish(host.ReadFamily(stream, ref.Path, filepath.Join(filepath.Dir(ref.Path), filepath.Base(ref.ID)), func(path string) error {
		return stream.Lines(path, newReader(stream).parse)
	}))
}
