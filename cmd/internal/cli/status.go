package cli

import (
	"github.com/spf13/cobra"

	"harness/cmd/internal/console"
	"harness/cmd/internal/followup"
)

func newStatusCommand(con *console.Console) *cobra.Command {
	command := &cobra.Command{
		Use:   "status",
		Short: "Show open proposals, waiting candidates, and each category's progress to graduation",
		Example: `  harness status
  harness status --json`,
		Args: cobra.NoArgs,
	}
	onWorkspace(con, command, followup.ReadStatus, func(status followup.Status) { status.Print(con) })
	command.Flag("json").Usage += ", with the outcome of each lesson"
	return command
}
