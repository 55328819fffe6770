// Package trace finds where a rule came from, in the history, the pull requests and this clone's ledger.
package trace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"harness/cmd/internal/proposals"
	"harness/cmd/internal/publish"
	"harness/cmd/internal/workspace"
	"harness/gitops"
	"harness/gitops/github"
	"harness/retro"
	"harness/retro/ledger"
	"harness/retro/provenance"
)

// Origin is what is known of one lesson.
type Origin struct {
	ID       string       `json:"id"`
	Rule     string       `json:"rule"`
	Category retro.Target `json:"category,omitempty"`
	Status   string       `json:"status"`
	// Reason says why it went to its home.
	Reason      string   `json:"reason,omitempty"`
	Commit      string   `json:"commit,omitempty"`
	PullRequest string   `json:"pull_request,omitempty"`
	Sessions    []string `json:"sessions"`
	// Evidence has its quotes only in the clone that learned the lesson.
	Evidence []retro.Evidence `json:"evidence"`
}

// Tracer answers for one clone.
type Tracer struct {
	ws         *workspace.Workspace
	proposals  []proposals.Proposal
	candidates []ledger.Candidate
}

// New asks GitHub where it can, and otherwise uses what it said last.
func New(ctx context.Context, ws *workspace.Workspace) (t Tracer, err error) {
	t.ws = ws
	hub, err := ws.GitHub(ctx)
	if err == nil {
		t.proposals, err = proposals.Refresh(ctx, ws, hub)
	}
	if err != nil {
		t.proposals = proposals.Cached(ws)
		if !workspace.IsUnconnected(err) {
			ws.Console.Progressf("Going on without GitHub: %v", err)
		}
	}
	t.candidates, err = ws.State.Ledger().Candidates(time.Now())
	return t, err
}

// Lesson returns the origin of the lesson with that id.
func (t Tracer) Lesson(ctx context.Context, id string) (Origin, error) {
	origin := Origin{ID: id}
	if at := slices.IndexFunc(t.candidates, func(c ledger.Candidate) bool { return c.Lesson.ID == id }); at >= 0 {
		candidate := t.candidates[at]
		origin.Rule, origin.Evidence, origin.Sessions = candidate.Lesson.Rule, candidate.Lesson.Evidence, candidate.Lesson.Sessions()
		origin.Status = strings.TrimSuffix(string(candidate.Status)+": "+candidate.Reason, ": ")
	}
	drafts, err := publish.Drafts(ctx, t.ws)
	if err != nil {
		return origin, err
	}
	for _, draft := range drafts {
		for _, entry := range draft.Marker.Entries {
			if entry.Lesson.ID == id {
				origin.addEntry(entry)
				origin.Status = "on the local branch " + draft.Branch
			}
		}
	}
	commits, err := t.ws.Git.Log(ctx, gitops.LogQuery{Grep: provenance.LessonTrailer + ": " + id, Limit: 1})
	if err != nil {
		return origin, err
	}
	if len(commits) > 0 {
		origin.addCommit(commits[0])
	}
	for _, proposal := range slices.Backward(t.proposals) {
		origin.addProposal(proposal)
	}
	if origin.Status == "" {
		return origin, fmt.Errorf("no lesson has the id %q; ids are in pull requests, in Harness-Lesson trailers and in `harness status`, and a line is named as FILE:LINE", id)
	}
	return origin, nil
}

func (o *Origin) addCommit(commit gitops.Commit) {
	for _, lesson := range provenance.LessonsIn(commit.Message) {
		if lesson.ID != o.ID {
			continue
		}
		o.Commit, o.Status, o.Category = commit.Hash, "committed on "+commit.Time.Format(time.DateOnly), lesson.Category
		if o.Rule == "" {
			o.Rule, o.Sessions = cmp.Or(lesson.Rule, commit.Subject), slices.Compact(provenance.Trailers(commit.Message, provenance.SessionTrailer))
		}
	}
}

func (o *Origin) addEntry(entry provenance.Entry) {
	o.Rule, o.Category, o.Reason = entry.Lesson.Rule, entry.Category, entry.Reason
	if o.Evidence == nil {
		o.Evidence, o.Sessions = entry.Lesson.Evidence, entry.Lesson.Sessions()
	}
}

func (o *Origin) addProposal(proposal proposals.Proposal) {
	for i, entry := range slices.Concat(proposal.Marker.Entries, proposal.Marker.Dropped) {
		if entry.Lesson.ID != o.ID {
			continue
		}
		o.addEntry(entry)
		o.PullRequest = proposal.URL
		switch {
		case i < len(proposal.Marker.Entries) && proposal.State == github.Open:
			o.Status = "in review"
		case i < len(proposal.Marker.Entries) && !proposal.Merged.IsZero():
			o.Status = "merged on " + proposal.Merged.Format(time.DateOnly)
		default:
			o.Status = "declined"
		}
	}
}
