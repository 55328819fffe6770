package proposals

import (
	"context"
	"time"

	"harness/cmd/internal/state"
	"harness/cmd/internal/workspace"
	"harness/gitops"
	"harness/retro/provenance"
)

// Merged is a lesson whose trailer is in the base's history, whether or not its change is still there.
type Merged struct {
	provenance.Committed
	Commit   string
	Time     time.Time
	Sessions []string
}

// history spares searching the same commits on each run.
type history struct {
	Head    string
	Lessons []Merged
}

const historyFile = "cache/history.json"

// History returns the lessons in the history of a commit.
func History(ctx context.Context, ws *workspace.Workspace, head string) ([]Merged, error) {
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
		for _, lesson := range provenance.LessonsIn(commit.Message) {
			known.Lessons = append(known.Lessons, Merged{lesson, commit.Hash, commit.Time, provenance.Trailers(commit.Message, provenance.SessionTrailer)})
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
