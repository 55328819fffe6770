package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"harness/cmd/internal/console"
	"harness/cmd/internal/hook"
	"harness/cmd/internal/state"
	"harness/gitops"
	"harness/retro/host"
	"harness/retro/host/registry"
)

// Options are the flags of init.
type Options struct {
	// Agents is empty for those in use, or with Remove for all.
	Agents []host.Hooked
	// Mode and RunCode keep their recorded values where they are not given.
	Mode    state.Mode
	RunCode *bool

	// ActionSource, if set, asks for the workflow, and is where that gets harness from.
	ActionSource string

	Shared, Remove, DryRun, Yes bool
}

// Run shows the plan, asks, and applies it.
func Run(ctx context.Context, con *console.Console, options Options) error {
	repo, err := gitops.Open(ctx, ".")
	if err != nil {
		return err
	}
	defer repo.Close()
	dir := state.In(repo.CommonDir)
	recorded, err := dir.Consent()
	// A damaged one grants nothing, and init is how to give it anew.
	if err != nil && !state.IsDamaged(err) {
		return err
	}
	consent := options.consent(recorded)
	plan, err := options.plan(ctx, repo, recorded)
	if err != nil {
		// A faulty file must not keep a person from withdrawing their consent.
		if less := withdrawn(recorded, consent); less != recorded && !options.DryRun && (options.Yes || con.Interactive) {
			return errors.Join(err, cmp.Or(dir.SetConsent(less), errors.New("no file was changed, but your consent is withdrawn")))
		}
		return err
	}
	plan.show(con, options.DryRun)
	if consent.Mode != "" {
		if recorded.Mode == "" && con.Interactive && !options.Yes && !options.DryRun {
			if err := options.interview(con, &consent); err != nil {
				return err
			}
		}
		con.Linef("Mode: %s (%s).", consent.Mode, consent.Mode.Meaning())
	}
	if consent.RunCode {
		con.Linef("Proofs and after-edit tasks may run this repository's code.")
	}

	switch {
	case options.DryRun:
		return nil
	case len(plan.Writes) == 0 && consent == recorded:
		con.Linef("Nothing to change.")
		return plan.Apply()
	case !options.Yes && !con.Interactive:
		return errors.New("nothing was changed, since there is no terminal to ask on; add --yes to go ahead")
	case !options.Yes:
		if yes, err := con.Confirm("Go ahead?"); err != nil || !yes {
			return cmp.Or(err, errors.New("nothing was changed"))
		}
	}
	if err := plan.Apply(); err != nil {
		return err
	}
	if err := dir.SetConsent(consent); err != nil {
		return err
	}
	if options.Remove {
		con.Styledf(console.Green, "Removed.")
		return nil
	}
	con.Styledf(console.Green, "Done. New agent sessions use the hooks; `harness doctor` checks them.")
	return hook.OpenMailbox(dir)
}

func (o Options) plan(ctx context.Context, repo *gitops.Repo, recorded state.Consent) (*Plan, error) {
	if o.Remove {
		return Remove(ctx, repo, o.Agents, o.Shared)
	}
	// Whoever comes back to change their consent has chosen their agents already.
	if len(o.Agents) == 0 && recorded.Mode != "" && (o.Mode != "" || o.RunCode != nil) {
		o.Agents = slices.DeleteFunc(registry.Hooked(), func(agent host.Hooked) bool {
			installed, err := Installed(repo.Location, agent)
			return err == nil && installed.File == ""
		})
	}
	if len(o.Agents) == 0 {
		o.Agents = Detect(repo.Root)
	}
	if len(o.Agents) == 0 && o.ActionSource == "" {
		return nil, fmt.Errorf("found no coding agent on this machine; name yours with --host (%s)", registry.HookedNames())
	}
	plan, err := Install(ctx, repo, o.Agents, o.Shared)
	if err == nil && o.ActionSource != "" {
		err = plan.addWorkflow(o.ActionSource)
	}
	return plan, err
}

// consent applies the flags to what was recorded.
func (o Options) consent(consent state.Consent) state.Consent {
	switch {
	case o.Remove && len(o.Agents) == 0:
		return state.Consent{}
	case o.Remove:
		return consent
	case o.RunCode != nil:
		consent.RunCode = *o.RunCode
	}
	consent.SetMode(cmp.Or(o.Mode, consent.Mode, state.Nudge))
	return consent
}

// withdrawn returns the recorded consent less what the new one takes back.
func withdrawn(recorded, consent state.Consent) state.Consent {
	if recorded.Mode == state.Auto {
		recorded.SetMode(consent.Mode)
	}
	recorded.RunCode = recorded.RunCode && consent.RunCode
	return recorded
}

// interview asks for what the flags leave open.
func (o Options) interview(con *console.Console, consent *state.Consent) (err error) {
	if o.Mode == "" {
		con.Progressf("\n%s", Modes())
	}
	for o.Mode.Meaning() == "" {
		answer, err := con.Ask("Which mode? [nudge]")
		if err != nil {
			return err
		}
		o.Mode = cmp.Or(state.Mode(strings.ToLower(answer)), state.Nudge)
	}
	consent.SetMode(o.Mode)
	if o.RunCode == nil && !consent.RunCode {
		consent.RunCode, err = con.Confirm("May harness run this repository's code, to prove a linter rule or to format after an edit?")
	}
	return err
}

// Modes describes the modes, one a line.
func Modes() string {
	var lines []string
	for _, mode := range []state.Mode{state.Nudge, state.Gate, state.Auto} {
		lines = append(lines, fmt.Sprintf("  %-5s  %s", mode, mode.Meaning()))
	}
	return strings.Join(lines, "\n")
}

func (p *Plan) show(con *console.Console, diff bool) {
	var rows [][]string
	for _, write := range p.Writes {
		rows = append(rows, []string{write.Verb(), write.Label, write.Purpose})
		if diff {
			con.Diff(udiff.Unified(write.Label, write.Label, string(write.Before), string(write.After)))
		}
	}
	con.Table(rows)
	for _, note := range p.Notes {
		con.Styledf(console.Yellow, "%s", note)
	}
}
