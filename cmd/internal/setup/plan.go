// Package setup installs and removes the hooks and the /retro skill of each agent.
package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"harness/cmd/internal/followup"
	"harness/cmd/internal/state"
	"harness/gitops"
	"harness/retro/host"
)

// Plan is what init will do. Nothing is written until Apply.
type Plan struct {
	Writes []Write
	// Notes say what is left alone and why, and what the person must still do.
	Notes []string

	repo     *gitops.Repo
	receipts receipts
	// program is this executable, and command the way to run it from an agent's shell.
	program, command string
}

func newPlan(repo *gitops.Repo) (*Plan, error) {
	program, onPath, err := Program()
	if err != nil {
		return nil, err
	}
	p := &Plan{repo: repo, program: program, command: program}
	if onPath {
		p.command = name
	}
	p.receipts, err = loadReceipts(state.In(repo.CommonDir))
	return p, err
}

// Install plans the hooks and the skill for the agents. Shared files are meant to be committed; otherwise no
// tracked file changes.
func Install(ctx context.Context, repo *gitops.Repo, agents []host.Hooked, shared bool) (*Plan, error) {
	p, err := newPlan(repo)
	if err != nil {
		return nil, err
	}
	trees := []*gitops.Repo{repo}
	// In a linked worktree Codex runs the hooks of the main one, so a person's own go there too. A bare clone has none.
	if repo.MainRoot() != repo.Root && !shared && repo.Config("core.bare") != "true" {
		main, err := gitops.Open(ctx, repo.MainRoot())
		if err != nil {
			return nil, err
		}
		defer main.Close()
		trees = append(trees, main)
	}
	for _, tree := range trees {
		for _, agent := range agents {
			if err := p.installHooks(ctx, tree, agent, shared); err != nil {
				return nil, err
			}
			if err := p.installSkill(ctx, tree, agent, shared); err != nil {
				return nil, err
			}
		}
	}
	return p, p.planExclude()
}

func (p *Plan) installHooks(ctx context.Context, tree *gitops.Repo, agent host.Hooked, shared bool) error {
	places, err := hookPlaces(tree.Location, agent, p.program)
	if err != nil {
		return err
	}
	title, hooks := agent.Profile().Title, agent.Hooks()
	localIsTeams, err := p.isTeams(ctx, tree, places.local)
	if err != nil {
		return err
	}
	var target *file
	settled := false
	switch {
	case shared:
		target = places.shared
	case places.shared != nil && places.shared.program != "" && (localIsTeams || hooks.SharedFile != ""):
		p.notef("%s runs the team's hooks in %s.", title, places.shared.name)
		target, settled = places.shared, true
	case places.local != nil && !localIsTeams:
		target = places.local
	default:
		target = places.personal
		if target != nil && target.program == "" {
			p.notef("%s is tracked or leads out of the repository, so %s's hooks go to your personal settings. They act in this clone only.", hooks.File, title)
		}
	}
	if target == nil {
		return fmt.Errorf("cannot write %s's hooks: %s is tracked or leads out of the repository; choose other agents with --host", title, hooks.File)
	}
	// Hooks in a second place would run twice.
	for _, other := range places.all() {
		if tree == p.repo && other.path != target.path && (other.name == "" || !localIsTeams) {
			if err := p.take(other); err != nil {
				return err
			}
		}
	}
	if hooks.Approval != "" {
		p.notef("%s needs your approval: %s.", title, hooks.Approval)
	}
	if off := places.off(); off != "" {
		p.notef("%s runs no hook until you change %s.", title, off)
	}
	if settled {
		return nil
	}
	return p.put(target, shared)
}

func (p *Plan) installSkill(ctx context.Context, tree *gitops.Repo, agent host.Hooked, shared bool) error {
	command := p.command
	if shared {
		command = name
	}
	f, err := skillFile(tree.Root, agent, command)
	if errors.Is(err, errOutside) {
		p.notef("No /retro skill for %s: %v.", agent.Profile().Title, err)
		return nil
	} else if err != nil {
		return err
	}
	teams, err := p.isTeams(ctx, tree, f)
	switch {
	case f.content != nil && f.program == "":
		p.notef("%s is the repository's own, and is left as it is.", f.name)
	case err == nil && (shared || !teams):
		return p.put(f, shared)
	}
	return err
}

// addWorkflow plans the workflow that runs sync with the harness at source.
func (p *Plan) addWorkflow(source string) error {
	content, err := followup.Workflow(os.DirFS(p.repo.Root), source)
	if err != nil {
		return err
	}
	f, err := workflowFile(p.repo.Root, content)
	if err != nil {
		return err
	}
	return p.put(f, true)
}

// isTeams reports whether a file is committed, or was written to be.
func (p *Plan) isTeams(ctx context.Context, tree *gitops.Repo, f *file) (bool, error) {
	if f == nil || p.receipts[f.path].Shared && f.content != nil {
		return f != nil, nil
	}
	return tree.Tracks(ctx, f.name)
}

func (p *Plan) notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(p.Notes, note) {
		p.Notes = append(p.Notes, note)
	}
}
