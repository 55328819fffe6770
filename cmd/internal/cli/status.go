package cli

import (
	"github.com/spf13/cobra"

	"harness/cmd/internal/console"
	"harness/cmd/internal/followup"
	"harness/cmd/internal/workspace"
)

func newStatusCommand(con *console.Console) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "status",
		Short: "Show open proposals, waiting candidates, and each category's progress to graduation",
		Example: `  harness status
  harness status --json`,
		Args: cobra.NoArgs,
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON, with the outcome of each lesson")
	command.RunE = func(command *cobra.Command, _ []string) error {
		ws, err := workspace.Open(command.Context(), ".", con)
		if err != nil {
			return err
		}
		defer ws.Close()
		status, err := followup.ReadStatus(command.Context(), ws)
		if err != nil {
			return err
		} else if asJSON {
			return con.JSON(status)
		}
		status.Print(con)
		return nil
	}
	return command
}
