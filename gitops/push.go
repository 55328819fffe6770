package gitops

import (
	"context"
	"errors"
	"strings"
)

// Push sets one branch of a remote to commit, provided that it is at old there,
// or absent when old is "". A branch that is at commit already is a success.
func (r *Repo) Push(ctx context.Context, remote Remote, branch, commit, old string) error {
	commit, err := r.Resolve(ctx, commit)
	if err != nil {
		return err
	}
	if err = r.push(ctx, remote, branch, commit, old); errors.Is(err, ErrStale) {
		// git repeats a request whose reply was lost, and then finds its own push in the way.
		if head, _ := r.RemoteBranch(ctx, remote, branch); head == commit {
			return nil
		}
	}
	return err
}

// DeleteRemoteBranch deletes a remote's branch, provided that it is at old. An absent branch is a success.
func (r *Repo) DeleteRemoteBranch(ctx context.Context, remote Remote, branch, old string) error {
	if head, err := r.RemoteBranch(ctx, remote, branch); err != nil || head == "" {
		return err
	}
	return r.push(ctx, remote, branch, "", old)
}

func (r *Repo) push(ctx context.Context, remote Remote, branch, commit, old string) error {
	if err := CheckBranchName(branch); err != nil {
		return err
	}
	ref := "refs/heads/" + branch
	report, err := r.git(ctx, "push", "--porcelain", "--no-verify", "--no-follow-tags", "--recurse-submodules=no",
		"--force-with-lease="+ref+":"+old, "--", remote.target, commit+":"+ref)
	for line := range strings.SplitSeq(report, "\n") {
		if strings.HasPrefix(line, "!") { // ! <tab> FROM:TO <tab> REASON
			return explain(err, branch+" "+line[strings.LastIndexByte(line, '\t')+1:])
		}
	}
	return explain(err, "")
}
