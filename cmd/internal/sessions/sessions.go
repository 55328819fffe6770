// Package sessions finds a repository's sessions, and chooses the one that a command is to work on.
package sessions

import (
	"os"
	"path/filepath"
	"slices"

	"harness/cmd/internal/state"
	"harness/gitops"
	"harness/retro/host/registry"
	"harness/retro/ledger"
	"harness/retro/session"
)

// Of returns the sessions run in any worktree or subfolder of a repository, the newest first. If one agent's store
// cannot be read, the others' sessions come with the error.
func Of(repo gitops.Location) ([]session.Ref, error) {
	clones := clones{}
	return registry.Discover(func(dir string) bool { return clones.of(dir) == repo.CommonDir })
}

// Root returns the top of the working tree that a session ran in, or nothing. A folder that is gone may have been a
// worktree, whose paths are not relative to the clone around it.
func Root(ref session.Ref) string {
	if _, err := os.Stat(ref.Dir); err != nil {
		return ""
	}
	location, _ := gitops.Locate(ref.Dir) // a session may run outside any repository
	return location.Root
}

// clones remembers the git common directory of each working directory, since most sessions share a few.
type clones map[string]string

func (c clones) of(dir string) string {
	commonDir, known := c[dir]
	if known || !filepath.IsAbs(dir) {
		return commonDir
	}
	if _, err := os.Stat(dir); err != nil && filepath.Dir(dir) != dir {
		commonDir = c.of(filepath.Dir(dir)) // a subfolder, or a worktree inside the clone, may be gone by now
	} else if location, err := gitops.Locate(dir); err == nil {
		commonDir = location.CommonDir
	}
	c[dir] = commonDir
	return commonDir
}

// Entry is a session and whether it may hold something that no retro has seen.
type Entry struct {
	session.Ref
	Awaits bool `json:"awaits_retro"`
}

// Entries looks each session up in the ledger of the repository that it ran in. One that ran in none awaits nothing.
func Entries(refs []session.Ref) ([]Entry, error) {
	clones, ledgers := clones{}, map[string]ledger.Done{}
	entries := make([]Entry, len(refs))
	for n, ref := range refs {
		commonDir := clones.of(ref.Dir)
		done, read := ledgers[commonDir]
		if !read && commonDir != "" {
			var err error
			if done, err = state.In(commonDir).Ledger().Done(); err != nil {
				return nil, err
			}
			ledgers[commonDir] = done
		}
		entries[n] = Entry{Ref: ref, Awaits: commonDir != "" && done.Awaits(ref)}
	}
	return entries, nil
}

// Awaiting returns those of a repository's sessions that await a retro, as Of does.
func Awaiting(repo gitops.Location) ([]session.Ref, error) {
	done, err := state.In(repo.CommonDir).Ledger().Done()
	if err != nil {
		return nil, err
	}
	refs, err := Of(repo)
	return slices.DeleteFunc(refs, func(ref session.Ref) bool { return !done.Awaits(ref) }), err
}
