package gitops

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
)

const maxLinks = 40

var errBadLink = fmt.Errorf("symbolic link loops or leaves the repository: %w", fs.ErrNotExist)

// Tree is the files of a commit or of the working tree, as a file system that
// shows symbolic links and follows only those that stay inside it. A submodule
// is an empty folder. It is safe for concurrent use.
type Tree struct {
	source source
	root   node
	// prefetch downloads blobs; nil unless this is a partial clone.
	prefetch func([]plumbing.Hash)

	mu      sync.Mutex
	folders map[string][]node
	paths   []string
	err     error
}

// source is where a Tree's files come from. The Tree serialises its calls.
type source interface {
	children(folder node) ([]node, error)
	content(file node) ([]byte, error)
	paths() ([]string, error)
}

// node is a file, link or folder. Its hash is zero when git holds no object to read it from.
type node struct {
	path string
	mode fs.FileMode
	hash plumbing.Hash
}

// Err is the first failure to read what the tree should hold. Check it before
// trusting a result that rests on a file's absence.
func (t *Tree) Err() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.err
}

// Paths lists every file and link, sorted. The caller must not change the slice.
func (t *Tree) Paths() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.paths == nil {
		paths, err := t.source.paths()
		slices.Sort(paths)
		t.paths, t.err = paths, cmp.Or(t.err, err)
	}
	return t.paths
}

// Prefetch downloads the named files of a partial clone in one request, where
// reading them would take one each. A failure shows when a file is read.
func (t *Tree) Prefetch(paths []string) {
	if t.prefetch == nil {
		return
	}
	var blobs []plumbing.Hash
	for _, name := range paths {
		if file, err := t.walk(name, false); err == nil && !file.mode.IsDir() && !file.hash.IsZero() {
			blobs = append(blobs, file.hash)
		}
	}
	if len(blobs) > 0 {
		t.prefetch(blobs)
	}
}

// Open implements fs.FS.
func (t *Tree) Open(name string) (fs.File, error) {
	found, err := t.find("open", name, true)
	if err != nil {
		return nil, err
	}
	if found.IsDir() {
		entries, err := t.ReadDir(name)
		return &openFolder{entry: found, rest: entries}, err
	}
	data, err := t.content(found.node)
	return &openFile{entry: found, Reader: bytes.NewReader(data)}, err
}

// ReadFile implements fs.ReadFileFS.
func (t *Tree) ReadFile(name string) ([]byte, error) {
	found, err := t.find("open", name, true)
	if err != nil {
		return nil, err
	}
	if found.IsDir() {
		return nil, found.notAFile()
	}
	data, err := t.content(found.node)
	return slices.Clone(data), err
}

// ReadDir implements fs.ReadDirFS.
func (t *Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	found, err := t.find("readdir", name, true)
	if err != nil {
		return nil, err
	}
	if !found.IsDir() {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: errors.New("not a directory")}
	}
	children, err := t.children(found.node)
	entries := make([]fs.DirEntry, len(children))
	for i, child := range children {
		entries[i] = fs.FileInfoToDirEntry(entry{t, child, path.Base(child.path)})
	}
	return entries, err
}

// Stat implements fs.StatFS.
func (t *Tree) Stat(name string) (fs.FileInfo, error) { return t.stat("stat", name, true) }

// Lstat implements fs.ReadLinkFS.
func (t *Tree) Lstat(name string) (fs.FileInfo, error) { return t.stat("lstat", name, false) }

// ReadLink implements fs.ReadLinkFS.
func (t *Tree) ReadLink(name string) (string, error) {
	found, err := t.find("readlink", name, false)
	if err != nil {
		return "", err
	}
	if found.mode.Type() != fs.ModeSymlink {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	}
	target, err := t.content(found.node)
	return string(target), err
}

func (t *Tree) stat(op, name string, follow bool) (fs.FileInfo, error) {
	found, err := t.find(op, name, follow)
	if err != nil {
		return nil, err
	}
	return found, nil
}

func (t *Tree) find(op, name string, follow bool) (entry, error) {
	if !fs.ValidPath(name) {
		return entry{}, &fs.PathError{Op: op, Path: name, Err: fs.ErrInvalid}
	}
	found, err := t.walk(name, follow)
	if err != nil {
		return entry{}, &fs.PathError{Op: op, Path: name, Err: err}
	}
	return entry{t, found, path.Base(name)}, nil
}

// walk resolves a name as the kernel would; follow says what to do with a link at its end.
func (t *Tree) walk(name string, follow bool) (node, error) {
	trail, rest, links := []node{t.root}, strings.Split(name, "/"), 0
	for len(rest) > 0 {
		part := rest[0]
		rest = rest[1:]
		switch {
		case part == "" || part == ".":
			continue
		case part == ".." && len(trail) == 1:
			return node{}, errBadLink
		case part == "..":
			trail = trail[:len(trail)-1]
			continue
		}
		next, err := t.child(trail[len(trail)-1], part)
		if err != nil {
			return node{}, err
		}
		if next.mode.Type() != fs.ModeSymlink || len(rest) == 0 && !follow {
			trail = append(trail, next)
			continue
		}
		target, err := t.content(next)
		if err != nil {
			return node{}, err
		}
		if links++; links > maxLinks || path.IsAbs(string(target)) {
			return node{}, errBadLink
		}
		rest = append(strings.Split(string(target), "/"), rest...)
	}
	return trail[len(trail)-1], nil
}

func (t *Tree) child(folder node, name string) (node, error) {
	if !folder.mode.IsDir() {
		return node{}, fs.ErrNotExist
	}
	children, err := t.children(folder)
	if err != nil {
		return node{}, err
	}
	at, found := slices.BinarySearchFunc(children, node{path: path.Join(folder.path, name)}, byPath)
	if !found {
		return node{}, fs.ErrNotExist
	}
	return children[at], nil
}

func byPath(a, b node) int { return strings.Compare(a.path, b.path) }

func (t *Tree) children(folder node) ([]node, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if children, ok := t.folders[folder.path]; ok {
		return children, nil
	}
	children, err := t.source.children(folder)
	if err != nil {
		return nil, t.failed(folder, err)
	}
	slices.SortFunc(children, byPath)
	t.folders[folder.path] = children
	return children, nil
}

func (t *Tree) content(file node) ([]byte, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	data, err := t.source.content(file)
	if err != nil {
		return nil, t.failed(file, err)
	}
	return data, nil
}

func (t *Tree) failed(at node, err error) error {
	err = fmt.Errorf("read %s: %w", at.path, err)
	t.err = cmp.Or(t.err, err)
	return err
}
