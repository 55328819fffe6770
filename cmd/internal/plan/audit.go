package plan

import (
	"context"
	"slices"
	"strings"

	"harness/lint"
	"harness/lint/auditor"
	"harness/retro"
	"harness/retro/mine"
	"harness/retro/model"
	"harness/retro/provenance"
	"harness/route"
)

// RejectReason starts the reason of a lesson that the auditor rejected.
const RejectReason = "the auditor rejected it"

// Audit has a model judge the plan, and returns it without what was rejected and with what was revised.
func (p *Planner) Audit(ctx context.Context, client *model.Client, plan Plan) (Plan, error) {
	if !slices.ContainsFunc(plan.Items, func(item Item) bool {
		return item.Verdict.Decision == "" || item.Verdict.Auditor == provenance.Mechanical
	}) {
		return plan, nil
	}
	changes := make([]auditor.Change, len(plan.Items))
	docs := route.InstructionFiles(p.repo)
	for i, item := range plan.Items {
		changes[i] = auditor.Change{Lesson: item.Lesson, Diff: route.Diff(item.Edits)}
		for _, name := range item.Paths() {
			if doc := p.repo.Document(name); doc != nil && route.IsMarkdown(name) {
				docs = append(docs, doc)
			}
		}
	}
	judgements, err := auditor.Audit(ctx, client, changes, WrittenRules(docs))
	if err != nil {
		return plan, err
	}
	var kept []retro.Lesson
	for i, judgement := range judgements {
		lesson := plan.Items[i].Lesson
		switch judgement.Verdict.Decision {
		case provenance.Reject:
			plan.Dropped = append(plan.Dropped, lesson.Drop(strings.TrimSuffix(RejectReason+": "+strings.Join(judgement.Verdict.Reasons, ", "), ": ")))
			continue
		case provenance.Revise:
			lesson = judgement.Apply(lesson)
		}
		kept = append(kept, lesson)
		p.Judged = append(p.Judged, provenance.Entry{Lesson: lesson, Verdict: judgement.Verdict})
	}
	return p.Redo(ctx, plan, kept)
}

// WrittenRules lists, as a model is shown them, the rules of the documents.
func WrittenRules(docs []*route.Document) []mine.Rule {
	var rules []mine.Rule
	for _, rule := range route.Rules(docs) {
		rules = append(rules, mine.Rule{Place: rule.String(), Heading: rule.Heading, Text: rule.Text})
	}
	return rules
}

// Redo plans the lessons in place of the plan's own, and keeps its reasons for those that it dropped.
func (p *Planner) Redo(ctx context.Context, plan Plan, lessons []retro.Lesson) (Plan, error) {
	redone, err := p.Plan(ctx, lessons, len(lessons))
	redone.Dropped = slices.Concat(plan.Dropped, redone.Dropped)
	return redone, err
}

// verdict returns what has been decided about this very change.
func (p *Planner) verdict(change route.Change) provenance.Verdict {
	var verdict provenance.Verdict
	hash := provenance.DiffHash(route.Diff(change.Edits))
	for _, entry := range p.Judged {
		// A request to revise names the diff that came before the new wording.
		revised := entry.Verdict.Decision == provenance.Revise && entry.Lesson.Rule == change.Lesson.Rule
		if revised || entry.Verdict.Diff == hash {
			verdict = entry.Verdict
		}
	}
	for _, concern := range lint.Concerns(change) {
		if verdict.Decision == "" {
			verdict.Auditor = provenance.Mechanical
		}
		verdict.Decision, verdict.Diff = provenance.RequiresHuman, hash
		if !slices.Contains(verdict.Reasons, concern.Rule) {
			verdict.Reasons = append(slices.Clone(verdict.Reasons), concern.Rule)
		}
	}
	return verdict
}
