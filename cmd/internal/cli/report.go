package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"harness/cmd/internal/analysis"
	"harness/cmd/internal/console"
	"harness/retro"
)

func newReportCommand(con *console.Console) *cobra.Command {
	var (
		since              sinceFlag
		focus, handoff     string
		asJSON, asMarkdown bool
	)
	command := &cobra.Command{
		Use:   "report",
		Short: "Show how one session went, what it cost, and what would make the next one better",
		Example: `  harness report --session 3f2a
  harness report --transcript session.jsonl --focus tokens
  harness report --focus wiring --handoff-dir briefs`,
		Args: cobra.NoArgs,
	}
	choice := sessionFlags(command)
	choice.Finished = true
	flags := command.Flags()
	flags.Var(&since, "since", "count only what happened within this `age`, such as 2h, or since a date")
	flags.StringVar(&focus, "focus", "", "show only one `part`: tokens or wiring")
	offer(command, "focus", "tokens", "wiring")
	flags.StringVar(&handoff, "handoff-dir", "", "write the wire-ins and the things to create as briefs in this `folder`")
	flags.BoolVar(&asMarkdown, "markdown", false, "print Markdown")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	command.MarkFlagsMutuallyExclusive("json", "markdown")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if focus = strings.ToLower(focus); focus != "" && focus != analysis.FocusTokens && focus != analysis.FocusWiring {
			return usagef("--focus must be %s or %s", analysis.FocusTokens, analysis.FocusWiring)
		}
		ref, err := choice.Choose(con)
		if err != nil {
			return err
		}
		report, err := analysis.Report(command.Context(), con, ref, since.Time)
		if err != nil {
			return err
		}
		if handoff != "" {
			files, err := analysis.WriteBriefs(report, handoff)
			if err != nil {
				return err
			}
			con.Progressf("%s", strings.Join(append([]string{"Wrote " + retro.Count(len(files), "brief") + "."}, files...), "\n  "))
		}
		if asJSON {
			return con.JSON(report)
		}
		return analysis.ReportPage(report, focus).Show(con, asMarkdown)
	}
	return command
}
