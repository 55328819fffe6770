package trace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"harness/gitops"
	"harness/retro"
	"harness/retro/provenance"
)

// Line returns the origin of the lesson that wrote a line of a file, counted from 1.
func (t Tracer) Line(ctx context.Context, file string, number int) (Origin, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return Origin{}, err
	}
	lines := slices.Collect(strings.Lines(string(content)))
	if number < 1 || number > len(lines) {
		return Origin{}, fmt.Errorf("%s has %s", file, retro.Count(len(lines), "line"))
	}
	line := strings.TrimRight(lines[number-1], "\r\n")
	absolute, err := gitops.RealPath(".", file)
	if err != nil {
		return Origin{}, err
	}
	path, err := filepath.Rel(t.ws.Git.Root, absolute)
	if err != nil {
		return Origin{}, err
	}
	path = filepath.ToSlash(path)
	commit, err := t.ws.Git.Blame(ctx, "", path, number)
	if err != nil {
		return Origin{}, fmt.Errorf("%s:%d: %w", file, number, err)
	}
	id, err := t.author(ctx, commit, path, line)
	if err != nil {
		return Origin{}, err
	} else if id == "" {
		status := fmt.Sprintf("not from harness; last changed by %s on %s: %s", commit.Author, commit.Time.Format(time.DateOnly), commit.Subject)
		return Origin{Rule: line, Commit: commit.Hash, Status: status}, nil
	}
	origin, err := t.Lesson(ctx, id)
	origin.Commit = commit.Hash
	return origin, err
}

// author returns the id of the lesson behind a line, or nothing. A squash merge can join several lessons' trailers
// or lose them all, and a person may have reworded the line since.
func (t Tracer) author(ctx context.Context, commit gitops.Commit, path, line string) (string, error) {
	ids := provenance.Trailers(commit.Message, provenance.LessonTrailer)
	if len(ids) == 1 {
		return ids[0], nil
	}
	for _, proposal := range t.proposals {
		for _, entry := range proposal.Marker.Entries {
			wrote := slices.ContainsFunc(entry.Files, func(f provenance.File) bool {
				return f.Path == path && (slices.Contains(f.Added, line) && proposal.MergeCommit == commit.Hash || retro.Same(entry.Lesson.Rule, line))
			})
			if wrote && !proposal.Merged.IsZero() {
				return entry.Lesson.ID, nil
			}
		}
	}
	for _, id := range ids {
		origin, err := t.Lesson(ctx, id)
		if err != nil || id == retro.NewID(line) || retro.Same(origin.Rule, line) {
			return id, err
		}
	}
	return "", nil
}
