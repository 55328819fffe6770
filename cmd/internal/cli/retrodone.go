package cli

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"harness/cmd/internal/console"
	"harness/cmd/internal/journal"
	"harness/retro/ledger"
)

func newRetroDoneCommand(con *console.Console) *cobra.Command {
	command := &cobra.Command{
		Use:   "retro-done",
		Short: "Mark a session as having had its retro, or ask which have",
		Example: `  harness retro-done add 3f2a --note "Nothing to learn"
  harness retro-done has 3f2a || harness retro --session 3f2a`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return usagef("name a subcommand: add, list or has") },
	}
	command.AddCommand(newRetroDoneAdd(con), newRetroDoneList(con), newRetroDoneHas(con))
	return command
}

func newRetroDoneAdd(con *console.Console) *cobra.Command {
	command := &cobra.Command{
		Use:     "add [SESSION]",
		Short:   "Mark a session as done; by default the one whose shell this is",
		Example: `  harness retro-done add 3f2a --note "Nothing to learn"`,
		Args:    cobra.MaximumNArgs(1),
	}
	note := command.Flags().String("note", "", "why, as `text`")
	return onJournal(con, command,
		func(j journal.Journal, args []string) (ledger.Retro, error) {
			return j.MarkDone(strings.Join(args, ""), *note)
		},
		func(done ledger.Retro) { con.Linef("Marked %s as done.", done.Session) })
}

func newRetroDoneList(con *console.Console) *cobra.Command {
	command := &cobra.Command{
		Use:     "list",
		Short:   "List the sessions that have had a retro",
		Example: `  harness retro-done list --json`,
		Args:    cobra.NoArgs,
	}
	return onJournal(con, command, func(j journal.Journal, _ []string) ([]ledger.Retro, error) { return j.Finished() }, func(retros []ledger.Retro) {
		if len(retros) == 0 {
			con.Linef("No session has had a retro.")
			return
		}
		rows := [][]string{{"SESSION", "DONE", "MINER", "RESULT"}}
		for _, done := range retros {
			rows = append(rows, []string{done.Session, done.Time.Local().Format(time.DateOnly), cmp.Or(done.Miner, "by hand"), cmp.Or(done.PullRequest, done.Note)})
		}
		con.Table(rows)
	})
}

func newRetroDoneHas(con *console.Console) *cobra.Command {
	command := &cobra.Command{
		Use:     "has [SESSION]",
		Short:   "Print whether a session has had a retro, and fail if it has not",
		Example: `  harness retro-done has 3f2a || harness retro --session 3f2a`,
		Args:    cobra.MaximumNArgs(1),
	}
	return onJournal(con, command, func(j journal.Journal, args []string) (answer, error) {
		done, err := j.IsDone(strings.Join(args, ""))
		return answer(done), err
	}, func(done answer) { con.Linef("%t", done) })
}

// answer is a yes or no that a shell can test.
type answer bool

func (a answer) Failed() bool { return !bool(a) }
