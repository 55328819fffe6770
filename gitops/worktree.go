package gitops

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// WorkTree returns the files that `git add --all` would record: the tracked
// ones and those that are new and not ignored. Files that a sparse checkout
// leaves out are read from git.
func (r *Repo) WorkTree(ctx context.Context) (*Tree, error) {
	listing, err := r.git(ctx, "ls-files", "-z", "-t", "--stage", "--cached", "--deleted", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	disk, err := os.OpenRoot(r.Root) // It is closed when the tree is collected.
	if err != nil {
		return nil, fmt.Errorf("open the working tree: %w", err)
	}
	files := parseIndex(listing)
	from := checkout{snapshot{objects: r.newStore(ctx)}, disk, files, slices.Sorted(maps.Keys(files))}
	return r.newTree(ctx, from, plumbing.ZeroHash), nil
}

// Tracks reports whether the index holds the file at path.
func (r *Repo) Tracks(ctx context.Context, path string) (bool, error) {
	listing, err := r.git(ctx, "ls-files", "-z", "--", path)
	return listing != "", err
}

// Mentions reports whether any tracked file in the working tree holds the text. It reads no objects, so a partial
// clone downloads nothing.
func (r *Repo) Mentions(ctx context.Context, text string) bool {
	_, err := r.git(ctx, "grep", "--quiet", "--fixed-strings", "-I", "-e", text)
	return err == nil
}

// parseIndex reads records of the forms "? PATH" and "TAG MODE HASH STAGE <tab> PATH".
func parseIndex(listing string) map[string]node {
	files := map[string]node{}
	for _, record := range records(listing) {
		tag, rest := record[0], record[2:]
		if tag == '?' {
			if !strings.HasSuffix(rest, "/") { // a repository of its own
				files[rest] = node{path: rest}
			}
			continue
		}
		stage, name, _ := strings.Cut(rest, "\t")
		mode, _ := filemode.New(stage[:6])
		switch tag {
		case 'R':
			delete(files, name)
		case 'S':
			files[name] = storedNode(name, mode, plumbing.NewHash(stage[7:47]))
		default:
			files[name] = storedNode(name, mode, plumbing.ZeroHash)
		}
	}
	return files
}

// checkout is the source of the working tree's Tree.
type checkout struct {
	stored snapshot
	disk   *os.Root
	files  map[string]node
	sorted []string
}

func (c checkout) children(folder node) ([]node, error) {
	prefix := strings.TrimPrefix(folder.path+"/", "./")
	start, _ := slices.BinarySearch(c.sorted, prefix)
	var children []node
	for _, name := range c.sorted[start:] {
		rest, inside := strings.CutPrefix(name, prefix)
		if !inside {
			break
		}
		if sub, _, nested := strings.Cut(rest, "/"); nested {
			if len(children) == 0 || path.Base(children[len(children)-1].path) != sub {
				children = append(children, node{path: prefix + sub, mode: folderMode})
			}
			continue
		}
		file, err := c.onDisk(c.files[name])
		if err != nil {
			return nil, err
		}
		children = append(children, file)
	}
	return children, nil
}

// onDisk prefers the file on disk to git's copy, which only a skipped file has.
func (c checkout) onDisk(file node) (node, error) {
	info, err := c.disk.Lstat(file.path)
	if errors.Is(err, fs.ErrNotExist) {
		return file, nil
	}
	if err != nil {
		return node{}, err
	}
	return node{path: file.path, mode: info.Mode()}, nil
}

func (c checkout) content(file node) ([]byte, error) {
	switch {
	case !file.hash.IsZero():
		return c.stored.content(file)
	case file.mode.Type() == fs.ModeSymlink:
		target, err := c.disk.Readlink(file.path)
		return []byte(filepath.ToSlash(target)), err
	}
	return c.disk.ReadFile(file.path)
}

func (c checkout) paths() ([]string, error) {
	isSubmodule := func(name string) bool { return c.files[name].mode.IsDir() }
	return slices.DeleteFunc(slices.Clone(c.sorted), isSubmodule), nil
}
