package learn

import (
	"context"
	"slices"
	"time"

	"harness/cmd/internal/mining"
	"harness/cmd/internal/sessions"
	"harness/cmd/internal/workspace"
	"harness/retro"
	"harness/retro/ledger"
	"harness/retro/session"
)

// From runs the retro of one source.
func From(ctx context.Context, ws *workspace.Workspace, source Source, options Options) (Result, error) {
	r, reading, err := startOn(ctx, ws, source, options)
	if err != nil {
		return Result{}, err
	}
	return r.finish(r.retro(ctx, reading))
}

// Prompt returns what a model is asked about a source, for whoever will hand in its answer.
func Prompt(ctx context.Context, ws *workspace.Workspace, source Source) (string, error) {
	r, reading, err := startOn(ctx, ws, source, Options{DryRun: true, Local: true})
	if err != nil {
		return "", err
	}
	return mining.Prompt(reading.record, r.known()), nil
}

func startOn(ctx context.Context, ws *workspace.Workspace, source Source, options Options) (*run, Reading, error) {
	r, err := start(ctx, ws, options)
	if err != nil {
		return nil, Reading{}, err
	}
	r.inventory() // while the scanner loads, for which most sources wait
	reading, err := source(ctx, ws)
	if err != nil {
		r.unlock()
		return nil, Reading{}, err
	}
	r.sessionID, r.Coverage = reading.record.Ref.ID, reading.coverage
	return r, reading, nil
}

func (r *run) retro(ctx context.Context, reading Reading) error {
	if record := reading.record; record.Ref.Path != "" {
		r.ws.Console.Progressf("Read %s session %s: %s in %s.", record.Ref.Host, record.Ref.ID, retro.Count(record.Turns(), "human message"), sessions.Covered(r.Coverage))
	}
	lessons, done, err := r.mine(ctx, reading)
	if err != nil {
		return err
	}
	if err := r.propose(ctx, lessons); err != nil || r.Preview {
		return err
	}
	for _, delivery := range r.Deliveries {
		done.PullRequest = delivery.PullRequest
		// A branch that still lacks its pull request keeps the session on the list.
		done.Open = done.Open || delivery.PullRequest == ""
		for _, item := range delivery.Items {
			done.Lessons = append(done.Lessons, item.Lesson.ID)
		}
	}
	return r.ws.State.Ledger().Retros().Append(done)
}

// mine returns a session's lessons, and the record that marks the session as done.
func (r *run) mine(ctx context.Context, reading Reading) ([]retro.Lesson, ledger.Retro, error) {
	record := reading.record
	options := r.miningOptions(record.Ref)
	r.sessions = append(r.sessions, record.Ref)
	outcome, err := mining.Run(ctx, record, r.known(), options)
	if err != nil {
		return nil, ledger.Retro{}, err
	}
	for _, note := range outcome.Notes {
		r.note(note)
	}
	r.Result.Miner, r.Dropped = outcome.Miner, append(r.Dropped, outcome.Dropped...)
	if outcome.Client != nil {
		r.clients = append(r.clients, outcome.Client)
	}
	if outcome.Open {
		r.failures[record.Ref.Host]++
	} else if outcome.Client != nil && outcome.Client.Cost.Calls > 0 {
		r.failures[record.Ref.Host] = 0
	}
	lessons := slices.Concat(outcome.Lessons, r.recurringWaste(reading.waste))
	if options.After > 0 {
		// The turns that a model has read are not read again; what it found there is in the ledger.
		for _, candidate := range r.memory.candidates {
			if slices.Contains(candidate.Lesson.Sessions(), record.Ref.ID) {
				lessons = append(lessons, candidate.Lesson)
			}
		}
	}
	locate(lessons, r.inventory().Exists)
	r.awaitOwnEdits(record, lessons)
	return lessons, ledger.Retro{
		Host: record.Ref.Host, Session: record.Ref.ID, Time: time.Now(), Turns: record.Turns(), Size: record.Ref.Size,
		Miner: outcome.Miner, Open: outcome.Open,
	}, nil
}

// note tells the person something, once.
func (r *run) note(text string) {
	if !slices.Contains(r.Notes, text) {
		r.Notes = append(r.Notes, text)
		r.ws.Console.Progressf("%s", text)
	}
}

func (r *run) miningOptions(ref session.Ref) mining.Options {
	options := mining.Options{
		Miner: r.Options.Miner, Answer: r.Answer, Background: r.Background, Failures: r.failures[ref.Host],
		Personal: r.ws.Personal, State: r.ws.State,
	}
	if r.Answer != nil {
		return options
	}
	for _, earlier := range r.memory.retros {
		// A live agent's answer covers the session as a model's does, unless the person now asks for a miner.
		byModel := earlier.Miner != mining.Embedded && (earlier.Miner != mining.Supplied || r.Options.Miner == "")
		if earlier.Session == ref.ID && byModel {
			options.After = earlier.Turns
		}
	}
	return options
}
