// Package gitops reads and writes a git repository without touching its
// working tree, index or HEAD.
//
// go-git is the object model. Everything that depends on the user's set-up
// (object storage, identity, signing, credentials) goes through the git
// binary, which understands every clone layout.
package gitops

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// ErrNotRepository means that a folder is in no git working tree.
var ErrNotRepository = errors.New("not inside a git repository")

// Location says where a working tree keeps its parts. The paths are absolute
// and free of symbolic links.
type Location struct {
	Root      string // top of the working tree
	GitDir    string // this working tree's HEAD and index
	CommonDir string // objects, refs and configuration, shared by all worktrees
}

// Locate finds the working tree that holds dir. It starts no process.
func Locate(dir string) (Location, error) {
	start, err := resolve("", dir)
	if err != nil {
		return Location{}, fmt.Errorf("%w: %w", ErrNotRepository, err)
	}
	for root := start; ; root = filepath.Dir(root) {
		gitDir := filepath.Join(root, ".git")
		if link, ok := strings.CutPrefix(readLine(gitDir), "gitdir: "); ok {
			return locationOf(root, link)
		}
		if _, err := os.Lstat(filepath.Join(gitDir, "HEAD")); err == nil {
			return locationOf(root, gitDir)
		}
		if root == filepath.Dir(root) {
			return Location{}, fmt.Errorf("%s is %w", start, ErrNotRepository)
		}
	}
}

func locationOf(root, gitDir string) (Location, error) {
	gitDir, err := resolve(root, gitDir)
	if err != nil {
		return Location{}, fmt.Errorf("%s is %w: %w", root, ErrNotRepository, err)
	}
	commonDir, err := resolve(gitDir, readLine(filepath.Join(gitDir, "commondir")))
	if err != nil {
		return Location{}, fmt.Errorf("%s is %w: %w", root, ErrNotRepository, err)
	}
	return Location{Root: root, GitDir: gitDir, CommonDir: commonDir}, nil
}

// Branch is the branch checked out here, read from HEAD with no process. It is
// empty when HEAD is detached or kept in a reftable.
func (l Location) Branch() string {
	branch, ok := strings.CutPrefix(readLine(filepath.Join(l.GitDir, "HEAD")), "ref: refs/heads/")
	if !ok || branch == ".invalid" {
		return ""
	}
	return branch
}

// MainRoot is the top of the clone's first working tree, or of this one where the clone has none that it can find.
func (l Location) MainRoot() string {
	if filepath.Base(l.CommonDir) == ".git" {
		return filepath.Dir(l.CommonDir)
	}
	return l.Root
}

// RealPath returns the file that writing to name would change: absolute and free of symbolic links, like the paths
// of a Location. The name may be relative to base and need not exist, but a link to nothing is an error.
func RealPath(base, name string) (string, error) {
	path, err := resolve(base, name)
	if !errors.Is(err, fs.ErrNotExist) {
		return path, err
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(base, name)
	}
	if _, statErr := os.Lstat(name); statErr == nil || name == filepath.Dir(name) {
		return "", err
	}
	parent, err := RealPath("", filepath.Dir(name))
	return filepath.Join(parent, filepath.Base(name)), err
}

// resolve returns the real path of name, which may be relative to base.
func resolve(base, name string) (string, error) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(base, name)
	}
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(name)
}

// readLine returns one of git's one-line files, or "" when there is none.
func readLine(name string) string {
	data, _ := os.ReadFile(name)
	return strings.TrimRight(string(data), "\r\n")
}
