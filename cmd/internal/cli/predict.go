package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"harness/cmd/internal/console"
	"harness/cmd/internal/journal"
	"harness/retro/ledger"
)

func newPredictCommand(con *console.Console) *cobra.Command {
	var p ledger.Prediction
	command := &cobra.Command{
		Use:     "predict CLAIM",
		Short:   "Record what you expect to happen, and print the prediction's id",
		Example: `  harness predict "The API tests pass once the index is added" --confidence 0.8 --category tests`,
		Args:    someWords("the claim: what you expect to happen"),
	}
	command.Flags().Func("confidence", "the `chance` that it comes true, such as 0.8 or 80%", func(value string) error {
		number, isPercent := strings.CutSuffix(value, "%")
		chance, err := strconv.ParseFloat(number, 64)
		if isPercent {
			chance /= 100
		}
		if p.Confidence = &chance; err == nil && chance >= 0 && chance <= 1 {
			return nil
		}
		return errors.New("give a number from 0 to 1, or a percentage such as 80%")
	})
	command.Flags().StringVar(&p.Category, "category", "", "a `word` to group it by")
	command.Flags().StringVar(&p.Session, "session", "", "the session's `id` (default: the one whose shell this is)")
	return onJournal(con, command, func(j journal.Journal, args []string) (ledger.Prediction, error) {
		if p.Claim = strings.Join(args, " "); strings.TrimSpace(p.Claim) == "" {
			return p, usagef("say what you expect, in one sentence")
		}
		return j.Add(p)
	}, func(p ledger.Prediction) { con.Linef("%s", p.ID) })
}

func newOutcomeCommand(con *console.Console) *cobra.Command {
	command := &cobra.Command{
		Use:     "outcome [ID] --result hit|miss",
		Short:   "Record how a prediction turned out; the id may be left out if only one is open",
		Example: `  harness outcome k3v7q2xa --result miss --note "The tests also need the seed data"`,
		Args:    cobra.MaximumNArgs(1),
	}
	given := command.Flags().String("result", "", "the `result`: hit or miss")
	offer(command, "result", "hit", "miss")
	note := command.Flags().String("note", "", "what happened instead, as `text`")
	return onJournal(con, command, func(j journal.Journal, args []string) (ledger.Prediction, error) {
		result := ledger.Result(strings.ToLower(*given))
		if result != ledger.Hit && result != ledger.Miss {
			return ledger.Prediction{}, usagef("--result must be hit or miss")
		}
		return j.Settle(strings.Join(args, ""), result, *note)
	}, func(p ledger.Prediction) { con.Linef("Recorded %s as a %s: %s", p.ID, p.Result, p.Claim) })
}
