// Package doctor checks all that lies between a correction and a pull request, and says how to mend it.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"harness/cmd/internal/config"
	"harness/cmd/internal/console"
	"harness/cmd/internal/hook"
	"harness/cmd/internal/setup"
	"harness/cmd/internal/state"
	"harness/cmd/internal/workspace"
	"harness/gitops/github"
	"harness/retro"
	"harness/retro/ledger"
	"harness/retro/shell"
	"harness/route"
	"harness/route/guard"
)

// Status is the result of a check.
type Status string

// The statuses. A warning leaves harness working, with less effect.
const (
	OK      Status = "ok"
	Warning Status = "warn"
	Failure Status = "fail"
)

// Check is one finding.
type Check struct {
	Name string `json:"name"`
	// Host is the agent that the check is about, if any.
	Host   string `json:"host,omitempty"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	// Fix is the command, or failing that the step, that mends it.
	Fix string `json:"fix,omitempty"`
}

func passed(format string, args ...any) Check {
	return Check{Status: OK, Detail: fmt.Sprintf(format, args...)}
}

func warning(fix, format string, args ...any) Check {
	return Check{Status: Warning, Detail: fmt.Sprintf(format, args...), Fix: fix}
}

func failure(fix string, err error) Check {
	return Check{Status: Failure, Detail: retro.OneLine(err.Error()), Fix: fix}
}

// Report is all findings.
type Report struct {
	Checks []Check `json:"checks"`
}

// Failed reports whether something keeps harness from working.
func (r Report) Failed() bool {
	return slices.ContainsFunc(r.Checks, func(check Check) bool { return check.Status == Failure })
}

// Print shows the findings, each agent's under its name.
func (r Report) Print(con *console.Console) {
	styles := map[Status]console.Style{OK: console.Green, Warning: console.Yellow, Failure: console.Red}
	host := ""
	for _, check := range r.Checks {
		if check.Host != host {
			host = check.Host
			con.Styledf(console.Bold, "\n%s", host)
		}
		con.Styledf(styles[check.Status], "%-4s  %-12s  %s", check.Status, check.Name, check.Detail)
		if check.Fix != "" {
			con.Linef("%20sfix: %s", "", check.Fix)
		}
	}
}

// exam is one run of the checks.
type exam struct {
	Report
	*workspace.Workspace
	consent  state.Consent
	activity hook.Activity
	files    route.Repo
}

// Examine runs the checks. It calls no model, and changes nothing in the repository or on GitHub.
func Examine(ctx context.Context, con *console.Console) (Report, error) {
	if _, err := config.LoadPersonal(); err != nil {
		file, _ := config.PersonalFile()
		var e exam
		e.add("", "settings", failure("correct "+file+"; until then no retro runs, and nothing else can be checked", err))
		return e.Report, nil
	}
	ws, err := workspace.Open(ctx, ".", con)
	if err != nil {
		return Report{}, err
	}
	defer ws.Close()
	tree, err := ws.Git.WorkTree(ctx)
	if err != nil {
		return Report{}, err
	}
	e := exam{Workspace: ws, files: route.Repo{Tree: tree, Checkout: os.DirFS(ws.Git.Root)}.Cached()}
	e.add("", "binary", binary())
	e.add("", "mode", e.mode())
	e.add("", "settings", e.settings())
	e.add("", "github", e.github(ctx))
	e.add("", "background", e.background()...)
	e.agents()
	return e.Report, nil
}

func (e *exam) add(host, name string, checks ...Check) {
	for _, check := range checks {
		check.Host, check.Name = host, name
		e.Checks = append(e.Checks, check)
	}
}

func binary() Check {
	program, onPath, err := setup.Program()
	if err != nil {
		return failure("install harness again", err)
	} else if !onPath {
		return warning(`export PATH=`+shell.Join(filepath.Dir(program))+`:"$PATH"`, "the PATH does not lead to %s, so shared hooks would not run it", program)
	}
	return passed("%s", program)
}

func (e *exam) mode() Check {
	var err error
	if e.consent, err = e.State.Consent(); err != nil {
		return failure("harness init", err)
	}
	mode := cmp.Or(e.consent.Mode, state.Nudge)
	return passed("%s: %s", mode, mode.Meaning())
}

func (e *exam) settings() Check {
	team, err := config.LoadTeam(e.files)
	if err != nil {
		return failure("correct "+config.TeamFile, err)
	}
	e.files.Budgets = route.Budgets(team.Budgets)
	switch set, err := guard.Load(e.files.Checkout); {
	case err != nil:
		return failure("correct "+guard.File+"; until then no guard is enforced", err)
	case len(set.AfterEdit) > 0 && !e.consent.RunCode:
		return warning("harness init --run-code", "the after-edit tasks in %s may not run in this clone", guard.File)
	default:
		return passed("%s and %s", retro.Count(len(set.Guards), "guard"), retro.Count(len(set.AfterEdit), "after-edit task"))
	}
}

func (e *exam) github(ctx context.Context) Check {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	hub, err := e.GitHub(ctx)
	if err != nil {
		check := failure("gh auth login", err)
		if remote, ok := e.Git.BaseRemote(); !ok {
			check.Fix = "git remote add origin URL, or use `harness retro --local`"
		} else if errors.Is(err, github.ErrNotGitHub) {
			check.Fix = shell.Join("git", "remote", "set-url", remote.Name, "URL") + " if the repository is on GitHub, or use `harness retro --local`"
		} else if !errors.Is(err, github.ErrNoToken) && !errors.As(err, new(*github.Error)) {
			check.Fix = "gh auth status"
		}
		// Without GitHub a retro can still write a branch, but not in the background.
		if workspace.IsUnconnected(err) && e.consent.Mode != state.Auto {
			check.Status = Warning
		}
		return check
	}
	scopes, known, err := hub.Scopes(ctx)
	switch {
	case err != nil:
		return failure("gh auth status", err)
	case hub.Repo.Archived:
		return failure("gh repo unarchive "+hub.Repo.Name.String(), fmt.Errorf("%s is archived, and takes no pull requests", hub.Repo.Name))
	case known && !slices.Contains(scopes, "repo") && (hub.Repo.Private || !slices.Contains(scopes, "public_repo")):
		return failure("gh auth refresh --scopes repo", errors.New("the token lacks the repo scope, and cannot open pull requests"))
	case known && !slices.Contains(scopes, "workflow"):
		return warning("gh auth refresh --scopes workflow", "the token lacks the workflow scope, so no lesson can change CI")
	case !hub.Repo.CanPush:
		return passed("%s proposes to %s from a fork", cmp.Or(hub.Login, "the token"), hub.Repo.Name)
	}
	return passed("%s can push to %s", cmp.Or(hub.Login, "the token"), hub.Repo.Name)
}

func (e *exam) background() []Check {
	var err error
	if e.activity, err = hook.ReadActivity(e.State); errors.Is(err, ledger.ErrNewerFormat) {
		return []Check{failure("upgrade harness", err)}
	} else if err != nil {
		return []Check{failure("make "+string(e.State)+" a folder that you can write to", err)}
	} else if len(e.activity.Failures) == 0 {
		return []Check{passed("no failure in the last week")}
	}
	var checks []Check
	for _, notice := range e.activity.Failures {
		checks = append(checks, warning(notice.Fix, "%s: %s", notice.Time.Local().Format(timeLayout), notice.Text))
	}
	return checks
}

const timeLayout = "Jan 2 15:04"
