package learn

import (
	"context"

	"harness/cmd/internal/state"
	"harness/cmd/internal/workspace"
	"harness/gitops"
	"harness/retro/provenance"
)

// mergedLesson is a lesson whose trailer is in the base's history, whether or not its change is still there.
type mergedLesson struct {
	ID, Commit string
	Sessions   []string
}

// history spares searching the same commits on each run.
type history struct {
	Head    string
	Lessons []mergedLesson
}

const historyFile = "cache/history.json"

func mergedLessons(ctx context.Context, ws *workspace.Workspace, head string) ([]mergedLesson, error) {
	known, err := state.Load[history](ws.State, historyFile)
	if err == nil && known.Head == head {
		return known.Lessons, nil
	}
	commits := known.Head + ".." + head
	if err != nil || known.Head == "" || !descends(ctx, ws, head, known.Head) {
		known, commits = history{}, head
	}
	found, err := ws.Git.Log(ctx, gitops.LogQuery{Range: commits, Grep: provenance.LessonTrailer + ": "})
	if err != nil {
		return nil, err
	}
	for _, commit := range found {
		for _, id := range provenance.Trailers(commit.Message, provenance.LessonTrailer) {
			known.Lessons = append(known.Lessons, mergedLesson{id, commit.Hash, provenance.Trailers(commit.Message, provenance.SessionTrailer)})
		}
	}
	known.Head = head
	_ = state.Save(ws.State, historyFile, known) // a dry run works with a read-only .git
	return known.Lessons, nil
}

func descends(ctx context.Context, ws *workspace.Workspace, head, ancestor string) bool {
	yes, err := ws.Git.IsAncestor(ctx, ancestor, head)
	return yes && err == nil
}
