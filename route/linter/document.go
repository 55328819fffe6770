package linter

import (
	"io/fs"
	"regexp"
	"slices"

	"harness/route/edit"
)

// document is a configuration file under edit. After its first error, further edits do nothing.
type document struct {
	name   string
	format edit.Format
	src    []byte
	err    error
}

func read(tree fs.FS, name string) *document {
	src, err := fs.ReadFile(tree, name)
	return &document{name: name, format: edit.FormatOf(name), src: src, err: err}
}

func (d *document) decode(into any) error {
	if d.err != nil {
		return d.err
	}
	return d.format.Decode(d.src, into)
}

func (d *document) set(at edit.Path, value any) {
	if d.err == nil {
		d.src, d.err = d.format.Set(d.src, at, value)
	}
}

func (d *document) append(at edit.Path, item any) {
	if d.err == nil {
		d.src, d.err = d.format.Append(d.src, at, item)
	}
}

func (d *document) insert(at edit.Path, index int, item any) {
	if d.err == nil {
		d.src, d.err = d.format.Insert(d.src, at, index, item)
	}
}

// enlist adds a name to a list that holds the given ones, and keeps a sorted list sorted.
func (d *document) enlist(at edit.Path, names []string, name, comment string) {
	index := len(names)
	if slices.IsSorted(names) {
		index, _ = slices.BinarySearch(names, name)
	}
	d.insert(at, index, edit.Commented{Comment: comment, Value: name})
}

// delist takes a name out of a list that holds the given ones, and reports whether it was there.
func (d *document) delist(at edit.Path, names []string, name string) bool {
	index := slices.Index(names, name)
	if index >= 0 && d.err == nil {
		d.src, d.err = d.format.Remove(d.src, at, index)
	}
	return index >= 0
}

// fields builds a mapping from keys and values in turn. An empty list is left out.
func fields(pairs ...any) edit.Map {
	var mapping edit.Map
	for pair := range slices.Chunk(pairs, 2) {
		if list, ok := pair[1].([]string); !ok || len(list) > 0 {
			mapping = append(mapping, edit.Pair{Key: pair[0].(string), Value: pair[1]})
		}
	}
	return mapping
}

func matches(pattern, text string) bool { return regexp.MustCompile(pattern).MatchString(text) }
