package route

import (
	"io/fs"
	"path"
	"strings"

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
	// Checkout is the person's working folder, whose untracked files can change what an agent loads. It may be nil.
	Checkout fs.FS
	// Cache may be nil.
	Cache *Cache
}

// Exists reports whether name is a file or folder of the repository.
func (r Repo) Exists(name string) bool {
	_, err := fs.Stat(r.Tree, name)
	return err == nil
}

// Resolve returns the real path of name, which need not exist. It fails for a symlink that loops or leaves the
// repository.
func (r Repo) Resolve(name string) (string, bool) { return resolve(r.Tree, name) }

func resolve(tree Tree, name string) (string, bool) {
	const maxLinks = 40
	done, rest := ".", path.Clean(name)
	for links := 0; rest != ""; {
		if !fs.ValidPath(rest) || links > maxLinks {
			return "", false
		}
		var first string
		first, rest, _ = strings.Cut(rest, "/")
		next := path.Join(done, first)
		if info, err := tree.Lstat(next); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			done = next
			continue
		}
		target, err := tree.ReadLink(next)
		if err != nil || path.IsAbs(target) {
			return "", false
		}
		done, rest = ".", path.Join(done, target, rest)
		links++
	}
	return done, true
}
