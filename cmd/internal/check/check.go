// Package check lints the agent files of a working tree.
package check

import (
	"context"

	"harness/cmd/internal/config"
	"harness/cmd/internal/workspace"
	"harness/gitops"
	"harness/lint"
)

// Report is what the linter found.
type Report struct {
	Files    int            `json:"files"`
	Problems []lint.Problem `json:"problems"`
}

// Failed reports whether there is any problem.
func (r Report) Failed() bool { return len(r.Problems) > 0 }

// WorkTree checks the files as they are on disk, with the budgets that stand there, and the commits that the default
// branch lacks.
func WorkTree(ctx context.Context, ws *workspace.Workspace) (Report, error) {
	tree, err := ws.Git.WorkTree(ctx)
	if err != nil {
		return Report{}, err
	}
	team, err := config.LoadTeam(tree)
	if err != nil {
		return Report{}, err
	}
	var report Report
	report.Problems, report.Files = lint.Check(ws.Files(workspace.Base{Tree: tree, Team: team}))
	// Without a default branch, as in a fresh clone for CI, no commit is known to be open to correction.
	if base, err := ws.Git.KnownBase(ctx); err == nil {
		commits, err := ws.Git.Log(ctx, gitops.LogQuery{Range: base.Commit + "..HEAD", Grep: "Harness-"})
		if err != nil {
			return Report{}, err
		}
		for _, commit := range commits {
			report.Problems = append(report.Problems, lint.Commit(commit.Hash[:12], commit.Message)...)
		}
	}
	return report, tree.Err()
}
