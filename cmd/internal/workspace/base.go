package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"harness/cmd/internal/config"
	"harness/gitops"
	"harness/retro/host"
	"harness/retro/host/registry"
	"harness/route"
)

// Base is the commit that proposals build on, and the policy that it holds.
type Base struct {
	gitops.Base
	Tree *gitops.Tree
	Team config.Team

	documents *route.Cache
}

// KnownBase returns the base as far as the clone knows it, with no network.
func (w *Workspace) KnownBase(ctx context.Context) (Base, error) { return w.base(ctx, w.Git.KnownBase) }

// FetchBase returns the remote's default branch as it is now. Call GitHub first, so that git has the token.
func (w *Workspace) FetchBase(ctx context.Context) (Base, error) { return w.base(ctx, w.Git.FetchBase) }

func (w *Workspace) base(ctx context.Context, find func(context.Context) (gitops.Base, error)) (base Base, err error) {
	if base.Base, err = find(ctx); err != nil {
		return base, err
	}
	if base.Tree, err = w.Git.Tree(ctx, base.Commit); err != nil {
		return base, err
	}
	base.documents = route.NewCache()
	if base.Team, err = config.LoadTeam(base.Tree); err != nil {
		err = fmt.Errorf("on the base branch, %w", err)
	}
	return base, errors.Join(err, base.Tree.Err())
}

// At returns the base with the files of another commit. The policy stays the base's own.
func (w *Workspace) At(ctx context.Context, base Base, commit string) (_ Base, err error) {
	base.Commit, base.documents = commit, route.NewCache()
	base.Tree, err = w.Git.Tree(ctx, commit)
	return base, err
}

// Files returns the base as the router sees it. A rule must reach the named hosts, and those for which the
// repository keeps a file or folder. All views of one base share what they parse.
func (w *Workspace) Files(base Base, hosts ...string) route.Repo {
	repo := route.Repo{Tree: base.Tree, Budgets: route.Budgets(base.Team.Budgets), Checkout: os.DirFS(w.Git.Root), Cache: base.documents}
	var kept []host.Profile
	for _, h := range registry.All() {
		if profile := h.Profile(); slices.Contains(hosts, profile.Name) {
			repo.Hosts = append(repo.Hosts, profile)
		} else if repo.Exists("."+profile.Name) || profile.Imports && slices.ContainsFunc(profile.Instructions, repo.Exists) {
			kept = append(kept, profile)
		}
	}
	repo.Hosts = append(repo.Hosts, kept...)
	return repo
}
