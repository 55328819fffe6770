// Package cli is the command line. A command parses its flags, calls one workflow and prints.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"harness/cmd/internal/console"
)

// version is set by the release build.
var version string

// usageError is wrong usage that only a command's own code can see.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errReported fails a command that has already printed why.
var errReported = errors.New("reported")

// Run runs one command and returns its exit status: 0 for success, 1 for failure and 2 for wrong usage.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	con := console.New(stdin, stdout, stderr)
	root := &cobra.Command{
		Use:   "harness",
		Short: "Turn the corrections you give your coding agent into reviewed pull requests",
		Example: `  harness retro --backlog --dry-run   # what your past sessions would teach
  harness retro                       # one session to a pull request; it asks first
  harness init                        # let your agent's hooks notice lessons for you`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	addCommands(root, con)
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	addBuiltins(root)
	started := false
	markStart(root, &started)

	command, err := root.ExecuteContextC(context.Background())
	switch err = cmp.Or(err, con.Lost); {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return 1
	case !started || errors.As(err, new(usageError)):
		con.Progressf("harness: %v\nRun '%s --help' for usage.", err, command.CommandPath())
		return 2
	}
	con.Progressf("harness: %v%s", err, diskAdvice(err))
	return 1
}

// diskAdvice adds the way out to a write that found no room. It goes by words, since git tells the cause in no other
// way, and leaves it out for a ref.
func diskAdvice(err error) string {
	for _, sign := range []string{"no space left", "not enough space", "disk quota exceeded", "couldn't write '"} {
		if strings.Contains(strings.ToLower(err.Error()), sign) {
			return "\nThe disk seems to be full; free some space and run the command again."
		}
	}
	return ""
}

// addCommands lists every command, in the groups and the order that the help shows.
func addCommands(root *cobra.Command, con *console.Console) {
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
		}
		root.AddCommand(commands...)
	}
	group("Propose changes", newRetroCommand(con), newSessionsCommand(con), newLintCommand(con))
	group("Set up", newInitCommand(con), newDoctorCommand(con), newHookCommand(con), newWorkerCommand(con))
	group("Follow the review", newStatusCommand(con), newSyncCommand(con), newWhyCommand(con))
	group("Study sessions", newReportCommand(con), newAuditCommand(con))
	group("Keep the ledger", newCorrectionsCommand(con), newPredictCommand(con), newOutcomeCommand(con),
		newStatsCommand(con), newSkillFiredCommand(con), newRetroDoneCommand(con))
}

// addBuiltins adds cobra's help and completion, which by themselves take an unknown word for success.
func addBuiltins(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "help":
			command.Args = func(_ *cobra.Command, topic []string) error {
				_, _, err := root.Find(topic)
				return err
			}
		case "completion":
			command.Example = "  source <(harness completion bash)\n  harness completion zsh --help"
			command.RunE = func(*cobra.Command, []string) error { return usagef("name a shell: bash, zsh, fish or powershell") }
		}
	}
}

// markStart notes when a command's own code begins: any error before that is cobra's, and so is wrong usage.
func markStart(command *cobra.Command, started *bool) {
	if run := command.RunE; run != nil {
		command.RunE = func(command *cobra.Command, args []string) error {
			*started = true
			return run(command, args)
		}
	}
	for _, child := range command.Commands() {
		markStart(child, started)
	}
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
