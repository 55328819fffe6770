package publish

import (
	"context"
	"strings"

	"harness/cmd/internal/workspace"
	"harness/gitops"
	"harness/gitops/github"
)

// pushTarget chooses the repository that takes a new branch: the clone's push remote if that is a fork, the
// repository itself if the user may push, else the user's fork.
func pushTarget(ctx context.Context, ws *workspace.Workspace, hub *workspace.Hub) (github.Name, error) {
	if _, name, ok := pushRemote(ws); ok && !name.Is(hub.Repo.Name) {
		if repo, err := hub.Repository(ctx, name); err != nil || repo.CanPush && repo.Parent.Is(hub.Repo.Name) {
			return repo.Name, err
		}
	}
	// An app's token shows no permissions, and has no account to fork into.
	if hub.Repo.CanPush || hub.Login == "" {
		return hub.Repo.Name, nil
	}
	ws.Console.Progressf("You cannot push to %s, so the branch goes to your fork.", hub.Repo.Name)
	fork, err := hub.Fork(ctx, hub.Repo.Name)
	return fork.Name, err
}

// Remote returns the way to push to a repository, preferring the clone's own remotes, which carry the user's
// settings.
func Remote(ctx context.Context, ws *workspace.Workspace, hub *workspace.Hub, name github.Name) (gitops.Remote, error) {
	if remote, pushName, ok := pushRemote(ws); ok && pushName.Is(name) {
		return remote, nil
	}
	base, _ := ws.Git.BaseRemote()
	if name.Is(hub.Repo.Name) {
		return base, nil
	}
	fork, err := hub.Repository(ctx, name)
	if strings.HasPrefix(base.URL, "http") {
		return ws.Git.RemoteAt(fork.CloneURL), err
	}
	return ws.Git.RemoteAt(fork.SSHURL), err
}

func pushRemote(ws *workspace.Workspace) (gitops.Remote, github.Name, bool) {
	remote, _ := ws.Git.PushRemote()
	address, err := github.Identify(ws.Personal.GitHub.APIURL, remote.URL, remote.Configured)
	return remote, address.Name, err == nil
}
