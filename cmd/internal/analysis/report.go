package analysis

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"harness/cmd/internal/console"
	"harness/cmd/internal/proposals"
	"harness/cmd/internal/sessions"
	"harness/cmd/internal/workspace"
	"harness/retro"
	"harness/retro/insight"
	"harness/retro/redact"
	"harness/retro/session"
)

// Report analyses one session, and writes nothing. It draws on the repository that the session ran in, if that is here.
func Report(ctx context.Context, con *console.Console, ref session.Ref, since time.Time) (*insight.Report, error) {
	redact.Preload()
	record, coverage, err := read(ref, since)
	switch {
	case err != nil:
		return nil, err
	case record.Empty() && !since.IsZero():
		return nil, errors.New("nothing happened in this session since that time: give an earlier --since")
	case record.Empty():
		return nil, fmt.Errorf("%s holds no message and no tool call, so there is nothing to report", ref.Path)
	}
	var project insight.Project
	ws, err := workspaceOf(ctx, con, ref)
	if err != nil {
		return nil, err
	} else if ws != nil {
		defer ws.Close()
		repo, err := workingFiles(ctx, ws)
		if err != nil {
			return nil, err
		}
		project = projectOf(repo)
	}
	report := record.Report(project, scrub, labeller([]session.Ref{ref}))
	report.Coverage = coverage
	if ws == nil {
		report.Limits = append(report.Limits, "The session's repository is not here, so its skills' files and its commits were not looked up.")
		return report, nil
	}
	report.Verification.CommitsFound = new(countCommits(ctx, ws, report.Verification.Commits))
	report.Propose(proposedLessons(ws, ref.ID)...)
	return report, nil
}

// workspaceOf opens the clone that a session ran in, and returns nil if there is none.
func workspaceOf(ctx context.Context, con *console.Console, ref session.Ref) (*workspace.Workspace, error) {
	if root := sessions.Root(ref); root != "" {
		return workspace.Open(ctx, root, con)
	}
	return nil, nil
}

func countCommits(ctx context.Context, ws *workspace.Workspace, hashes []string) int {
	found := 0
	for _, hash := range hashes {
		if commit, err := ws.Git.Resolve(ctx, hash); err == nil && commit != "" {
			found++
		}
	}
	return found
}

// proposedLessons are those that a retro of the session has published, with their auditor's verdicts.
func proposedLessons(ws *workspace.Workspace, sessionID string) []insight.Proposal {
	var rows []insight.Proposal
	for _, pull := range proposals.Cached(ws) {
		for _, entry := range pull.Marker.Entries {
			at := slices.IndexFunc(entry.Lesson.Evidence, func(e retro.Evidence) bool { return e.Session == sessionID })
			if at < 0 {
				continue
			}
			row := insight.Proposal{
				Type: insight.Rule, Target: string(entry.Category), Action: entry.Lesson.Rule, Effort: insight.Low, Confidence: insight.High,
				Evidence:   fmt.Sprintf("A retro drew it from %s and proposed it in %s.", insight.Cite(entry.Lesson.Evidence[at].Turn), pull.URL),
				Frequency:  retro.Count(len(entry.Lesson.Sessions()), "session"),
				Validation: "Once it is merged, `harness audit` counts the corrections on this point.",
			}
			if entry.Verdict.Decision != "" {
				row.Verdict = entry.Verdict.String()
			}
			rows = append(rows, row)
		}
	}
	return rows
}
