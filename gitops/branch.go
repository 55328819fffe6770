package gitops

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// Branch is a local branch.
type Branch struct {
	Name, Commit string
	// WorkTree is the folder in which the branch is checked out, if any.
	WorkTree string
}

// CheckBranchName refuses a name that git would.
func CheckBranchName(name string) error {
	if name == "HEAD" || plumbing.NewBranchReferenceName(name).Validate() != nil {
		return fmt.Errorf("%q is not a valid branch name", name)
	}
	return nil
}

// Branches lists the local branches whose names start with prefix, sorted.
func (r *Repo) Branches(ctx context.Context, prefix string) ([]Branch, error) {
	refs, err := r.refs(ctx, "refs/heads/"+prefix+"*", "refs/heads/"+prefix+"*/**")
	branches := make([]Branch, len(refs))
	for i, ref := range refs {
		branches[i] = Branch{strings.TrimPrefix(ref.name, "refs/heads/"), ref.commit, ref.workTree}
	}
	return branches, err
}

// SetBranch points a local branch at commit, provided that it is at old, or absent when old is "".
func (r *Repo) SetBranch(ctx context.Context, name, commit, old string) error {
	return r.moveBranch(ctx, name, old, "--", "refs/heads/"+name, commit, old)
}

// DeleteBranch deletes a local branch, provided that it is at old.
func (r *Repo) DeleteBranch(ctx context.Context, name, old string) error {
	if old == "" { // git would take this for "whatever it holds".
		return fmt.Errorf("delete %s: %w", name, ErrStale)
	}
	return r.moveBranch(ctx, name, old, "-d", "--", "refs/heads/"+name, old)
}

func (r *Repo) moveBranch(ctx context.Context, name, old string, args ...string) error {
	if err := CheckBranchName(name); err != nil {
		return err
	}
	if old != "" {
		refs, err := r.refs(ctx, "refs/heads/"+name)
		if err != nil {
			return err
		}
		// Moving it would show there as a staged change that nobody made.
		if branch := refs.named("refs/heads/" + name); branch.workTree != "" {
			return fmt.Errorf("%s: %w in %s; switch to another branch there", name, ErrCheckedOut, branch.workTree)
		}
	}
	_, err := r.git(ctx, append([]string{"update-ref", "--no-deref", "-m", "harness"}, args...)...)
	return explain(err, "")
}

type ref struct {
	name, commit, target, workTree string
	time                           int64
}

type refList []ref

func (l refList) named(name string) ref {
	for _, ref := range l {
		if ref.name == name {
			return ref
		}
	}
	return ref{}
}

func (r *Repo) refs(ctx context.Context, patterns ...string) (refList, error) {
	const format = "--format=%(refname)%00%(objectname)%00%(symref)%00%(worktreepath)%00%(committerdate:unix)%00"
	listing, err := r.git(ctx, append([]string{"for-each-ref", format, "--"}, patterns...)...)
	if err != nil {
		return nil, err
	}
	var refs refList
	for fields := records(listing); len(fields) >= 5; fields = fields[5:] {
		time, _ := strconv.ParseInt(fields[4], 10, 64)
		refs = append(refs, ref{strings.TrimPrefix(fields[0], "\n"), fields[1], fields[2], fields[3], time})
	}
	return refs, nil
}
