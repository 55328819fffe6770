package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"harness/cmd/internal/console"
	"harness/cmd/internal/sessions"
	"harness/gitops"
	"harness/retro"
	"harness/retro/host"
	"harness/retro/host/registry"
	"harness/retro/session"
)

func newSessionsCommand(con *console.Console) *cobra.Command {
	var all, asJSON bool
	command := &cobra.Command{
		Use:   "sessions",
		Short: "List this repository's agent sessions, or show how much of one can be read",
		Example: `  harness sessions
  harness sessions --all --json
  harness sessions --session 3f2a`,
		Args: cobra.NoArgs,
	}
	choice := sessionFlags(command)
	command.Flags().BoolVar(&all, "all", false, "list the sessions of every folder")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	command.MarkFlagsMutuallyExclusive("all", "transcript")
	command.MarkFlagsMutuallyExclusive("all", "session")
	command.RunE = func(*cobra.Command, []string) error {
		if choice.Given() {
			return showSession(con, *choice, asJSON)
		}
		return listSessions(con, all, asJSON)
	}
	return command
}

func listSessions(con *console.Console, all, asJSON bool) error {
	var refs []session.Ref
	repo, err := gitops.Locate(".")
	switch {
	case all:
		refs, err = registry.Discover(host.Anywhere)
	case err != nil:
		return fmt.Errorf("%w: run this in one, or pass --all", err)
	default:
		refs, err = sessions.Of(repo)
	}
	if err != nil {
		con.Progressf("warning: %v", err)
	}
	entries, err := sessions.Entries(refs)
	switch {
	case err != nil:
		return err
	case asJSON:
		return con.JSON(entries)
	case len(entries) == 0:
		con.Linef("No sessions found. 'harness doctor' shows which agents have any history here.")
		return nil
	}
	heading, about := "FIRST MESSAGE", sessions.Opening
	if all {
		heading, about = "FOLDER", func(ref session.Ref) string { return ref.Dir }
	}
	texts, _ := retro.OnAllCores(refs, func(ref session.Ref) (string, error) { return about(ref), nil })
	rows := [][]string{{"SESSION", "AGENT", "LAST ACTIVE", "RETRO", heading}}
	for i, entry := range entries {
		status := "-"
		if entry.Awaits {
			status = "awaited"
		}
		rows = append(rows, []string{entry.ID, entry.Host, sessions.When(entry.Ref), status, texts[i]})
	}
	con.Table(rows)
	return nil
}

func showSession(con *console.Console, choice sessions.Choice, asJSON bool) error {
	ref, err := choice.Choose(con)
	if err != nil {
		return err
	}
	summary, err := sessions.Summarise(ref)
	if err != nil {
		return err
	}
	if asJSON {
		return con.JSON(summary)
	}
	con.Table([][]string{
		{"Session", ref.ID + " (" + ref.Host + ")"},
		{"File", ref.Path},
		{"Folder", ref.Dir},
		{"Read", sessions.Covered(summary.Coverage)},
		{"Human messages", fmt.Sprint(summary.HumanMessages)},
		{"Replies", fmt.Sprint(summary.Replies)},
		{"Tool calls", fmt.Sprint(summary.ToolCalls)},
	})
	if summary.HumanMessages == 0 {
		con.Linef("\nNo human message was found, so a retro has nothing to read.")
	}
	return nil
}
