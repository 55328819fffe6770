package host

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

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

// DescribeAll returns the sessions in the files that pass the filter. A store also holds files that are
// empty, half written or a subagent's, so a file that cannot be described is left out.
func DescribeAll(h Host, files []string, filter Filter) []session.Ref {
	var refs []session.Ref
	for _, file := range files {
		if !strings.Contains(file, filter.IDHint) {
			continue
		}
		if ref, err := h.Describe(file, ""); err == nil && filter.Keep(ref.Dir) {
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

// Shape is the top-level members of a record, with their values where those are strings.
type Shape map[string]string

// Has reports whether the record has all the members.
func (s Shape) Has(names ...string) bool {
	for _, name := range names {
		if _, ok := s[name]; !ok {
			return false
		}
	}
	return true
}

// Shapes returns the shapes of the first records in head, the last of which may be cut short. A line that is not
// JSON is passed over.
func Shapes(head []byte) []Shape {
	var shapes []Shape
	for len(head) > 0 && len(shapes) < 20 {
		dec := jsontext.NewDecoder(bytes.NewBuffer(head), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
		shape := Shape{}
		token, err := dec.ReadToken()
		for open := token.Kind() == '{'; open && err == nil && dec.PeekKind() == '"'; {
			var value jsontext.Value
			token, _ = dec.ReadToken() // a name that is cut short fails the next read too
			name := token.String()
			value, err = dec.ReadValue()
			shape[name] = ""
			if value.Kind() == '"' {
				shape[name] = string(value[1 : len(value)-1])
			}
		}
		shapes = append(shapes, shape)
		_, head, _ = bytes.Cut(head[dec.InputOffset():], []byte("\n"))
	}
	return shapes
}
