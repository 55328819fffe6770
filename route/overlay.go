package route

import (
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"
)

// With returns the repository as it would be after the edits.
func (r Repo) With(edits ...Edit) Repo {
	edited := overlay{base: r.Tree, files: fstest.MapFS{}}
	if earlier, ok := r.Tree.(overlay); ok {
		edited = overlay{base: earlier.base, files: maps.Clone(earlier.files)}
	}
	for _, edit := range edits {
		edited.files[edit.Path] = &fstest.MapFile{Data: edit.After, Mode: 0o644}
	}
	r.Tree = edited
	return r
}

// overlay lays edited files over a tree. Edits add no symlinks, so the base alone resolves a name.
type overlay struct {
	base  Tree
	files fstest.MapFS
}

func (o overlay) Open(name string) (fs.File, error) {
	target, ok := resolve(o.base, name)
	info, err := o.files.Stat(target)
	if !ok || err != nil || !fs.ValidPath(name) {
		return o.base.Open(name)
	}
	if !info.IsDir() {
		return o.files.Open(target)
	}
	entries, _ := o.files.ReadDir(target)
	older, _ := fs.ReadDir(o.base, target) // the edits may have made the folder
	entries = append(entries, older...)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	entries = slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() })
	dir, err := o.files.Open(target)
	return &mergedDir{File: dir, entries: entries}, err
}

func (o overlay) Lstat(name string) (fs.FileInfo, error) {
	if dir, ok := resolve(o.base, path.Dir(name)); ok && fs.ValidPath(name) {
		if info, err := o.files.Stat(path.Join(dir, path.Base(name))); err == nil {
			return info, nil
		}
	}
	return o.base.Lstat(name)
}

func (o overlay) ReadLink(name string) (string, error) { return o.base.ReadLink(name) }

func (o overlay) Paths() []string {
	paths := slices.Clone(o.base.Paths())
	for name := range o.files {
		if at, found := slices.BinarySearch(paths, name); !found {
			paths = slices.Insert(paths, at, name)
		}
	}
	return paths
}

type mergedDir struct {
	fs.File
	entries []fs.DirEntry
}

func (d *mergedDir) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(d.entries) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(d.entries) {
		n = len(d.entries)
	}
	batch := d.entries[:n]
	d.entries = d.entries[n:]
	return batch, nil
}
