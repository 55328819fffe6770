package publish

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"harness/cmd/internal/state"
	"harness/cmd/internal/workspace"
	"harness/gitops"
	"harness/retro/provenance"
)

// Draft is a local branch that has no pull request yet.
type Draft struct {
	Branch string `json:"branch"`
	// Owner is the session whose retro wrote it; empty for a retro of several.
	Owner  string            `json:"owner,omitempty"`
	Marker provenance.Marker `json:"marker"`
	// Heads are the commits that harness has put on the branch, any of which it may have pushed.
	Heads []string `json:"heads"`
	// Content identifies the base, messages and diff, so that the same plan is not committed twice.
	Content string `json:"content"`
	// TakenOver is true if a person has committed to the branch.
	TakenOver bool `json:"-"`

	// at is where the branch is now.
	at string
}

const draftsFile = "drafts.json"

// Drafts lists the branches that wait for a pull request. One that the person has deleted is forgotten.
func Drafts(ctx context.Context, ws *workspace.Workspace) ([]Draft, error) {
	drafts, err := state.Load[[]Draft](ws.State, draftsFile)
	if state.IsDamaged(err) {
		return nil, fmt.Errorf("%w\nDelete that file; it only lists the local branches that have no pull request yet", err)
	} else if err != nil {
		return nil, err
	}
	for i := range drafts {
		draft := &drafts[i]
		if draft.at, err = branchHead(ctx, ws, draft.Branch); err != nil {
			return nil, err
		}
		draft.TakenOver = draft.at != "" && !slices.Contains(draft.Heads, draft.at)
	}
	return slices.DeleteFunc(drafts, func(d Draft) bool { return d.at == "" }), nil
}

// Write puts the proposal on the draft's branch, or on a new one if it has none yet.
func (p *Proposal) Write(ctx context.Context, ws *workspace.Workspace, draft Draft) (_ Draft, err error) {
	if draft.Branch == "" {
		if draft.Branch, err = p.freeBranch(ctx, ws); err != nil {
			return draft, err
		}
	}
	if content := p.content(); content == draft.Content {
		p.Marker.Head = draft.Marker.Head
	} else {
		if err := p.Commit(ctx, ws); err != nil {
			return draft, err
		}
		draft.Content, draft.Heads = content, append(draft.Heads, p.Marker.Head)
	}
	draft.Marker = p.Marker
	// The record comes first, so that no crash leaves a branch that harness cannot tell from a person's.
	if err := saveDraft(ws, draft.Branch, draft); err != nil {
		return draft, err
	}
	if draft.at != p.Marker.Head {
		if err := ws.Git.SetBranch(ctx, draft.Branch, p.Marker.Head, draft.at); errors.Is(err, gitops.ErrRefClash) {
			return draft, fmt.Errorf("write the branch %s: %w; rename that branch, or set another `branch` in .harness/config.yaml", draft.Branch, gitops.ErrRefClash)
		} else if err != nil {
			return draft, fmt.Errorf("write the branch %s: %w", draft.Branch, err)
		}
		draft.at = p.Marker.Head
	}
	return draft, nil
}

// Forget drops the record of a draft whose pull request is open. The branch stays.
func (d Draft) Forget(ws *workspace.Workspace) error { return saveDraft(ws, d.Branch) }

// Discard deletes a draft that cannot be published, with its branch.
func (d Draft) Discard(ctx context.Context, ws *workspace.Workspace) error {
	return errors.Join(ws.Git.DeleteBranch(ctx, d.Branch, d.at), d.Forget(ws))
}

func saveDraft(ws *workspace.Workspace, branch string, replacement ...Draft) error {
	drafts, err := state.Load[[]Draft](ws.State, draftsFile)
	if err != nil {
		return err
	}
	drafts = slices.DeleteFunc(drafts, func(d Draft) bool { return d.Branch == branch })
	return state.Save(ws.State, draftsFile, append(drafts, replacement...))
}

func (p *Proposal) content() string {
	hash := sha256.New()
	fmt.Fprint(hash, p.Plan.Base.Commit, p.Plan.Diff())
	for _, entry := range p.Marker.Entries {
		fmt.Fprint(hash, p.style.Message(entry))
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func (p *Proposal) freeBranch(ctx context.Context, ws *workspace.Workspace) (string, error) {
	name := provenance.BranchName(p.Plan.Base.Team.Branch, p.Marker.Entries, time.Now())
	if err := gitops.CheckBranchName(name); err != nil {
		return "", fmt.Errorf("%w; correct `branch` in .harness/config.yaml", err)
	}
	for attempt := 1; ; attempt++ {
		if at, err := branchHead(ctx, ws, numbered(name, attempt)); err != nil || at == "" {
			return numbered(name, attempt), err
		}
	}
}

func numbered(branch string, attempt int) string {
	if attempt == 1 {
		return branch
	}
	return branch + "-" + strconv.Itoa(attempt)
}

// branchHead returns the commit of a local branch, or nothing if there is no such branch.
func branchHead(ctx context.Context, ws *workspace.Workspace, name string) (string, error) {
	branches, err := ws.Git.Branches(ctx, name)
	if at := slices.IndexFunc(branches, func(b gitops.Branch) bool { return b.Name == name }); at >= 0 {
		return branches[at].Commit, err
	}
	return "", err
}
