package cli

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"harness/cmd/internal/analysis"
	"harness/cmd/internal/console"
	"harness/cmd/internal/learn"
	"harness/cmd/internal/workspace"
)

type auditCommand struct {
	learn.Options
	con                         *console.Console
	since                       sinceFlag
	limit                       int
	out                         string
	propose, asJSON, asMarkdown bool
}

func newAuditCommand(con *console.Console) *cobra.Command {
	c := &auditCommand{con: con}
	command := &cobra.Command{
		Use:   "audit",
		Short: "Show, from many sessions, what to create, improve, retire and keep",
		Long: `Reads this repository's sessions of every agent, except the running one, with no model and no network.
It prints the audit, and saves it as SESSION_RETRO.md and SESSION_RETRO.html in the git folder, or where --out says.`,
		Example: `  harness audit
  harness audit --since 30d --out retro
  harness audit --propose --dry-run`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return c.run(command.Context()) },
	}
	flags := command.Flags()
	flags.IntVar(&c.limit, "limit", 400, "read only the latest `N` sessions")
	flags.Var(&c.since, "since", "read only sessions active within this `age`, such as 30d, or since a date")
	flags.StringVar(&c.out, "out", "", "write SESSION_RETRO.md and SESSION_RETRO.html in this `folder`")
	flags.BoolVar(&c.asMarkdown, "markdown", false, "print Markdown")
	flags.BoolVar(&c.asJSON, "json", false, "print JSON")
	flags.BoolVar(&c.propose, "propose", false, "take the top three changes that harness can make to a pull request")
	flags.BoolVar(&c.DryRun, "dry-run", false, "with --propose, show the plan and write nothing")
	flags.BoolVar(&c.Local, "local", false, "with --propose, write the branch here, with no push")
	flags.BoolVarP(&c.Yes, "yes", "y", false, "with --propose, do not ask")
	command.MarkFlagsMutuallyExclusive("markdown", "json")
	command.MarkFlagsMutuallyExclusive("markdown", "propose")
	return command
}

func (c *auditCommand) run(ctx context.Context) error {
	switch {
	case c.limit < 1:
		return usagef("--limit must be at least 1")
	case !c.propose && (c.DryRun || c.Local || c.Yes):
		return usagef("--dry-run, --local and --yes go with --propose")
	}
	ws, err := workspace.Open(ctx, ".", c.con)
	if err != nil {
		return err
	}
	defer ws.Close()
	audit, err := analysis.Audit(ctx, ws, c.since.Time, c.limit)
	if err != nil {
		return err
	}
	page := analysis.AuditPage(audit, filepath.Base(ws.Git.MainRoot()))
	write := func(dir string) error {
		files, err := analysis.WriteAudit(page, dir)
		if err == nil {
			c.con.Progressf("Wrote %s.", strings.Join(files, " and "))
		}
		return err
	}
	if c.out != "" {
		if err := write(c.out); err != nil {
			return err
		}
	}
	switch {
	case c.propose:
		result, err := learn.Propose(ctx, ws, audit.TopLessons(), c.Options)
		return printRetro(c.con, result, err, c.Options, c.asJSON)
	case c.asJSON:
		return c.con.JSON(audit)
	case c.asMarkdown:
		return page.Show(c.con, true)
	case c.out == "":
		page.Print(c.con)
		if err := write(ws.State.Path("cache")); err != nil { // an audit works with a read-only .git
			c.con.Progressf("warning: %v; --out names another folder for the files", err)
		}
	}
	return nil
}
