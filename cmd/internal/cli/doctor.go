package cli

import (
	"context"

	"github.com/spf13/cobra"

	"harness/cmd/internal/console"
	"harness/cmd/internal/doctor"
)

func newDoctorCommand(con *console.Console) *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check hooks, history, miner and GitHub access, and say how to fix them",
		Long: `Checks each step from a correction to a pull request, and lists recent background failures.
It calls no model. The exit status is 1 if a check fails; warnings do not count.`,
		Example: "  harness doctor",
		Args:    cobra.NoArgs,
	}
	return printing(con, command,
		func(ctx context.Context, _ []string) (doctor.Report, error) { return doctor.Examine(ctx, con) },
		func(report doctor.Report) { report.Print(con) })
}
