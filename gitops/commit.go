package gitops

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// ErrNoChange means that the files are in the parent commit already.
var ErrNoChange = errors.New("the commit would change nothing")

// File is the whole new content of a file. An existing file keeps its mode.
type File struct {
	Path    string
	Content []byte
}

// Commit writes a commit on top of parent, with the user's identity and
// signature, and returns its hash. It moves no ref.
func (r *Repo) Commit(ctx context.Context, parent, message string, files []File) (string, error) {
	parent, err := r.Resolve(ctx, parent)
	if err != nil {
		return "", err
	}
	objects := r.newStore(ctx)
	before, err := objects.rootOf(parent)
	if err != nil {
		return "", err
	}
	root := before.Hash
	for _, file := range files {
		if root, err = objects.putFile(root, file); err != nil {
			return "", fmt.Errorf("cannot write %q: %w", file.Path, err)
		}
	}
	if root == before.Hash {
		return "", ErrNoChange
	}
	if err := objects.flush(); err != nil {
		return "", err
	}

	args := []string{"commit-tree", "-p", parent, root.String()}
	if r.config.enabled("commit.gpgsign") { // commit-tree ignores the setting.
		args = append(args, "-S")
	}
	commit, err := r.gitWithInput(ctx, []byte(strings.TrimRight(message, "\n")+"\n"), args...)
	if err != nil && strings.Contains(err.Error(), "identity unknown") {
		return "", errors.New("git does not know who you are; set user.name and user.email with `git config`")
	}
	return commit, err
}

func (s *store) putFile(root plumbing.Hash, file File) (plumbing.Hash, error) {
	parts := strings.Split(file.Path, "/")
	portable := !strings.ContainsFunc(file.Path, func(r rune) bool { return r == '\\' || unicode.In(r, unicode.Cc, unicode.Cf) })
	if !portable || !fs.ValidPath(file.Path) || slices.ContainsFunc(parts, func(part string) bool { return !safeName(part) }) {
		return plumbing.ZeroHash, errors.New("not a path inside the working tree")
	}
	blob := &plumbing.MemoryObject{}
	blob.SetType(plumbing.BlobObject)
	if _, err := blob.Write(file.Content); err != nil {
		return plumbing.ZeroHash, err
	}
	hash, err := s.SetEncodedObject(blob)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	return s.putEntry(root, parts, hash)
}

// putEntry returns a copy of a tree, or a new tree for the zero hash, with blob at the given path.
func (s *store) putEntry(folder plumbing.Hash, parts []string, blob plumbing.Hash) (_ plumbing.Hash, err error) {
	tree := &object.Tree{}
	if !folder.IsZero() {
		if tree, err = object.GetTree(s, folder); err != nil {
			return plumbing.ZeroHash, err
		}
	}
	entry, err := entryFor(tree, parts[0], len(parts) > 1)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	if len(parts) == 1 {
		entry.Hash = blob
	} else if entry.Hash, err = s.putEntry(entry.Hash, parts[1:], blob); err != nil {
		return plumbing.ZeroHash, err
	}
	sort.Sort(object.TreeEntrySorter(tree.Entries))
	encoded := s.NewEncodedObject()
	if err := tree.Encode(encoded); err != nil {
		return plumbing.ZeroHash, err
	}
	return s.SetEncodedObject(encoded)
}

// entryFor finds or adds the folder or regular file of that name.
func entryFor(tree *object.Tree, name string, folder bool) (*object.TreeEntry, error) {
	at := slices.IndexFunc(tree.Entries, func(e object.TreeEntry) bool { return e.Name == name })
	if at < 0 {
		for _, other := range tree.Entries {
			if strings.EqualFold(other.Name, name) {
				return nil, fmt.Errorf("%s would collide with %s on macOS and Windows", name, other.Name)
			}
		}
		added := object.TreeEntry{Name: name, Mode: filemode.Regular}
		if folder {
			added.Mode = filemode.Dir
		}
		at, tree.Entries = len(tree.Entries), append(tree.Entries, added)
	}
	switch mode := tree.Entries[at].Mode; {
	case mode == filemode.Symlink:
		return nil, fmt.Errorf("%s is a symbolic link", name)
	case mode == filemode.Submodule:
		return nil, fmt.Errorf("%s is a submodule", name)
	case folder && mode != filemode.Dir:
		return nil, fmt.Errorf("%s is a file", name)
	case !folder && mode == filemode.Dir:
		return nil, fmt.Errorf("%s is a folder", name)
	}
	return &tree.Entries[at], nil
}

// safeName rejects names that leave their folder or that some file system takes for .git.
func safeName(name string) bool {
	stem, _, _ := strings.Cut(name, ":")
	stem = strings.TrimRight(stem, ". ")
	isGit := strings.EqualFold(stem, ".git") || strings.EqualFold(stem, "git~1")
	return !isGit && name != "." && name != ".." && !strings.Contains(name, "/")
}
