package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"harness/cmd/internal/console"
	"harness/cmd/internal/corrections"
	"harness/cmd/internal/state"
	"harness/gitops"
	"harness/retro"
	"harness/retro/ledger"
)

func newCorrectionsCommand(con *console.Console) *cobra.Command {
	command := &cobra.Command{
		Use:   "corrections",
		Short: "List or count the times that you corrected an agent, or record a correction by hand",
		Example: `  harness corrections list --since 7d
  harness corrections add "Run the migrations before the API tests"`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return usagef("name a subcommand: list, count or add") },
	}
	command.AddCommand(newCorrectionsList(con), newCorrectionsCount(con), newCorrectionsAdd(con))
	return command
}

// correctionsFlags adds the flags that list and count share.
func correctionsFlags(command *cobra.Command) (query func() corrections.Query) {
	var since sinceFlag
	choice := sessionFlags(command)
	command.Flags().Var(&since, "since", "only what was said within this `age`, such as 7d, or since a date")
	return func() corrections.Query { return corrections.Query{Choice: *choice, Since: since.Time} }
}

func newCorrectionsList(con *console.Console) *cobra.Command {
	command := &cobra.Command{
		Use:   "list",
		Short: "List the push-back in this repository's sessions, or in one session",
		Example: `  harness corrections list --since 7d
  harness corrections list --transcript session.jsonl --all --json`,
		Args: cobra.NoArgs,
	}
	query := correctionsFlags(command)
	all := command.Flags().Bool("all", false, "list every human message, not only push-back")
	return printing(con, command,
		func(context.Context, []string) ([]corrections.Message, error) {
			return corrections.List(con, query(), *all)
		},
		func(messages []corrections.Message) { printCorrections(con, messages) })
}

func printCorrections(con *console.Console, messages []corrections.Message) {
	if len(messages) == 0 {
		con.Linef("No corrections found.")
		return
	}
	rows := [][]string{{"SESSION", "TURN", "CLASS", "SCORE", "MESSAGE"}}
	for _, m := range messages {
		id, turn := m.Session, strconv.Itoa(m.Turn)
		if m.Source == retro.FromLedger {
			id, turn = "by hand", "-"
		}
		rows = append(rows, []string{id, turn, string(m.Class), fmt.Sprintf("%.2f", m.Score), retro.Clip(m.Text, 90)})
	}
	con.Table(rows)
}

func newCorrectionsCount(con *console.Console) *cobra.Command {
	command := &cobra.Command{
		Use:   "count",
		Short: "Print the number of corrections that list would show",
		Example: `  harness corrections count --session 3f2a
  harness corrections count --since 30d --json`,
		Args: cobra.NoArgs,
	}
	query := correctionsFlags(command)
	return printing(con, command,
		func(context.Context, []string) (corrections.Counts, error) { return corrections.Count(con, query()) },
		func(counts corrections.Counts) { con.Linef("%d", counts.Corrections) })
}

func newCorrectionsAdd(con *console.Console) *cobra.Command {
	command := &cobra.Command{
		Use:     "add TEXT",
		Short:   "Record a correction for the next retro to consider",
		Example: `  harness corrections add "Run the migrations before the API tests"`,
		Args:    someWords("the text of the correction"),
	}
	return printing(con, command, func(_ context.Context, args []string) (ledger.Candidate, error) {
		const maxChars = 1000
		text := retro.OneLine(strings.Join(args, " "))
		if text == "" || utf8.RuneCountInString(text) > maxChars {
			return ledger.Candidate{}, usagef("give the correction as one sentence of at most %d characters", maxChars)
		}
		repo, err := gitops.Locate(".")
		if err != nil {
			return ledger.Candidate{}, fmt.Errorf("%w: run this in the one that the correction is about", err)
		}
		return corrections.Add(state.In(repo.CommonDir).Ledger(), text)
	}, func(added ledger.Candidate) {
		con.Linef("Recorded %s: %s", added.Lesson.ID, added.Lesson.Rule)
		switch {
		case added.Status == ledger.Queued:
			con.Linef("The next 'harness retro' will consider it.")
		case added.Lesson.Tentative:
			con.Linef("It will not be proposed as it stands: %s. Add it again as one imperative sentence.", added.Reason)
		default:
			con.Linef("It is not queued: %s.", added.Reason)
		}
	})
}
