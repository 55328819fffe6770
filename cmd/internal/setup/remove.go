package setup

import (
	"context"
	"errors"
	"slices"

	"harness/gitops"
	"harness/retro/host"
	"harness/retro/host/registry"
)

// Remove plans to undo init, in every worktree of the clone. The team's files change only if this clone wrote
// them, or with shared.
func Remove(ctx context.Context, repo *gitops.Repo, agents []host.Hooked, shared bool) (*Plan, error) {
	p, err := newPlan(repo)
	if err != nil {
		return nil, err
	}
	if len(agents) == 0 {
		agents = registry.Hooked()
		workflow, err := workflowFile(repo.Root, nil)
		if err == nil {
			err = p.removeFrom(ctx, workflow, shared)
		}
		if err != nil && !errors.Is(err, errOutside) {
			return nil, err
		}
	}
	roots := []string{repo.Root}
	for path, kept := range p.receipts {
		if !exists(path) {
			delete(p.receipts, path)
		} else if kept.Root != "" && !slices.Contains(roots, kept.Root) {
			roots = append(roots, kept.Root)
		}
	}
	slices.Sort(roots[1:])
	for _, root := range roots {
		files, err := p.filesOf(root, agents)
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			if err := p.removeFrom(ctx, f, shared); err != nil {
				return nil, err
			}
		}
	}
	return p, p.planExclude()
}

// filesOf lists what init may have written for the agents, but no skill that another agent still uses.
func (p *Plan) filesOf(root string, agents []host.Hooked) ([]*file, error) {
	var files []*file
	inUse := map[string]bool{}
	for _, agent := range registry.Hooked() {
		places, err := hookPlaces(gitops.Location{Root: root, CommonDir: p.repo.CommonDir}, agent, p.program)
		if err != nil {
			return nil, err
		}
		skill, err := skillFile(root, agent, p.command)
		if err != nil && !errors.Is(err, errOutside) {
			return nil, err
		}
		switch {
		case slices.Contains(agents, agent) && skill != nil:
			files = append(append(files, places.all()...), skill)
		case slices.Contains(agents, agent):
			files = append(files, places.all()...)
		case skill != nil && slices.ContainsFunc(places.all(), func(f *file) bool { return f.program != "" }):
			inUse[skill.path] = true
		}
	}
	return slices.DeleteFunc(files, func(f *file) bool { return inUse[f.path] }), nil
}

func (p *Plan) removeFrom(ctx context.Context, f *file, shared bool) error {
	if _, written := p.receipts[f.path]; written || f.program == "" || f.name == "" {
		return p.take(f)
	} else if f.root != p.repo.Root || p.plans(f) {
		return nil
	}
	tracked, err := p.repo.Tracks(ctx, f.name)
	if err != nil {
		return err
	} else if tracked && !shared {
		p.notef("%s is the team's, and stays; --shared removes harness from it too.", f.name)
		return nil
	}
	return p.take(f)
}
