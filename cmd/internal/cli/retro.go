package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"harness/cmd/internal/console"
	"harness/cmd/internal/hook"
	"harness/cmd/internal/learn"
	"harness/cmd/internal/mining"
	"harness/cmd/internal/sessions"
	"harness/cmd/internal/state"
	"harness/cmd/internal/workspace"
	"harness/retro/host/registry"
	"harness/retro/model"
	"harness/retro/session"
)

type retroCommand struct {
	learn.Options
	con                 *console.Console
	choice              *sessions.Choice
	lessons             string
	printPrompt, asJSON bool
	backlog, reviews    bool
	since               sinceFlag
	limit, pull         int
}

func newRetroCommand(con *console.Console) *cobra.Command {
	c := &retroCommand{con: con}
	command := &cobra.Command{
		Use:   "retro",
		Short: "Turn a session's corrections into a pull request",
		Long: `Selects at most three lessons, puts each in its best home, and opens a pull request.
Your files, index and HEAD are never touched. With neither a terminal nor --yes, it only shows the plan.`,
		Example: `  harness retro
  harness retro --session 3f2a --dry-run
  harness retro --transcript session.jsonl --miner embedded --local --yes
  harness retro --backlog --since 14d
  harness retro --reviews --since 30d --miner claude
  harness retro --print-prompt | your-model | harness retro --lessons - --dry-run`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return c.run(command.Context()) },
	}
	c.choice = sessionFlags(command)
	flags := command.Flags()
	flags.StringVar(&c.Miner, "miner", "", "who finds the lessons: "+strings.Join(mining.Miners(), ", ")+" (default: auto)")
	offer(command, "miner", mining.Miners()...)
	flags.BoolVar(&c.printPrompt, "print-prompt", false, "print the miner's prompt and schema, and stop")
	flags.StringVar(&c.lessons, "lessons", "", "take a model's answer from this `file`, or - for standard input")
	flags.BoolVar(&c.DryRun, "dry-run", false, "show the plan, the diff and the pull request text, and write nothing")
	flags.BoolVar(&c.Local, "local", false, "write the branch here, with no push and no pull request")
	flags.BoolVarP(&c.Yes, "yes", "y", false, "do not ask; this also lets proofs run the repository's code, for this run")
	flags.BoolVar(&c.asJSON, "json", false, "print JSON")
	flags.BoolVar(&c.backlog, "backlog", false, "mine every session that has had no retro")
	flags.Var(&c.since, "since", "with --backlog or --reviews, go back this far, such as 14d")
	flags.IntVar(&c.limit, "limit", 0, "with --backlog, mine only the latest `N` sessions")
	flags.IntVar(&c.pull, "pr", 0, "mine the review comments on pull request `N`")
	flags.BoolVar(&c.reviews, "reviews", false, "mine the review comments on recent pull requests (default: 30 days)")
	command.MarkFlagsMutuallyExclusive("print-prompt", "lessons", "backlog", "reviews")
	command.MarkFlagsMutuallyExclusive("transcript", "backlog", "reviews", "pr")
	command.MarkFlagsMutuallyExclusive("session", "backlog", "reviews", "pr")
	return command
}

func (c *retroCommand) run(ctx context.Context) error {
	switch {
	case c.Miner != "" && !slices.Contains(mining.Miners(), strings.ToLower(c.Miner)):
		return usagef("--miner must be one of %s", strings.Join(mining.Miners(), ", "))
	case c.limit < 0 || c.pull < 0:
		return usagef("--limit and --pr take a positive number")
	case c.limit > 0 && !c.backlog:
		return usagef("--limit goes with --backlog")
	case !c.since.IsZero() && !c.backlog && !c.reviews:
		return usagef("--since goes with --backlog or --reviews")
	}
	ws, err := workspace.Open(ctx, ".", c.con)
	if err != nil {
		return err
	}
	defer ws.Close()
	c.RunCode = c.Yes
	var result learn.Result
	switch {
	case c.backlog:
		result, err = learn.Backlog(ctx, ws, c.since.Time, c.limit, c.Options)
	case c.reviews:
		result, err = learn.Reviews(ctx, ws, cmp.Or(c.since.Time, time.Now().AddDate(0, 0, -30)), c.Options)
	case c.pull > 0:
		return c.mine(ctx, ws, learn.Review(c.pull), "")
	default:
		return c.session(ctx, ws)
	}
	return printRetro(c.con, result, err, c.Options, c.asJSON)
}

func (c *retroCommand) session(ctx context.Context, ws *workspace.Workspace) error {
	ref, err := c.choice.Choose(c.con)
	if live, ok := c.unrecorded(ws, ref, err); ok {
		ref = live
	} else if errors.Is(err, sessions.ErrNone) && !c.printPrompt {
		return c.queued(ctx, ws, err)
	} else if err != nil {
		return err
	}
	return c.mine(ctx, ws, learn.Transcript(ref), ref.ID)
}

// unrecorded names the session of a live agent that left no transcript, and so answers from its own memory.
func (c *retroCommand) unrecorded(ws *workspace.Workspace, ref session.Ref, err error) (session.Ref, bool) {
	switch {
	case !c.printPrompt && c.lessons == "":
		return ref, false
	case errors.Is(err, sessions.ErrNone):
		// Some agents give their shell no id. One id a day keeps a repeated answer from counting as a recurrence.
		all, err := sessions.Of(ws.Git.Location)
		return session.Ref{ID: time.Now().Format("20060102") + "-unrecorded"}, err == nil && len(all) == 0
	case hook.HandedOver(ws.State, c.choice.ID):
		ref.ID = c.choice.ID
	}
	return ref, errors.Is(err, registry.ErrNotFound) && ref.ID != ""
}

// queued proposes what waits for the next retro. That every session has had its own is no failure; that there is
// neither a session nor a lesson is.
func (c *retroCommand) queued(ctx context.Context, ws *workspace.Workspace, noSession error) error {
	result, err := learn.Propose(ctx, ws, nil, c.Options)
	if all, _ := sessions.Of(ws.Git.Location); len(all) > 0 {
		c.con.Progressf("Every session has had its retro; `harness sessions` lists them, and --session runs one again.")
	} else if err == nil && len(result.Deliveries)+len(result.Dropped) == 0 {
		return noSession
	}
	return printRetro(c.con, result, err, c.Options, c.asJSON)
}

func (c *retroCommand) mine(ctx context.Context, ws *workspace.Workspace, source learn.Source, sessionID string) (err error) {
	if c.printPrompt {
		prompt, err := learn.Prompt(ctx, ws, source)
		if err == nil {
			_, err = fmt.Fprint(c.con.Out, console.Plain(prompt))
		}
		return err
	}
	if c.lessons != "" {
		if c.Answer, err = c.readAnswer(); err != nil {
			return fmt.Errorf("--lessons: %w", err)
		}
		// This is how the /retro skill calls; a person who chose auto mode has agreed to that.
		consent, _ := ws.State.Consent()
		c.Yes = c.Yes || consent.Mode == state.Auto && !c.con.Interactive
	}
	result, err := learn.From(ctx, ws, source, c.Options)
	if errors.Is(err, learn.ErrUnwritable) && c.Answer != nil && sessionID != "" && !c.Local {
		return c.handOver(ws, sessionID, err)
	}
	return printRetro(c.con, result, err, c.Options, c.asJSON)
}

func (c *retroCommand) readAnswer() ([]byte, error) {
	source := io.Reader(c.con.In)
	if c.lessons != "-" {
		file, err := os.Open(c.lessons)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	return io.ReadAll(io.LimitReader(source, model.MaxAnswer+1))
}

func (c *retroCommand) handOver(ws *workspace.Workspace, sessionID string, cause error) error {
	answer, err := mining.ReadAnswer(c.Answer)
	if err != nil {
		return err
	}
	redacted, err := model.Redact(answer)
	if err != nil {
		return err
	}
	if err := hook.Defer(ws.Git.Location, sessionID, redacted); err != nil {
		return errors.Join(cause, err)
	}
	c.con.Progressf("The git folder is read-only here, so the lessons are handed to the next hook call.")
	return nil
}

// printRetro prints what a retro did, also when it failed after writing a branch.
func printRetro(con *console.Console, result learn.Result, err error, options learn.Options, asJSON bool) error {
	if errors.Is(err, learn.ErrQuit) {
		defer con.Progressf("Stopped; nothing more is proposed.")
		if err = nil; len(result.Deliveries) == 0 && !asJSON {
			return nil
		}
	}
	switch {
	case err != nil && len(result.Deliveries) == 0:
		return err
	case asJSON:
		err = errors.Join(err, con.JSON(result.Report()))
	default:
		result.Print(con, !result.Preview && !options.Yes)
	}
	if result.Preview && !options.DryRun && len(result.Report().Lessons) > 0 {
		con.Progressf("Nothing was changed. Run this again with --yes, or in a terminal, to apply the plan.")
	}
	return err
}
