// Package plan decides what to change for a set of lessons. A dry run and a real run share its Plan.
package plan

import (
	"slices"

	"harness/cmd/internal/workspace"
	"harness/retro"
	"harness/retro/provenance"
	"harness/route"
)

// Plan is a series of changes on a base commit, each building on those before it.
type Plan struct {
	Base    workspace.Base
	Items   []Item
	Dropped []retro.Dropped
}

// Item is one lesson's change, which has passed lint and proof.
type Item struct {
	route.Change
	// Declined says why each better home was passed over.
	Declined []string
	Proof    provenance.Proof
	Verdict  provenance.Verdict
}

// Diff is the whole plan as a patch.
func (p Plan) Diff() string {
	var edits []route.Edit
	for _, item := range p.Items {
		edits = append(edits, item.Edits...)
	}
	return route.Diff(edits)
}

// Lessons lists the lessons that reached the plan.
func (p Plan) Lessons() []retro.Lesson {
	lessons := make([]retro.Lesson, len(p.Items))
	for i, item := range p.Items {
		lessons[i] = item.Lesson
	}
	return lessons
}

// Has reports whether the lesson with that id reached the plan.
func (p Plan) Has(id string) bool {
	return slices.ContainsFunc(p.Items, func(item Item) bool { return item.Lesson.ID == id })
}

// Entries is the public record of each item.
func (p Plan) Entries() []provenance.Entry {
	entries := make([]provenance.Entry, len(p.Items))
	for i, item := range p.Items {
		entries[i] = provenance.Entry{
			Lesson: provenance.Public(item.Lesson, p.Base.Team.Provenance.Quotes), Category: item.Target,
			Reason: item.Reason, Declined: item.Declined, Replaced: item.Replaced, Proof: item.Proof, Verdict: item.Verdict,
		}
		for _, edit := range route.Merge(item.Edits) {
			entries[i].Files = append(entries[i].Files, provenance.File{Path: edit.Path, Added: route.AddedLines(edit.Before, edit.After)})
		}
	}
	return entries
}
