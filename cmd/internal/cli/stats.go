package cli

import (
	"github.com/spf13/cobra"

	"harness/cmd/internal/console"
	"harness/cmd/internal/journal"
	"harness/cmd/internal/page"
	"harness/retro"
	"harness/retro/insight"
)

func newStatsCommand(con *console.Console) *cobra.Command {
	var since sinceFlag
	command := &cobra.Command{
		Use:     "stats",
		Short:   "Show the hit rate and calibration of predictions, and what skills did",
		Example: `  harness stats --since 30d`,
		Args:    cobra.NoArgs,
	}
	command.Flags().Var(&since, "since", "only what was recorded within this `age`, such as 30d, or since a date")
	return onJournal(con, command, func(j journal.Journal, _ []string) (insight.Stats, error) { return j.Stats(since.Time) },
		func(stats insight.Stats) {
			lead := retro.Count(stats.Scored()+len(stats.Open), "prediction") + "; `harness predict` and `harness skill-fired` add to it."
			page.Page{Title: "Ledger", Lead: lead, Sections: journal.Sections(stats)}.Print(con)
		})
}
