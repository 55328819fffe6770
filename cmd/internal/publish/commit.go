// Package publish turns a plan into commits, a branch and a pull request. Each step can be repeated after a crash
// without doing anything twice.
package publish

import (
	"context"
	"fmt"

	"harness/cmd/internal/plan"
	"harness/cmd/internal/workspace"
	"harness/gitops"
	"harness/retro/provenance"
	"harness/route"
)

// styleSample is how many recent subjects decide the style.
const styleSample = 50

// Proposal is a plan with the words that it is published in.
type Proposal struct {
	Plan plan.Plan
	// Marker ends with an entry for each item of the plan. Its head is set by Commit.
	Marker provenance.Marker
	style  provenance.Style
}

// Compose words a plan, which must have items, in the style of the base's history. It writes nothing.
func Compose(ctx context.Context, ws *workspace.Workspace, p plan.Plan) (*Proposal, error) {
	style, err := Style(ctx, ws, p.Base)
	return &Proposal{Plan: p, Marker: provenance.Marker{Entries: p.Entries()}, style: style}, err
}

// Style is the way in which the base's history words its subjects.
func Style(ctx context.Context, ws *workspace.Workspace, base workspace.Base) (provenance.Style, error) {
	history, err := ws.Git.Log(ctx, gitops.LogQuery{Range: base.Commit, Limit: styleSample})
	subjects := make([]string, len(history))
	for i, commit := range history {
		subjects[i] = commit.Subject
	}
	return provenance.StyleOf(subjects), err
}

// Title is the pull request's title.
func (p *Proposal) Title() string { return p.style.Title(p.Marker.Entries...) }

// Body is the pull request's text and marker.
func (p *Proposal) Body() (string, error) {
	return provenance.Body(p.Marker, provenance.RepoTemplate(p.Plan.Base.Tree))
}

// Commit writes one commit a lesson and sets the marker's head. It moves no ref.
func (p *Proposal) Commit(ctx context.Context, ws *workspace.Workspace) error {
	head, entries := p.Plan.Base.Commit, p.Marker.Entries[len(p.Marker.Entries)-len(p.Plan.Items):]
	for i, item := range p.Plan.Items {
		var files []gitops.File
		for _, edit := range route.Merge(item.Edits) {
			files = append(files, gitops.File{Path: edit.Path, Content: edit.After})
		}
		var err error
		if head, err = ws.Git.Commit(ctx, head, p.style.Message(entries[i]), files); err != nil {
			return fmt.Errorf("commit lesson %s: %w", item.Lesson.ID, err)
		}
	}
	p.Marker.Head = head
	return nil
}
