package cli

import (
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"harness/cmd/internal/console"
	"harness/cmd/internal/learn"
	"harness/cmd/internal/trace"
	"harness/cmd/internal/workspace"
)

func newWhyCommand(con *console.Console) *cobra.Command {
	const wanted = "a lesson's id, or a file and line such as AGENTS.md:12"
	command := &cobra.Command{
		Use:     "why ID|FILE:LINE",
		Short:   "Show where a rule came from",
		Example: "  harness why AGENTS.md:12\n  harness why 5f0c1a9e --json",
		Args:    oneArg(wanted),
	}
	return onWorkspace(con, command, func(ctx context.Context, ws *workspace.Workspace) (trace.Origin, error) {
		tracer, err := trace.New(ctx, ws)
		if err != nil {
			return trace.Origin{}, err
		}
		subject := command.Flags().Arg(0)
		colon := strings.LastIndex(subject, ":")
		if colon < 0 {
			return tracer.Lesson(ctx, strings.ToLower(subject))
		}
		line, err := strconv.Atoi(subject[colon+1:])
		if err != nil {
			return trace.Origin{}, usagef("give %s", wanted)
		}
		return tracer.Line(ctx, subject[:colon], line)
	}, func(origin trace.Origin) { printOrigin(con, origin) })
}

func printOrigin(con *console.Console, origin trace.Origin) {
	con.Styledf(console.Bold, "%s", origin.Rule)
	var rows [][]string
	add := func(name, value string) {
		if value != "" {
			rows = append(rows, []string{name, value})
		}
	}
	add("Lesson", origin.ID)
	add("Status", origin.Status)
	add("Category", string(origin.Category))
	add("Route", origin.Reason)
	add("Commit", origin.Commit)
	add("Pull request", origin.PullRequest)
	add("Sessions", strings.Join(origin.Sessions, ", "))
	for _, evidence := range origin.Evidence {
		add("Evidence", learn.Describe(evidence))
	}
	con.Table(rows)
}
