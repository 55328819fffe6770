package cli

import (
	"github.com/spf13/cobra"

	"harness/cmd/internal/console"
	"harness/cmd/internal/doctor"
)

func newDoctorCommand(con *console.Console) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check hooks, history, miner and GitHub access, and say how to fix them",
		Long: `Checks each step from a correction to a pull request, and lists recent background failures.
It calls no model. The exit status is 1 if a check fails; warnings do not count.`,
		Example: "  harness doctor",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			report, err := doctor.Examine(command.Context(), con)
			if err != nil {
				return err
			}
			if asJSON {
				err = con.JSON(report)
			} else {
				report.Print(con)
			}
			if err == nil && report.Failed() {
				return errReported
			}
			return err
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the checks as JSON")
	return command
}
