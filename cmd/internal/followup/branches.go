package followup

import (
	"context"
	"errors"
	"slices"

	"harness/cmd/internal/proposals"
	"harness/cmd/internal/publish"
	"harness/gitops"
	"harness/gitops/github"
)

// deleteBranches deletes the branches of closed pull requests, there and here, if they are as harness wrote them.
// A departed author may be a stranger, whose marker could name any branch of the team's.
func (r *run) deleteBranches(ctx context.Context) error {
	local, err := r.ws.Git.Branches(ctx, "")
	if err != nil {
		return err
	}
	open := slices.DeleteFunc(slices.Clone(r.proposals), func(p proposals.Proposal) bool { return p.State != github.Open })
	finished := map[github.Name][]proposals.Proposal{}
	for _, p := range r.proposals {
		inUse := slices.ContainsFunc(open, func(other proposals.Proposal) bool { return other.Head.Branch == p.Head.Branch })
		if inUse || p.Departed || p.Head.Branch == r.base.Branch || p.Head.Commit != p.Marker.Head {
			continue
		}
		if isHere := p.Head.Repo.Is(r.hub.Repo.Name); isHere && r.hub.Repo.CanPush || !isHere && p.Own && p.Head.Repo != (github.Name{}) {
			finished[p.Head.Repo] = append(finished[p.Head.Repo], p)
		}
		// The copy follows a rebuild only in the clone that made it, so it may be one head behind.
		for _, head := range []string{p.Marker.Head, p.Marker.Previous} {
			if !r.DryRun && slices.Contains(local, gitops.Branch{Name: p.Head.Branch, Commit: head}) {
				_ = r.ws.Git.DeleteBranch(ctx, p.Head.Branch, head) // a stray local branch harms nobody
			}
		}
	}
	for repo, pulls := range finished {
		err = errors.Join(err, r.deleteFrom(ctx, repo, pulls))
	}
	return err
}

func (r *run) deleteFrom(ctx context.Context, repo github.Name, pulls []proposals.Proposal) error {
	remote, err := publish.Remote(ctx, r.ws, r.hub, repo)
	if errors.Is(err, github.ErrNotFound) { // a fork that has been deleted
		return nil
	} else if err != nil {
		return err
	}
	heads, err := r.ws.Git.RemoteBranches(ctx, remote)
	for _, p := range pulls {
		if head, exists := heads[p.Head.Branch]; exists && head == p.Marker.Head {
			err = errors.Join(err, r.settle(p.Pull, r.do(p.Pull, Delete, "its branch "+p.Head.Branch+" is finished", func() error {
				return r.ws.Git.DeleteRemoteBranch(ctx, remote, p.Head.Branch, head)
			})))
		}
	}
	return err
}
