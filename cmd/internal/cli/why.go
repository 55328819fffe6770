package cli

import (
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
	var asJSON bool
	command := &cobra.Command{
		Use:     "why ID|FILE:LINE",
		Short:   "Show where a rule came from",
		Example: "  harness why AGENTS.md:12\n  harness why 5f0c1a9e --json",
		Args:    oneArg(wanted),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			ws, err := workspace.Open(ctx, ".", con)
			if err != nil {
				return err
			}
			defer ws.Close()
			tracer, err := trace.New(ctx, ws)
			if err != nil {
				return err
			}
			var origin trace.Origin
			if colon := strings.LastIndex(args[0], ":"); colon < 0 {
				origin, err = tracer.Lesson(ctx, strings.ToLower(args[0]))
			} else if line, parseErr := strconv.Atoi(args[0][colon+1:]); parseErr != nil {
				return usagef("give %s", wanted)
			} else {
				origin, err = tracer.Line(ctx, args[0][:colon], line)
			}
			if err != nil {
				return err
			} else if asJSON {
				return con.JSON(origin)
			}
			printOrigin(con, origin)
			return nil
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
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
