package cli

import (
	"github.com/spf13/cobra"

	"harness/cmd/internal/console"
	"harness/cmd/internal/hook"
)

func newHookCommand(con *console.Console) *cobra.Command {
	var options hook.Options
	// An agent takes a failing hook for a refusal, so not even wrong usage fails.
	mention := func(err error) {
		if err != nil {
			con.Progressf("harness hook: %v", err)
		}
	}
	command := &cobra.Command{
		Use:   "hook",
		Short: "Answer an agent's hook call (set up by harness init)",
		Long: `Reads the agent's payload on standard input, and prints nothing or one JSON object.
It always exits with 0; harness doctor shows what went wrong.`,
		Example:            "  harness hook --host claude < payload.json",
		Args:               cobra.ArbitraryArgs,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(command *cobra.Command, _ []string) error {
			if con.Interactive {
				return command.Help()
			}
			mention(hook.Run(command.Context(), options, con.In, con.Out))
			return nil
		},
	}
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		mention(err)
		return nil
	})
	command.Flags().StringVar(&options.Host, "host", "", "the agent in whose settings the hook stands (default: told from the payload)")
	command.Flags().StringVar(&options.Clone, "clone", "", "act only in the clone with this git `folder`")
	return command
}

func newWorkerCommand(con *console.Console) *cobra.Command {
	return &cobra.Command{
		Use:    hook.WorkerCommand,
		Short:  "Run the background retros that hooks have asked for",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE:   func(command *cobra.Command, _ []string) error { return hook.Work(command.Context(), con) },
	}
}
