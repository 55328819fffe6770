package cli

import (
	"context"

	"github.com/spf13/cobra"

	"harness/cmd/internal/console"
	"harness/cmd/internal/journal"
	"harness/cmd/internal/workspace"
)

// fallible is a result that fails its command, once it is printed.
type fallible interface{ Failed() bool }

// printing makes run the work of a command, whose result is printed by show unless JSON is asked for.
func printing[T any](con *console.Console, command *cobra.Command, run func(context.Context, []string) (T, error), show func(T)) *cobra.Command {
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.RunE = func(command *cobra.Command, args []string) error {
		result, err := run(command.Context(), args)
		if err != nil {
			return err
		}
		if *asJSON {
			err = con.JSON(result)
		} else {
			show(result)
		}
		if outcome, ok := any(result).(fallible); ok && err == nil && outcome.Failed() {
			return errReported
		}
		return err
	}
	return command
}

// onWorkspace is printing for work on the current clone.
func onWorkspace[T any](con *console.Console, command *cobra.Command, run func(context.Context, *workspace.Workspace) (T, error), show func(T)) *cobra.Command {
	return printing(con, command, func(ctx context.Context, _ []string) (result T, err error) {
		ws, err := workspace.Open(ctx, ".", con)
		if err != nil {
			return result, err
		}
		defer ws.Close()
		return run(ctx, ws)
	}, show)
}

// onJournal is printing for work on the ledger alone.
func onJournal[T any](con *console.Console, command *cobra.Command, run func(journal.Journal, []string) (T, error), show func(T)) *cobra.Command {
	return printing(con, command, func(_ context.Context, args []string) (result T, err error) {
		j, err := journal.Open()
		if err != nil {
			return result, err
		}
		return run(j, args)
	}, show)
}
