package learn

import (
	"context"
	"fmt"
	"time"

	"harness/cmd/internal/followup"
	"harness/cmd/internal/sessions"
	"harness/cmd/internal/workspace"
	"harness/retro/host/registry"
	"harness/retro/insight"
	"harness/retro/mine"
	"harness/retro/redact"
	"harness/retro/session"
)

// Source reads what a retro mines.
type Source func(context.Context, *workspace.Workspace) (Reading, error)

// Reading is what was read of one source.
type Reading struct {
	record   *mine.Record
	coverage session.Coverage
	waste    []insight.Sighting
}

// Transcript is a recorded session. A Ref without a Path stands for a session that left no transcript, whose
// lessons must come in Options.Answer.
func Transcript(ref session.Ref) Source {
	return func(_ context.Context, ws *workspace.Workspace) (Reading, error) {
		if ref.Path != "" {
			return readTranscript(ws, ref)
		}
		return Reading{record: mine.FromContext(ref)}, nil
	}
}

func readTranscript(ws *workspace.Workspace, ref session.Ref) (Reading, error) {
	root := sessions.Root(ref)
	if ref.Dir == "" { // a transcript that names no folder is taken to be of this checkout
		root = ws.Git.Root
	}
	collector, work := mine.NewCollector(ref, root), insight.NewRecord(ref, root, time.Time{})
	query, visit := session.Query{Kinds: mine.Kinds}, collector.Visit
	if seeksWaste(ref) {
		query = session.Query{Kinds: session.AllKinds, Subagents: true}
		visit = func(event session.Event) { collector.Visit(event); work.Visit(event) }
	}
	coverage, err := registry.Read(ref, query, visit)
	if err != nil {
		return Reading{}, err
	}
	record := collector.Record()
	record.Reread = func(query session.Query, visit func(session.Event)) error {
		_, err := registry.Read(ref, query, visit)
		return err
	}
	if record.Turns() == 0 {
		return Reading{}, fmt.Errorf("%s: %w (%s); check that it is the main session, not a subagent's", ref.Path, ErrNoHuman, sessions.Covered(coverage))
	}
	return Reading{record, coverage, work.Sightings(redact.Text)}, nil
}

// Review is what people with write permission said on one pull request.
func Review(number int) Source {
	return func(ctx context.Context, ws *workspace.Workspace) (Reading, error) {
		review, err := followup.ReviewOf(ctx, ws, number)
		if err != nil {
			return Reading{}, err
		}
		return readReview(review), nil
	}
}

// Reviews runs one retro over what people with write permission have said on pull requests since a time.
func Reviews(ctx context.Context, ws *workspace.Workspace, since time.Time, options Options) (Result, error) {
	reviews, err := followup.ReviewsSince(ctx, ws, since)
	if err != nil {
		return Result{}, err
	}
	readings := make([]Reading, len(reviews))
	for i, review := range reviews {
		readings[i] = readReview(review)
	}
	r, err := start(ctx, ws, options)
	if err != nil {
		return Result{}, err
	}
	return r.finish(r.workThrough(ctx, readings, "review"))
}

func readReview(review followup.Review) Reading {
	collector := mine.NewCollector(review.Ref, "")
	for _, event := range review.Events {
		collector.Visit(event)
	}
	return Reading{record: collector.Record(), coverage: session.Coverage{Records: len(review.Events)}}
}
