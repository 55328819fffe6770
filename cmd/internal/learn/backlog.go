package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"harness/cmd/internal/mining"
	"harness/cmd/internal/sessions"
	"harness/cmd/internal/workspace"
	"harness/retro"
	"harness/retro/ledger"
	"harness/retro/model"
	"harness/retro/session"
)

// Backlog runs one retro over the sessions that await theirs, or the latest limit of them.
func Backlog(ctx context.Context, ws *workspace.Workspace, since time.Time, limit int, options Options) (Result, error) {
	refs, err := sessions.Awaiting(ws.Git.Location)
	if err != nil {
		ws.Console.Progressf("Some history could not be read: %v", err)
	}
	running, _ := sessions.Current()
	refs = slices.DeleteFunc(refs, func(ref session.Ref) bool { return ref.Modified.Before(since) || ref.ID == running.ID })
	if limit > 0 {
		refs = refs[:min(limit, len(refs))]
	}
	slices.Reverse(refs)

	r, err := start(ctx, ws, options)
	if err != nil {
		return Result{}, err
	}
	return r.finish(r.workThrough(ctx, r.readAll(ctx, refs), "session"))
}

// readAll goes on past a session that cannot be read, and says so.
func (r *run) readAll(ctx context.Context, refs []session.Ref) []Reading {
	readings, failures := retro.OnAllCores(refs, func(ref session.Ref) (Reading, error) { return Transcript(ref)(ctx, r.ws) })
	silent := 0
	for i, failure := range failures {
		if errors.Is(failure, ErrNoHuman) {
			silent++
		} else if failure != nil && !errors.Is(failure, session.ErrOwn) {
			r.ws.Console.Progressf("Session %s is left out: %v", refs[i].ID, failure)
		}
	}
	if silent > 0 {
		r.ws.Console.Progressf("Left out: %s in which %v.", retro.Count(silent, "session"), ErrNoHuman)
	}
	return slices.DeleteFunc(readings, func(reading Reading) bool { return reading.record == nil })
}

// workThrough mines every reading before it proposes anything, so that what recurs goes first. Each is
// saved as it is done, so an interrupted run resumes.
func (r *run) workThrough(ctx context.Context, readings []Reading, noun string) error {
	r.ws.Console.Progressf("%s to mine.", retro.Count(len(readings), noun))
	agreed := false
	for i, reading := range readings {
		// A prompt lists the lessons of the readings before it, so only now can it be looked up in the cache.
		if !agreed {
			var err error
			if agreed, err = r.agreeOnCost(readings[i:], noun); err != nil {
				return err
			}
		}
		if err := r.queueLessonsOf(ctx, reading); err != nil {
			return err
		}
		r.ws.Console.Step(i+1, len(readings), noun+"s mined")
	}
	for range r.base.Team.MaxOpen {
		delivered := len(r.Deliveries)
		if err := r.propose(ctx, nil); err != nil || len(r.Deliveries) == delivered && len(r.withQueued(nil)) == 0 {
			return err
		}
	}
	return nil
}

// agreeOnCost settles what the readings may cost, unless the first of them is free.
func (r *run) agreeOnCost(readings []Reading, noun string) (settled bool, err error) {
	var total model.Cost
	known := r.known()
	for _, reading := range readings {
		cost, err := mining.Estimate(reading.record, known, r.miningOptions(reading.record.Ref))
		if total.Add(cost); err != nil || total.Calls == 0 {
			return false, err
		}
	}
	r.ws.Console.Progressf("Mining %s takes %s with about %d input tokens, and one more call audits each pull request.",
		retro.Count(len(readings), noun), retro.Count(total.Calls, "model call"), total.Tokens.Input)
	switch {
	case r.Yes:
	case !r.ws.Console.Interactive:
		r.ws.Console.Progressf("No model is called without --yes, so this is what the embedded miner finds; add --dry-run --yes to see the model's plan.")
		r.Options.Miner, r.clients = mining.Embedded, nil
	case !r.confirm("Go on?"):
		return false, ErrQuit
	}
	return true, nil
}

func (r *run) queueLessonsOf(ctx context.Context, reading Reading) error {
	lessons, done, err := r.mine(ctx, reading)
	if err != nil {
		return fmt.Errorf("session %s: %w", reading.record.Ref.ID, err)
	}
	for _, lesson := range r.screen(ctx, lessons) {
		r.memory.note(lesson, ledger.Queued, "found in the backlog")
	}
	if err := r.save(); err != nil || r.Preview {
		return err
	}
	return r.ws.State.Ledger().Retros().Append(done)
}
