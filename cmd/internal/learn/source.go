package learn

import (
	"context"
	"fmt"
	"time"

	"harness/cmd/internal/followup"
	"harness/cmd/internal/sessions"
	"harness/cmd/internal/workspace"
	"harness/retro/host/registry"
	"harness/retro/mine"
	"harness/retro/session"
)

// Source reads what a retro mines.
type Source func(context.Context, *workspace.Workspace) (*mine.Record, session.Coverage, error)

// Transcript is a recorded session. A Ref without a Path stands for a session that left no transcript, whose
// lessons must come in Options.Answer.
func Transcript(ref session.Ref) Source {
	return func(_ context.Context, ws *workspace.Workspace) (_ *mine.Record, coverage session.Coverage, err error) {
		root := sessions.Root(ref)
		if ref.Dir == "" { // a transcript that names no folder is taken to be of this checkout
			root = ws.Git.Root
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
		record := collector.Record(redactor)
		if record.Turns() == 0 {
			return nil, coverage, fmt.Errorf("%s: %w (%s); check that it is the main session, not a subagent's", ref.Path, ErrNoHuman, sessions.Covered(coverage))
		}
		return record, coverage, nil
	}
}

// Review is what people with write permission said on one pull request.
func Review(number int) Source {
	return func(ctx context.Context, ws *workspace.Workspace) (*mine.Record, session.Coverage, error) {
		review, err := followup.ReviewOf(ctx, ws, number)
		if err != nil {
			return nil, session.Coverage{}, err
		}
		record, err := recordOf(ws, review)
		return record, session.Coverage{Records: len(review.Events)}, err
	}
}

// Reviews runs one retro over what people with write permission have said on pull requests since a time.
func Reviews(ctx context.Context, ws *workspace.Workspace, since time.Time, options Options) (Result, error) {
	reviews, err := followup.ReviewsSince(ctx, ws, since)
	if err != nil {
		return Result{}, err
	}
	records := make([]*mine.Record, len(reviews))
	for i, review := range reviews {
		if records[i], err = recordOf(ws, review); err != nil {
			return Result{}, err
		}
	}
	r, err := start(ctx, ws, options)
	if err != nil {
		return Result{}, err
	}
	return r.finish(r.workThrough(ctx, records, "review"))
}

func recordOf(ws *workspace.Workspace, review followup.Review) (*mine.Record, error) {
	redactor, err := ws.Redactor()
	if err != nil {
		return nil, err
	}
	collector := mine.NewCollector(review.Ref, "")
	for _, event := range review.Events {
		collector.Visit(event)
	}
	return collector.Record(redactor), nil
}
