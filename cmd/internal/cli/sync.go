package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"harness/cmd/internal/console"
	"harness/cmd/internal/followup"
	"harness/cmd/internal/workspace"
)

func newSyncCommand(con *console.Console) *cobra.Command {
	var options followup.Options
	var asJSON bool
	command := &cobra.Command{
		Use:   "sync",
		Short: "Follow up on pull requests: review commands, conflicts, graduation and auto-merge",
		Long: `Carries out /harness comments, rebuilds conflicting branches, deletes finished ones, proposes
graduation, and merges at most one pull request of a graduated category. Your checkout is never touched.`,
		Example: `  harness sync --dry-run
  harness sync`,
		Args: cobra.NoArgs,
	}
	command.Flags().BoolVar(&options.DryRun, "dry-run", false, "give the reason for each decision, and change nothing")
	command.Flags().BoolVarP(&options.RunCode, "yes", "y", false, "let proofs run the repository's code, for this run")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	command.RunE = func(command *cobra.Command, _ []string) error {
		ws, err := workspace.Open(command.Context(), ".", con)
		if err != nil {
			return err
		}
		defer ws.Close()
		report, err := followup.Sync(command.Context(), ws, options)
		switch {
		case err != nil && len(report.Steps) == 0:
		case asJSON:
			err = errors.Join(err, con.JSON(report))
		default:
			report.Print(con)
		}
		return err
	}
	return command
}
