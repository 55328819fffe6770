package cli

import (
	"github.com/spf13/cobra"

	"harness/cmd/internal/check"
	"harness/cmd/internal/console"
	"harness/cmd/internal/workspace"
	"harness/retro"
)

func newLintCommand(con *console.Console) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "lint",
		Short: "Check the repository's agent files for size, duplicates, stale paths and secrets",
		Example: `  harness lint
  harness lint --json`,
		Args: cobra.NoArgs,
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	command.RunE = func(command *cobra.Command, _ []string) error {
		ws, err := workspace.Open(command.Context(), ".", con)
		if err != nil {
			return err
		}
		defer ws.Close()
		report, err := check.WorkTree(command.Context(), ws)
		if err != nil {
			return err
		}
		if asJSON {
			err = con.JSON(report)
		} else {
			for _, problem := range report.Problems {
				con.Linef("%s", problem)
			}
			con.Progressf("%s in %s.", retro.Count(len(report.Problems), "problem"), retro.Count(report.Files, "agent file"))
		}
		if err == nil && len(report.Problems) > 0 {
			return errReported
		}
		return err
	}
	return command
}
