package followup

import (
	"cmp"
	"context"
	"slices"

	"harness/cmd/internal/proposals"
	"harness/cmd/internal/workspace"
	"harness/gitops/github"
	"harness/lint/autonomy"
	"harness/retro"
	"harness/retro/provenance"
)

// history is what became of every proposal, and the autonomy that follows from it.
type history struct {
	ws        *workspace.Workspace
	base      workspace.Base
	proposals []proposals.Proposal
	// tracer looks at the base.
	tracer   *autonomy.Tracer
	grants   autonomy.Grants
	outcomes []autonomy.Outcome
	policy   autonomy.Policy
	offline  bool
}

func fetchHistory(ctx context.Context, ws *workspace.Workspace, hub *workspace.Hub) (h history, err error) {
	// The base is fetched second: a merge in between must not look like a lesson that is gone.
	if h.proposals, err = proposals.RefreshAll(ctx, ws, hub); err != nil {
		return h, err
	}
	if h.base, err = ws.FetchBase(ctx); err != nil {
		return h, err
	}
	err = h.weigh(ctx, ws)
	return h, err
}

func knownHistory(ctx context.Context, ws *workspace.Workspace) (h history, err error) {
	h.proposals, h.offline = proposals.CachedAll(ws), true
	if h.base, err = ws.KnownBase(ctx); err != nil {
		return h, err
	}
	err = h.weigh(ctx, ws)
	return h, err
}

func (h *history) weigh(ctx context.Context, ws *workspace.Workspace) (err error) {
	h.ws, h.tracer = ws, autonomy.NewTracer(ws.Files(h.base))
	if h.grants, err = autonomy.Load(h.base.Tree); err != nil {
		return err
	}
	for _, proposal := range h.proposals {
		if proposal.Writer {
			if err := h.addOutcomes(ctx, proposal); err != nil {
				return err
			}
		}
	}
	team := h.base.Team.Autonomy
	h.policy = autonomy.Policy{Settle: team.Settle, HoldLabels: team.HoldLabels, AllowNoChecks: team.AllowNoChecks}
	for _, category := range retro.Targets() {
		if standing := autonomy.StandingOf(category, h.outcomes, h.grants, h.bar()); category.IsProse() || standing.Decided > 0 {
			h.policy.Standings = append(h.policy.Standings, standing)
		}
	}
	// A file that could not be read would look like a revert.
	return h.base.Tree.Err()
}

func (h *history) bar() autonomy.Bar {
	return autonomy.Bar{MinDecided: h.base.Team.Autonomy.MinDecided, MinAccepted: h.base.Team.Autonomy.MinAccepted}
}

func (h *history) addOutcomes(ctx context.Context, p proposals.Proposal) error {
	for _, entry := range p.Marker.Dropped {
		h.add(p, entry, autonomy.Declined)
	}
	for _, entry := range p.Marker.Entries {
		switch {
		case p.State == github.Open:
		case p.Merged.IsZero():
			h.add(p, entry, autonomy.Declined)
		default:
			if err := h.addMerged(ctx, p, entry); err != nil {
				return err
			}
		}
	}
	return nil
}

func (h *history) addMerged(ctx context.Context, p proposals.Proposal, entry provenance.Entry) error {
	then, now := autonomy.Intact, h.tracer.Trace(entry)
	if p.Head.Commit != p.Marker.Head || now != autonomy.Intact && p.Base != h.base.Branch {
		commit, err := h.mergedAs(ctx, p)
		if commit == "" {
			return err
		}
		merged, err := h.ws.At(ctx, h.base, commit)
		if err != nil {
			return err
		}
		then = autonomy.NewTracer(h.ws.Files(merged)).Trace(entry)
		if err := merged.Tree.Err(); err != nil {
			return err
		}
	}
	h.add(p, entry, autonomy.Merged(entry, then, now))
	return nil
}

// mergedAs returns a commit that holds what was merged, or "" if that is not known to have reached the base.
func (h *history) mergedAs(ctx context.Context, p proposals.Proposal) (string, error) {
	if reached, _ := h.ws.Git.IsAncestor(ctx, p.MergeCommit, h.base.Commit); reached { // it fails for an unknown commit
		return p.MergeCommit, nil
	} else if p.Base != h.base.Branch {
		return "", nil
	}
	// The clone is shallow, or the base's history was rewritten.
	if h.offline {
		head, _ := h.ws.Git.Resolve(ctx, p.Head.Commit) // empty unless an earlier run fetched it
		return head, nil
	}
	return p.Head.Commit, h.ws.FetchHead(ctx, p.Pull)
}

// add counts a lesson once in a category, however many pull requests held it: a merge outweighs a closed duplicate.
func (h *history) add(p proposals.Proposal, entry provenance.Entry, result autonomy.Result) {
	outcome := autonomy.Outcome{
		ID: entry.Lesson.ID, Rule: entry.Lesson.Rule, Category: cmp.Or(entry.Misrouted, entry.Category), Result: result,
		Auto:        result != autonomy.Declined && p.Marker.AutoMerge != "" && p.Marker.AutoMerge == p.Head.Commit,
		PullRequest: p.URL, Time: cmp.Or(p.Closed, p.Created),
	}
	at := slices.IndexFunc(h.outcomes, func(o autonomy.Outcome) bool { return o.ID == outcome.ID && o.Category == outcome.Category })
	if at < 0 {
		h.outcomes = append(h.outcomes, outcome)
	} else if h.outcomes[at].Result == autonomy.Declined && result != autonomy.Declined {
		h.outcomes[at] = outcome
	}
}
