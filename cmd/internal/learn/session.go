package learn

import (
	"context"
	"fmt"
	"slices"
	"time"

	"harness/cmd/internal/mining"
	"harness/cmd/internal/sessions"
	"harness/cmd/internal/workspace"
	"harness/gitops"
	"harness/retro"
	"harness/retro/host/registry"
	"harness/retro/ledger"
	"harness/retro/mine"
	"harness/retro/session"
)

// Session runs the retro of one session. A Ref without a Path stands for a session that left no transcript, whose
// lessons must come in Options.Answer.
func Session(ctx context.Context, ws *workspace.Workspace, ref session.Ref, options Options) (Result, error) {
	r, record, err := startSession(ctx, ws, ref, options)
	if err != nil {
		return Result{}, err
	}
	return r.finish(r.retro(ctx, record))
}

// Prompt returns what a model is asked about a session, for whoever will hand its answer to Session.
func Prompt(ctx context.Context, ws *workspace.Workspace, ref session.Ref) (string, error) {
	r, record, err := startSession(ctx, ws, ref, Options{DryRun: true, Local: true})
	if err != nil {
		return "", err
	}
	return mining.Prompt(record, r.known(ctx)), nil
}

func startSession(ctx context.Context, ws *workspace.Workspace, ref session.Ref, options Options) (*run, *mine.Record, error) {
	r, err := start(ctx, ws, options)
	if err != nil {
		return nil, nil, err
	}
	r.sessionID = ref.ID
	record, coverage, err := read(ws, ref)
	r.Coverage = coverage
	if err == nil && ref.Path != "" && record.Turns() == 0 {
		err = fmt.Errorf("%s: %w (%s); check that it is the main session, not a subagent's", ref.Path, ErrNoHuman, sessions.Covered(r.Coverage))
	}
	if err != nil {
		r.unlock()
		return nil, nil, err
	}
	return r, record, nil
}

func read(ws *workspace.Workspace, ref session.Ref) (record *mine.Record, coverage session.Coverage, err error) {
	root := ""
	if location, err := gitops.Locate(ref.Dir); err == nil && ref.Dir != "" {
		root = location.Root
	}
	collector := mine.NewCollector(ref, root)
	if ref.Path != "" {
		if coverage, err = registry.Read(ref, session.Query{Kinds: mine.Kinds}, collector.Visit); err != nil {
			return nil, coverage, err
		}
	}
	redactor, err := ws.Redactor()
	if err != nil {
		return nil, coverage, err
	}
	if ref.Path == "" {
		return mine.FromContext(ref, redactor), coverage, nil
	}
	return collector.Record(redactor), coverage, nil
}

func (r *run) retro(ctx context.Context, record *mine.Record) error {
	if record.Ref.Path != "" {
		r.ws.Console.Progressf("Read %s session %s: %s in %s.", record.Ref.Host, record.Ref.ID, retro.Count(record.Turns(), "human message"), sessions.Covered(r.Coverage))
	}
	if err := r.reviveUnlanded(ctx); err != nil {
		return err
	}
	lessons, done, err := r.mine(ctx, record)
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
func (r *run) mine(ctx context.Context, record *mine.Record) ([]retro.Lesson, ledger.Retro, error) {
	options, err := r.miningOptions(record.Ref)
	if err != nil {
		return nil, ledger.Retro{}, err
	}
	r.minedTurns, r.sessions = options.After, append(r.sessions, record.Ref)
	outcome, err := mining.Run(ctx, record, r.known(ctx), options)
	if err != nil {
		return nil, ledger.Retro{}, err
	}
	for _, note := range outcome.Notes {
		if !slices.Contains(r.Notes, note) {
			r.Notes = append(r.Notes, note)
			r.ws.Console.Progressf("%s", note)
		}
	}
	r.Result.Miner, r.Dropped = outcome.Miner, append(r.Dropped, outcome.Dropped...)
	if outcome.Client != nil {
		r.clients = append(r.clients, outcome.Client)
	}
	r.awaitOwnEdits(record, outcome.Lessons)
	lessons := outcome.Lessons
	if options.After > 0 {
		// The turns that a model has read are not read again; what it found there is in the ledger.
		for _, candidate := range r.memory.candidates {
			if slices.Contains(candidate.Lesson.Sessions(), record.Ref.ID) {
				lessons = append(lessons, candidate.Lesson)
			}
		}
	}
	return lessons, ledger.Retro{
		Host: record.Ref.Host, Session: record.Ref.ID, Time: time.Now(), Turns: record.Turns(), Size: record.Ref.Size,
		Miner: outcome.Miner, Open: outcome.Open,
	}, nil
}

func (r *run) miningOptions(ref session.Ref) (mining.Options, error) {
	options := mining.Options{Miner: r.Options.Miner, Answer: r.Answer, Background: r.Background, Personal: r.ws.Personal, State: r.ws.State}
	var err error
	if options.Redactor, err = r.ws.Redactor(); err != nil || r.Answer != nil {
		return options, err
	}
	retros, err := r.ws.State.Ledger().Retros().All()
	for _, earlier := range retros {
		// A live agent's answer covers the session as a model's does, unless the person now asks for a miner.
		byModel := earlier.Miner != mining.Embedded && (earlier.Miner != mining.Supplied || r.Options.Miner == "")
		if earlier.Session == ref.ID && byModel {
			options.After = earlier.Turns
		}
	}
	return options, err
}
