package cli

import (
	"github.com/spf13/cobra"

	"harness/cmd/internal/check"
	"harness/cmd/internal/console"
	"harness/retro"
)

func newLintCommand(con *console.Console) *cobra.Command {
	command := &cobra.Command{
		Use:   "lint",
		Short: "Check the repository's agent files for size, duplicates, stale paths and secrets",
		Example: `  harness lint
  harness lint --json`,
		Args: cobra.NoArgs,
	}
	return onWorkspace(con, command, check.WorkTree, func(report check.Report) {
		for _, problem := range report.Problems {
			con.Linef("%s", problem)
		}
		con.Progressf("%s in %s.", retro.Count(len(report.Problems), "problem"), retro.Count(report.Files, "agent file"))
	})
}
