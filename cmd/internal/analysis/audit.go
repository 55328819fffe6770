package analysis

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"harness/cmd/internal/proposals"
	"harness/cmd/internal/sessions"
	"harness/cmd/internal/workspace"
	"harness/gitops"
	"harness/lint/autonomy"
	"harness/retro"
	"harness/retro/insight"
	"harness/retro/provenance"
	"harness/retro/redact"
	"harness/retro/session"
	"harness/route"
)

// Audit analyses the repository's latest sessions, at most limit of them, that were active since a moment. It uses no
// network, and writes only its cache.
func Audit(ctx context.Context, ws *workspace.Workspace, since time.Time, limit int) (*insight.Audit, error) {
	var in insight.Input
	var group errgroup.Group
	group.Go(func() error { return readRepository(ctx, ws, &in) })
	fromSessions := readSessions(ws, since, limit)
	if err := group.Wait(); err != nil {
		return nil, err
	}
	in.Sessions, in.Label, in.Limits = fromSessions.Sessions, fromSessions.Label, fromSessions.Limits
	return insight.NewAudit(in), nil
}

func readSessions(ws *workspace.Workspace, since time.Time, limit int) (in insight.Input) {
	redact.Preload()
	all, err := sessions.Of(ws.Git.Location)
	if err != nil {
		in.Limits = append(in.Limits, scrub(fmt.Sprintf("Some sessions may be missing: %v.", err)))
	}
	running, _ := sessions.Current() // its id is enough
	ended := slices.DeleteFunc(slices.Clone(all), func(ref session.Ref) bool { return ref.ID == running.ID })
	if len(ended) < len(all) {
		in.Limits = append(in.Limits, "The running session is left out.")
	}
	chosen := slices.DeleteFunc(slices.Clone(ended), func(ref session.Ref) bool { return ref.Modified.Before(since) })
	if older := len(ended) - len(chosen); older > 0 {
		in.Limits = append(in.Limits, fmt.Sprintf("`--since` leaves out %s.", retro.Count(older, "older session")))
	}
	if len(chosen) > limit {
		in.Limits = append(in.Limits, fmt.Sprintf("Only the latest %d of %d sessions are read; `--limit` changes that.", limit, len(chosen)))
		chosen = chosen[:limit]
	}
	var failures []error
	if in.Sessions, failures = summarise(ws.State, chosen, all); len(failures) > 0 {
		in.Limits = append(in.Limits, scrub(fmt.Sprintf("%s could not be read, such as %v.", retro.Count(len(failures), "session"), failures[0])))
	}
	in.Label = labeller(chosen)
	return in
}

func readRepository(ctx context.Context, ws *workspace.Workspace, in *insight.Input) error {
	repo, err := workingFiles(ctx, ws)
	if err != nil {
		return err
	}
	merged, err := mergedLessons(ctx, ws)
	if err != nil {
		return err
	}
	in.Project, in.Trims = projectOf(repo), trims(repo, merged)
	in.Size = func(name string) int64 { return SizeOf(repo, name) }
	for _, lesson := range merged {
		in.Merged = append(in.Merged, lesson.Merged)
	}
	book := ws.State.Ledger()
	var failures [4]error
	in.GuardHits, failures[0] = book.GuardHits().All()
	in.Predictions, failures[1] = book.Predictions()
	in.Tags, failures[2] = book.SkillTags().All()
	in.Retros, failures[3] = book.Done()
	return errors.Join(failures[:]...)
}

// SizeOf returns the size of a file, or zero if there is none.
func SizeOf(repo route.Repo, name string) int64 {
	if info, err := fs.Stat(repo.Tree, name); err == nil {
		return info.Size()
	}
	return 0
}

// mergedLesson has the lines that a lesson added, where its pull request is known.
type mergedLesson struct {
	insight.Merged
	files []provenance.File
	gone  bool
}

// mergedLessons joins the pull requests as last seen with the trailers in the base, since either may lack a lesson.
// A lesson that is known to have been taken out again is left out.
func mergedLessons(ctx context.Context, ws *workspace.Workspace) ([]mergedLesson, error) {
	base, err := ws.KnownBase(ctx)
	if errors.Is(err, gitops.ErrEmpty) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	history, err := proposals.History(ctx, ws, base.Commit)
	if err != nil {
		return nil, err
	}
	var lessons []mergedLesson
	tracer := autonomy.NewTracer(ws.Files(base))
	for _, pull := range proposals.Cached(ws) {
		for _, entry := range pull.Marker.Entries {
			if lesson := entry.Lesson; !pull.Merged.IsZero() && lesson.Action != retro.Remove {
				merged := insight.Merged{ID: lesson.ID, Rule: lesson.Rule, Category: entry.Category, Time: pull.Merged, Sessions: lesson.Sessions()}
				lessons = append(lessons, mergedLesson{merged, entry.Files, tracer.Trace(entry) == autonomy.Gone})
			}
		}
	}
	for _, found := range history {
		known := slices.ContainsFunc(lessons, func(l mergedLesson) bool { return l.ID == found.ID && l.Category == found.Category })
		if !known && !strings.HasPrefix(found.Rule, trimLead) {
			merged := insight.Merged{ID: found.ID, Rule: found.Rule, Category: found.Category, Time: found.Time, Sessions: found.Sessions}
			lessons = append(lessons, mergedLesson{Merged: merged})
		}
	}
	lessons = slices.DeleteFunc(lessons, func(l mergedLesson) bool { return l.gone })
	slices.SortStableFunc(lessons, func(a, b mergedLesson) int { return b.Time.Compare(a.Time) })
	return lessons, nil
}
