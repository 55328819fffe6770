package followup

import (
	"context"
	"slices"
	"time"

	"harness/cmd/internal/workspace"
	"harness/gitops/github"
	"harness/lint/autonomy"
	"harness/retro"
	"harness/retro/ledger"
)

// Status is where a repository's lessons stand.
type Status struct {
	// Stale says why GitHub could not be asked, in which case the rest is as of the last time it was.
	Stale      string              `json:"stale,omitempty"`
	Open       []OpenProposal      `json:"open"`
	Candidates []Lesson            `json:"candidates"`
	Bar        autonomy.Bar        `json:"bar"`
	Categories []autonomy.Standing `json:"categories"`
	Outcomes   []autonomy.Outcome  `json:"outcomes"`
}

// OpenProposal is a pull request that awaits a decision.
type OpenProposal struct {
	Number      int      `json:"number"`
	PullRequest string   `json:"pull_request"`
	Title       string   `json:"title"`
	Author      string   `json:"author"`
	Lessons     []Lesson `json:"lessons"`
}

// Lesson is a lesson without its evidence. Status and Reason are a candidate's.
type Lesson struct {
	ID       string        `json:"id"`
	Rule     string        `json:"rule"`
	Category retro.Target  `json:"category"`
	Status   ledger.Status `json:"status,omitempty"`
	Reason   string        `json:"reason,omitempty"`
}

// ReadStatus changes nothing on GitHub, and works without it.
func ReadStatus(ctx context.Context, ws *workspace.Workspace) (status Status, err error) {
	var h history
	hub, err := ws.GitHub(ctx)
	if err == nil {
		h, err = fetchHistory(ctx, ws, hub)
	}
	// With a base in hand, the fault is not one of reaching GitHub.
	if err != nil && h.base.Tree == nil {
		status.Stale = err.Error()
		h, err = knownHistory(ctx, ws)
	}
	if err != nil {
		return status, err
	}
	status.Bar, status.Categories, status.Outcomes = h.bar(), h.policy.Standings, h.outcomes
	for _, p := range slices.Backward(h.proposals) {
		if p.State == github.Open {
			open := OpenProposal{Number: p.Number, PullRequest: p.URL, Title: p.Title, Author: p.Author}
			for _, entry := range p.Marker.Entries {
				open.Lessons = append(open.Lessons, Lesson{ID: entry.Lesson.ID, Rule: entry.Lesson.Rule, Category: entry.Category})
			}
			status.Open = append(status.Open, open)
		}
	}
	candidates, err := ws.State.Ledger().Candidates(time.Now())
	for _, c := range candidates {
		if c.Status != ledger.Proposed && c.Status != ledger.Declined {
			status.Candidates = append(status.Candidates, Lesson{c.Lesson.ID, c.Lesson.Rule, c.Lesson.Target, c.Status, c.Reason})
		}
	}
	return status, err
}
