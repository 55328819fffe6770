package cli

import (
	"github.com/spf13/cobra"

	"harness/cmd/internal/console"
	"harness/cmd/internal/setup"
	"harness/cmd/internal/state"
	"harness/retro/host/registry"
)

func newInitCommand(con *console.Console) *cobra.Command {
	var (
		options         setup.Options
		hosts           []string
		runCode, action bool
	)
	command := &cobra.Command{
		Use:   "init",
		Short: "Set up the hooks and the /retro skill of your agents in this clone",
		Long: `Finds the agents that you use, shows what it will write, and asks. No tracked file changes
without --shared. Run it again to change the mode.

Modes:
` + setup.Modes(),
		Example: `  harness init
  harness init --host claude,codex --mode auto --yes
  harness init --remove`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var err error
			if options.Agents, err = registry.HookedByName(hosts...); err != nil {
				return usagef("--host: %w", err)
			}
			if options.Mode != "" && options.Mode.Meaning() == "" {
				return usagef("--mode must be %s, %s or %s", state.Nudge, state.Gate, state.Auto)
			}
			if action != (options.ActionSource != "") {
				return usagef("--action goes with --action-source, the https address from which the workflow gets harness")
			}
			if command.Flags().Changed("run-code") {
				options.RunCode = &runCode
			}
			return setup.Run(command.Context(), con, options)
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&hosts, "host", nil, "the `agents` to set up (default: those that you use)")
	flags.StringVar((*string)(&options.Mode), "mode", "", "nudge, gate or auto (default: as before, or nudge)")
	offer(command, "mode", string(state.Nudge), string(state.Gate), string(state.Auto))
	flags.BoolVar(&runCode, "run-code", false, "allow proofs and after-edit tasks to run this repository's code")
	flags.BoolVar(&options.Shared, "shared", false, "write files for you to commit, so that the whole team gets the hooks")
	flags.BoolVar(&action, "action", false, "also write a GitHub Actions workflow that runs harness sync")
	flags.StringVar(&options.ActionSource, "action-source", "", "the https `address` of a release archive (.tar.gz) of harness, or of its git repository[#REF]")
	flags.BoolVar(&options.Remove, "remove", false, "undo init, and withdraw your consent")
	flags.BoolVar(&options.DryRun, "dry-run", false, "show the changes as a diff, and write nothing")
	flags.BoolVarP(&options.Yes, "yes", "y", false, "do not ask; this alone never turns on auto mode or --run-code")
	for _, flag := range []string{"mode", "run-code", "action"} {
		command.MarkFlagsMutuallyExclusive("remove", flag)
	}
	return command
}
