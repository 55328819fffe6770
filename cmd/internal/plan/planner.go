package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"harness/cmd/internal/workspace"
	"harness/lint"
	"harness/lint/prove"
	"harness/retro"
	"harness/retro/provenance"
	"harness/retro/redact"
	"harness/retro/session"
	"harness/route"
)

// CapReason starts the reason of a lesson that is dropped only because better ones fill the plan.
const CapReason = "cap:"

// Planner tries each home of each lesson through lint and proof.
type Planner struct {
	// Route lists a lesson's homes; by default it is route.Options.
	Route func(route.Repo, retro.Lesson) route.Routing
	// Judged are earlier entries, whose verdicts hold for as long as their diffs stay the same.
	Judged []provenance.Entry
	// Sessions taught the lessons. Guards are replayed over them, wherever their transcripts lie.
	Sessions []session.Ref
	// Confirm, if set, asks the person whether one command of a session may run to prove a task.
	Confirm func(command string) bool

	base   workspace.Base
	repo   route.Repo
	prover prove.Prover
	// proofs spares running a tool again when a plan is redone with one lesson fewer.
	proofs map[string]proved
}

type proved struct {
	change route.Change
	proof  provenance.Proof
	err    error
}

// New returns a planner whose rules will reach the named hosts. Consent is asked before a proof runs the
// repository's code.
func New(ws *workspace.Workspace, base workspace.Base, hosts []string, consent func() bool) *Planner {
	p := &Planner{
		Route: route.Options, base: base, repo: ws.Files(base, hosts...),
		proofs: map[string]proved{},
	}
	p.prover = p.newProver(ws, consent)
	return p
}

// Hosts lists the agents whose sessions taught the lessons.
func Hosts(lessons []retro.Lesson) []string {
	var hosts []string
	for _, lesson := range lessons {
		for _, evidence := range lesson.Evidence {
			if !slices.Contains(hosts, evidence.Host) {
				hosts = append(hosts, evidence.Host)
			}
		}
	}
	return hosts
}

// Plan takes lessons in order until limit of them have found a home, and gives a reason for each of the others.
func (p *Planner) Plan(ctx context.Context, lessons []retro.Lesson, limit int) (Plan, error) {
	plan, repo := Plan{Base: p.base}, p.repo
	for _, lesson := range lessons {
		if len(plan.Items) >= limit {
			plan.Dropped = append(plan.Dropped, lesson.Drop(fmt.Sprintf("%s at most %d lessons are proposed at a time; this one waits for a recurrence", CapReason, retro.MaxLessons)))
			continue
		}
		item, err := p.place(ctx, repo, lesson)
		if err != nil {
			plan.Dropped = append(plan.Dropped, lesson.Drop(err.Error()))
			continue
		}
		plan.Items = append(plan.Items, item)
		repo = repo.With(item.Edits...)
	}
	// A file that could not be read looks absent, and a plan built on that would overwrite it.
	return plan, errors.Join(ctx.Err(), p.base.Tree.Err())
}

// place returns the best option that passes; its error says why there is none.
func (p *Planner) place(ctx context.Context, repo route.Repo, lesson retro.Lesson) (Item, error) {
	routing := p.Route(repo, lesson)
	declined := routing.Declined
	for _, option := range routing.Options {
		item, err := p.try(ctx, repo, option)
		if err == nil {
			item.Declined = declined
			return item, nil
		}
		// It is published, and may quote what the repository's tools printed.
		declined = append(declined, redact.Text(fmt.Sprintf("%s: %v", option.Target, err)))
	}
	if routing.Written != nil {
		ignored := fmt.Sprintf("already written at %s, and ignored %s", routing.Written, retro.Count(len(lesson.Evidence), "time"))
		declined = slices.Insert(declined, 0, ignored)
	}
	return Item{}, errors.New(strings.Join(declined, "; "))
}

func (p *Planner) try(ctx context.Context, repo route.Repo, change route.Change) (Item, error) {
	if len(change.Edits) == 0 {
		return Item{}, errors.New(change.Reason)
	}
	if err := p.gate(repo, change); err != nil {
		return Item{}, err
	}
	item := Item{Change: change}
	if change.Check != nil {
		result := p.prove(ctx, repo, change)
		if result.err != nil {
			return Item{}, result.err
		}
		// A proof may narrow the check or baseline the places that break it already.
		if err := p.gate(repo, result.change); err != nil {
			return Item{}, err
		}
		item.Change, item.Proof = result.change, result.proof
	}
	item.Verdict = p.verdict(item.Change)
	return item, nil
}

func (p *Planner) gate(repo route.Repo, change route.Change) error {
	if problems := lint.Gate(repo, change); len(problems) > 0 {
		return fmt.Errorf("harness lint refuses it: %s", problems[0])
	}
	return nil
}

func (p *Planner) prove(ctx context.Context, repo route.Repo, change route.Change) proved {
	key := fmt.Sprintf("%s %q", change.Lesson.Rule, change.Edits)
	result, ok := p.proofs[key]
	if !ok {
		result.change, result.proof, result.err = p.prover.Prove(ctx, repo, change)
		p.proofs[key] = result
	}
	return result
}
