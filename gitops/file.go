package gitops

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"time"
)

// entry is the fs.FileInfo of a node, under the name by which it was reached.
type entry struct {
	tree *Tree
	node
	name string
}

func (e entry) Name() string       { return e.name }
func (e entry) Mode() fs.FileMode  { return e.mode }
func (e entry) IsDir() bool        { return e.mode.IsDir() }
func (e entry) ModTime() time.Time { return time.Time{} }
func (e entry) Sys() any           { return nil }

// Size reads the file, so that merely listing a partial clone downloads nothing.
func (e entry) Size() int64 {
	if e.IsDir() {
		return 0
	}
	data, _ := e.tree.content(e.node) // Tree.Err keeps the failure.
	return int64(len(data))
}

func (e entry) notAFile() error {
	return &fs.PathError{Op: "read", Path: e.path, Err: errors.New("is a directory")}
}

type openFile struct {
	*bytes.Reader
	entry entry
}

func (f *openFile) Stat() (fs.FileInfo, error) { return f.entry, nil }
func (f *openFile) Close() error               { return nil }

type openFolder struct {
	entry entry
	rest  []fs.DirEntry
}

func (f *openFolder) Stat() (fs.FileInfo, error) { return f.entry, nil }
func (f *openFolder) Close() error               { return nil }
func (f *openFolder) Read([]byte) (int, error)   { return 0, f.entry.notAFile() }

func (f *openFolder) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(f.rest) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.rest) {
		n = len(f.rest)
	}
	entries := f.rest[:n:n]
	f.rest = f.rest[n:]
	return entries, nil
}
