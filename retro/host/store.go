package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"harness/retro"
	"harness/retro/session"
)

// Home returns the folder that a variable names, or else a slash-separated path below the home folder. It is empty
// if there is neither.
func Home(variable, fallback string) string {
	if dir := os.Getenv(variable); dir != "" {
		return dir
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, filepath.FromSlash(fallback))
}

// Glob returns the files below root that match any of the patterns. Root itself is no pattern.
func Glob(root string, patterns ...string) []string {
	var files []string
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(root), pattern) // a malformed pattern matches nothing
		for _, name := range names {
			files = append(files, filepath.Join(root, filepath.FromSlash(name)))
		}
	}
	return files
}

// Filter says which sessions to list.
type Filter struct {
	Keep func(dir string) bool
	// IDHint, if set, lets a host pass over the files whose path does not hold it.
	IDHint string
}

// Anywhere keeps the sessions of every working directory.
func Anywhere(string) bool { return true }

var (
	// ErrNotFound is the result of asking for an id that no store holds.
	ErrNotFound = errors.New("no such session")
	// ErrSubagent is the result of describing a transcript that is part of another session.
	ErrSubagent = errors.New("this transcript is a subagent's; give that of the session that started it")
)

// Pick returns the session that has this id, or the only one whose id starts with it.
func Pick(refs []session.Ref, id string) (session.Ref, error) {
	var matches []session.Ref
	for _, ref := range refs {
		if ref.ID == id {
			return ref, nil
		} else if strings.HasPrefix(strings.ToLower(ref.ID), strings.ToLower(id)) {
			matches = append(matches, ref)
		}
	}
	switch len(matches) {
	case 0:
		return session.Ref{}, fmt.Errorf("%w: %s; 'harness sessions --all' lists them", ErrNotFound, id)
	case 1:
		return matches[0], nil
	}
	return session.Ref{}, fmt.Errorf("%d sessions match, such as %s and %s: pass --session with enough of the id to tell them apart",
		len(matches), matches[0].ID, matches[1].ID)
}

// ReadFamily reads a main transcript and then, if the stream wants them, the subagents' transcripts below a folder.
func ReadFamily(stream *session.Stream, main, subagents string, read func(path string) error) error {
	if err := read(main); err != nil || !stream.WantsSubagents() {
		return err
	}
	return filepath.WalkDir(subagents, func(path string, _ fs.DirEntry, _ error) error {
		name, ok := strings.CutSuffix(filepath.Base(path), ".jsonl")
		if !ok {
			return nil
		}
		stream.Agent = strings.TrimPrefix(name, "agent-")
		return read(path)
	})
}

// DescribeAll returns the sessions in the files that pass the filter. A store also holds files that are
// empty, half written or a subagent's, so a file that cannot be described is left out.
func DescribeAll(h Host, files []string, filter Filter) []session.Ref {
	files = slices.DeleteFunc(files, func(file string) bool { return !strings.Contains(file, filter.IDHint) })
	described, failures := retro.OnAllCores(files, func(file string) (session.Ref, error) { return h.Describe(file, "") })
	var refs []session.Ref
	for i, ref := range described {
		if failures[i] == nil && filter.Keep(ref.Dir) {
			refs = append(refs, ref)
		}
	}
	return refs
}

// FileRef describes a transcript as far as the file system can; the id is the file's name.
func FileRef(h Host, file string) (session.Ref, error) {
	info, err := os.Stat(file)
	if err != nil {
		return session.Ref{}, err
	}
	id := strings.TrimSuffix(info.Name(), filepath.Ext(file))
	return session.Ref{Host: h.Profile().Name, ID: id, Path: file, Modified: info.ModTime(), Size: info.Size()}, nil
}

// Peek calls parse for the first records of a file, until it has enough.
func Peek(file string, parse func(record []byte) (enough bool)) error {
	stream := session.NewStream(session.Query{MaxBytes: 8 << 20}, nil)
	return stream.Lines(file, func(record []byte) error {
		if parse(record) {
			stream.Stop()
		}
		return nil
	})
}
