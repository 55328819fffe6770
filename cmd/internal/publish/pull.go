package publish

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"harness/cmd/internal/proposals"
	"harness/cmd/internal/workspace"
	"harness/gitops"
	"harness/gitops/github"
	"harness/retro/provenance"
)

// maxNames bounds the search for a branch name that the remote has free.
const maxNames = 10

// Open pushes a draft and opens its pull request.
func (p *Proposal) Open(ctx context.Context, ws *workspace.Workspace, hub *workspace.Hub, draft Draft) (github.Pull, error) {
	if p.Plan.Base.Remote == "" {
		return github.Pull{}, errors.New("the remote's default branch is unknown, so the branch could hold unpushed work; run `git fetch` and try again")
	}
	target, err := pushTarget(ctx, ws, hub)
	if err != nil {
		return github.Pull{}, err
	}
	remote, err := Remote(ctx, ws, hub, target)
	if err != nil {
		return github.Pull{}, err
	}
	branch, err := p.push(ctx, ws, remote, draft)
	if err != nil {
		return github.Pull{}, err
	}
	body, err := p.Body()
	if err != nil {
		return github.Pull{}, err
	}
	pull, err := hub.CreatePull(ctx, hub.Repo.Name, github.NewPull{
		Title: p.Title(), Body: body, Base: p.Plan.Base.Branch, Head: github.Head{Repo: target, Branch: branch},
	})
	if err != nil {
		return pull, err
	}
	if _, err := provenance.ParseMarker(pull.Body); errors.Is(err, provenance.ErrNoMarker) {
		// The person opened it from the branch themselves; their words stay.
		if _, err := hub.UpdatePull(ctx, hub.Repo.Name, pull.Number, github.PullEdit{Body: pull.Body + "\n\n" + body}); err != nil {
			return pull, err
		}
	}
	Label(ctx, ws, hub, pull, p.Plan.Base.Team.Labels)
	return pull, nil
}

// push returns the remote branch that holds the draft. A branch with other work on it is never overwritten.
func (p *Proposal) push(ctx context.Context, ws *workspace.Workspace, remote gitops.Remote, draft Draft) (string, error) {
	for attempt := 1; attempt <= maxNames; attempt++ {
		branch := numbered(draft.Branch, attempt)
		err := ws.Git.Push(ctx, remote, branch, p.Marker.Head, "")
		if errors.Is(err, gitops.ErrRefClash) {
			return "", fmt.Errorf("push %s: %w; set another `branch` in .harness/config.yaml", branch, err)
		} else if !errors.Is(err, gitops.ErrStale) {
			return branch, err
		}
		there, err := ws.Git.Fetch(ctx, remote, "refs/heads/"+branch)
		if err != nil {
			return "", err
		}
		if slices.Contains(draft.Heads, there) {
			return branch, ws.Git.Push(ctx, remote, branch, p.Marker.Head, there)
		}
		// If another clone has pushed the very same change, sharing its branch means sharing its pull request.
		if changes, err := ws.Git.Changes(ctx, there, p.Marker.Head); err != nil || len(changes) == 0 {
			p.Marker.Head = there
			return branch, err
		}
	}
	return "", fmt.Errorf("the remote has %d branches named like %s; delete the finished ones", maxNames, draft.Branch)
}

// Extend adds the proposal, which was planned on the head of an open pull request, to that pull request.
func (p *Proposal) Extend(ctx context.Context, ws *workspace.Workspace, hub *workspace.Hub, open proposals.Proposal) error {
	entries := slices.Concat(open.Marker.Entries, p.Marker.Entries)
	p.Marker = open.Marker
	p.Marker.Entries = entries
	return p.Update(ctx, ws, hub, open)
}

// Update moves an open pull request, which no person has pushed to, to the proposal.
func (p *Proposal) Update(ctx context.Context, ws *workspace.Workspace, hub *workspace.Hub, open proposals.Proposal) error {
	if err := p.Commit(ctx, ws); err != nil {
		return err
	}
	p.Marker.Previous = open.Head.Commit
	if err := p.describe(ctx, hub, open.Number); err != nil {
		return err
	}
	err := Finish(ctx, ws, hub, open.Head, p.Marker.Head)
	if errors.Is(err, gitops.ErrWorkflowScope) || errors.Is(err, gitops.ErrStale) {
		// This push will never succeed, so the text goes back to what the branch holds.
		if twin := p.twin(ctx, ws, open.Pull); twin != "" {
			p.Marker.Head = twin
		} else {
			p.Marker = open.Marker
		}
		return errors.Join(err, p.describe(ctx, hub, open.Number))
	}
	return err
}

// twin returns the branch's head if another clone has just pushed the very same change there.
func (p *Proposal) twin(ctx context.Context, ws *workspace.Workspace, pull github.Pull) string {
	remote, _ := ws.Git.BaseRemote()
	there, err := ws.Git.Fetch(ctx, remote, pull.Ref())
	if err != nil {
		return ""
	}
	if changes, err := ws.Git.Changes(ctx, there, p.Marker.Head); err != nil || len(changes) > 0 {
		return ""
	}
	return there
}

// Finish pushes the commit that a pull request's marker announces.
func Finish(ctx context.Context, ws *workspace.Workspace, hub *workspace.Hub, head github.Head, commit string) error {
	remote, err := Remote(ctx, ws, hub, head.Repo)
	if err != nil {
		return err
	}
	if err := ws.Git.Push(ctx, remote, head.Branch, commit, head.Commit); err != nil {
		return err
	}
	// The local copy follows only if it exists, is unchanged and is not checked out.
	_ = ws.Git.SetBranch(ctx, head.Branch, commit, head.Commit)
	return nil
}

func (p *Proposal) describe(ctx context.Context, hub *workspace.Hub, number int) error {
	body, err := p.Body()
	if err == nil {
		_, err = hub.UpdatePull(ctx, hub.Repo.Name, number, github.PullEdit{Title: p.Title(), Body: body})
	}
	return err
}

// Label adds the labels that a pull request lacks. Failure is only reported, since contributors may not label.
func Label(ctx context.Context, ws *workspace.Workspace, hub *workspace.Hub, pull github.Pull, labels []string) {
	missing := slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return slices.Contains(pull.Labels, label) })
	if len(missing) == 0 {
		return
	}
	if err := hub.AddLabels(ctx, hub.Repo.Name, pull.Number, missing...); err != nil {
		ws.Console.Progressf("The pull request has no labels: %v", err)
	}
}
