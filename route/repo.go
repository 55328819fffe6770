package route

import (
	"io/fs"
	"slices"
	"testing/fstest"

	"harness/retro/host"
)

// Tree is the tracked files of a commit or a working tree. Open follows symlinks that stay inside it.
type Tree interface {
	fs.ReadLinkFS
	// Paths lists every file, sorted.
	Paths() []string
}

// Budgets are the size limits of agent files.
type Budgets struct {
	ChainBytes       int
	SkillLines       int
	DescriptionChars int
}

// Repo is what the router and the linter see of a repository.
type Repo struct {
	Tree
	// Hosts are the agents that a rule must reach; the session's own comes first.
	Hosts   []host.Profile
	Budgets Budgets
}

// With returns the repository as it would be after the edits.
func (r Repo) With(edits ...Edit) Repo {
	edited := overlay{Tree: r.Tree, files: fstest.MapFS{}}
	for _, edit := range edits {
		edited.files[edit.Path] = &fstest.MapFile{Data: edit.After, Mode: 0o644}
	}
	r.Tree = edited
	return r
}

type overlay struct {
	Tree
	files fstest.MapFS
}

func (o overlay) Open(name string) (fs.File, error) {
	if o.files[name] != nil {
		return o.files.Open(name)
	}
	return o.Tree.Open(name)
}

func (o overlay) Paths() []string {
	paths := slices.Clone(o.Tree.Paths())
	for name := range o.files {
		if at, found := slices.BinarySearch(paths, name); !found {
			paths = slices.Insert(paths, at, name)
		}
	}
	return paths
}
