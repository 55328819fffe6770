package gitops

import (
	"context"
	"io/fs"
	"path"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

const folderMode = fs.ModeDir | 0o755

// Tree returns the files of a commit. Folders and files are read on demand, under ctx.
func (r *Repo) Tree(ctx context.Context, commit string) (*Tree, error) {
	objects := r.newStore(ctx)
	root, err := objects.rootOf(commit)
	if err != nil {
		return nil, err
	}
	return r.newTree(ctx, snapshot{objects, root}, root.Hash), nil
}

func (r *Repo) newTree(ctx context.Context, from source, root plumbing.Hash) *Tree {
	tree := &Tree{source: from, root: node{".", folderMode, root}, folders: map[string][]node{}}
	if promisor := r.promisor(); promisor != "" {
		tree.prefetch = func(blobs []plumbing.Hash) { r.fetchBlobs(ctx, promisor, blobs) }
	}
	return tree
}

// snapshot is the source of a commit's Tree.
type snapshot struct {
	objects *store
	root    *object.Tree
}

func (s snapshot) children(folder node) ([]node, error) {
	if folder.hash.IsZero() {
		return nil, nil
	}
	tree, err := object.GetTree(s.objects, folder.hash)
	if err != nil {
		return nil, err
	}
	children := make([]node, 0, len(tree.Entries))
	for _, entry := range tree.Entries {
		if safeName(entry.Name) {
			children = append(children, storedNode(path.Join(folder.path, entry.Name), entry.Mode, entry.Hash))
		}
	}
	return children, nil
}

func (s snapshot) content(file node) ([]byte, error) {
	return s.objects.blob(file.hash)
}

func (s snapshot) paths() ([]string, error) {
	listing, err := s.objects.repo.git(s.objects.ctx, "ls-tree", "-r", "-z", "--full-tree", s.root.Hash.String())
	if err != nil {
		return nil, err
	}
	entries := records(listing) // MODE TYPE HASH <tab> PATH
	paths := make([]string, 0, len(entries))
	for _, entry := range entries {
		if _, name, _ := strings.Cut(entry, "\t"); !strings.HasPrefix(entry, "160000") {
			paths = append(paths, name)
		}
	}
	return paths, nil
}

func storedNode(name string, mode filemode.FileMode, hash plumbing.Hash) node {
	if mode == filemode.Submodule {
		hash = plumbing.ZeroHash
	}
	return node{name, modeOf(mode), hash}
}

func modeOf(mode filemode.FileMode) fs.FileMode {
	switch mode {
	case filemode.Empty:
		return 0
	case filemode.Dir, filemode.Submodule:
		return folderMode
	case filemode.Symlink:
		return fs.ModeSymlink | 0o777
	case filemode.Executable:
		return 0o755
	}
	return 0o644
}
