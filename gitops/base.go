package gitops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
)

// ErrEmpty means that there is no commit to build on.
var ErrEmpty = errors.New("the repository has no commits yet; make a first commit")

// Base is the head of the default branch, on which every proposal is built.
type Base struct {
	// Remote is the base remote's name. It is empty when the commit is a local
	// one, which may hold unpushed work and must not be published.
	Remote string
	// Branch is empty only for a detached HEAD in a repository with no default branch.
	Branch string
	Commit string
}

// basePrefix is followed by the name of the remote's default branch at the last fetch.
func basePrefix(remote Remote) string { return "refs/harness/base/" + remote.Name + "/" }

// FetchBase asks the base remote for its default branch and downloads it into
// refs/harness/. With no remote it is KnownBase.
func (r *Repo) FetchBase(ctx context.Context) (Base, error) {
	remote, ok := r.BaseRemote()
	if !ok {
		return r.KnownBase(ctx)
	}
	base, err := r.remoteBase(ctx, remote)
	if err != nil {
		return Base{}, err
	}
	local := basePrefix(remote) + base.Branch

	earlier, err := r.refs(ctx, basePrefix(remote))
	if err != nil {
		return Base{}, err
	}
	for _, ref := range earlier {
		if ref.name != local { // The default branch was another one then.
			if _, err := r.git(ctx, "update-ref", "-d", ref.name); err != nil {
				return Base{}, err
			}
		}
	}
	if earlier.named(local).commit != base.Commit {
		base.Commit, err = r.fetch(ctx, remote, "refs/heads/"+base.Branch, local)
	}
	return base, err
}

func (r *Repo) remoteBase(ctx context.Context, remote Remote) (Base, error) {
	listing, err := r.git(ctx, "ls-remote", "--symref", "--", remote.target, "HEAD")
	if err != nil {
		return Base{}, explain(err, "")
	}
	// ref: refs/heads/BRANCH HEAD COMMIT HEAD
	if head := strings.Fields(listing); len(head) >= 5 && head[0] == "ref:" && head[2] == "HEAD" {
		return Base{remote.Name, strings.TrimPrefix(head[1], "refs/heads/"), head[3]}, nil
	}
	// A plain bare repository's HEAD may name a branch that was never pushed.
	for _, branch := range r.usualBranches() {
		if commit, err := r.RemoteBranch(ctx, remote, branch); err != nil || commit != "" {
			return Base{remote.Name, branch, commit}, err
		}
	}
	return Base{}, fmt.Errorf("the remote %s has no default branch yet; push one first", remote.Name)
}

// usualBranches are the likely names of a default branch that nothing points to.
func (r *Repo) usualBranches() []string {
	return []string{cmp.Or(r.Config("init.defaultbranch"), "main"), "main", "master", "trunk"}
}

// KnownBase is the base as far as the clone knows it, with no network: the
// newer of the remote-tracking branch and the last FetchBase. When it knows
// neither, it is the local default branch, else HEAD.
func (r *Repo) KnownBase(ctx context.Context) (Base, error) {
	if remote, ok := r.BaseRemote(); ok {
		if base, err := r.trackedBase(ctx, remote); err != nil || base.Commit != "" {
			return base, err
		}
	}
	for _, branch := range append(r.usualBranches(), "") {
		revision := "refs/heads/" + branch
		if branch == "" {
			branch, revision = r.Branch(), "HEAD"
		}
		if commit, err := r.Resolve(ctx, revision); !errors.Is(err, ErrUnknownRevision) {
			return Base{Branch: branch, Commit: commit}, err
		}
	}
	return Base{}, ErrEmpty
}

// trackedBase returns no commit when the clone does not know the remote's default branch.
func (r *Repo) trackedBase(ctx context.Context, remote Remote) (Base, error) {
	tracking := "refs/remotes/" + remote.Name + "/"
	refs, err := r.refs(ctx, basePrefix(remote), tracking+"HEAD")
	if err != nil {
		return Base{}, err
	}
	base := Base{Remote: remote.Name}
	head := refs.named(tracking + "HEAD")
	if len(refs) > 0 && refs[0] != head {
		base.Branch = strings.TrimPrefix(refs[0].name, basePrefix(remote))
		if head.target != tracking+base.Branch {
			tracked, err := r.refs(ctx, tracking+base.Branch)
			if err != nil {
				return Base{}, err
			}
			head = tracked.named(tracking + base.Branch)
		}
		base.Commit, err = r.newer(ctx, refs[0], head)
		return base, err
	}
	if branch, ok := strings.CutPrefix(head.target, tracking); ok {
		base.Branch, base.Commit = branch, head.commit
		return base, nil
	}
	for _, base.Branch = range r.usualBranches() {
		if base.Commit, err = r.Resolve(ctx, tracking+base.Branch); !errors.Is(err, ErrUnknownRevision) {
			return base, err
		}
	}
	return Base{}, nil
}

// newer goes by ancestry, and by date after a forced push or across a shallow boundary.
func (r *Repo) newer(ctx context.Context, fetched, tracked ref) (string, error) {
	if tracked.commit == "" || tracked.commit == fetched.commit {
		return fetched.commit, nil
	}
	common, err := r.MergeBase(ctx, fetched.commit, tracked.commit)
	if common == fetched.commit || common != tracked.commit && tracked.time > fetched.time {
		return tracked.commit, err
	}
	return fetched.commit, err
}

// Deepen fetches the base's whole history if a shallow clone cannot tell where a commit branches off it. That costs
// little: fetching such a commit has brought the history below it already.
func (r *Repo) Deepen(ctx context.Context, base Base, commit string) error {
	if fork, err := r.MergeBase(ctx, base.Commit, commit); fork != "" || err != nil {
		return err
	}
	if shallow, err := r.git(ctx, "rev-parse", "--is-shallow-repository"); shallow != "true" || err != nil {
		return err
	}
	remote, _ := r.BaseRemote()
	if _, err := r.git(ctx, fetchArgs("--unshallow", "--", remote.target, "refs/heads/"+base.Branch)...); err != nil {
		return explain(err, "")
	}
	return nil
}
