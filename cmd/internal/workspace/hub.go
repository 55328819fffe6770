package workspace

import (
	"context"
	"errors"
	"time"

	"harness/gitops/github"
)

// ErrNoRemote means that the clone has nowhere to publish to.
var ErrNoRemote = errors.New("this repository has no remote; add one with `git remote add origin URL`")

// Hub is the clone's repository on GitHub, as its user sees it.
type Hub struct {
	*github.Client
	Repo github.Repository
	// Login is empty for the token of an app or of Actions.
	Login string

	writers map[string]bool
}

// IsUnconnected reports whether an error from GitHub only means that the clone is not set up for it.
func IsUnconnected(err error) bool {
	return errors.Is(err, ErrNoRemote) || errors.Is(err, github.ErrNotGitHub) || errors.Is(err, github.ErrNoToken)
}

// GitHub connects to the repository that takes pull requests, and gives git the token.
func (w *Workspace) GitHub(ctx context.Context) (*Hub, error) {
	if w.hub != nil {
		return w.hub, nil
	}
	remote, ok := w.Git.BaseRemote()
	if !ok {
		return nil, ErrNoRemote
	}
	address, err := github.Identify(w.Personal.GitHub.APIURL, remote.URL, remote.Configured)
	if err != nil {
		return nil, err
	}
	token, err := address.Server.Token()
	if err != nil {
		return nil, err
	}
	w.Git.Authorize(address.Server.Origin, token)
	hub := &Hub{writers: map[string]bool{}}
	waiting := func(pause time.Duration) {
		w.Console.Progressf("GitHub asks for a pause of %s.", pause.Round(time.Second))
	}
	if hub.Client, err = github.New(address.Server, token, github.Options{Waiting: waiting, Slow: w.Git.Slow}); err != nil {
		return nil, err
	}
	if hub.Repo, err = hub.Repository(ctx, address.Name); err != nil {
		return nil, err
	}
	if hub.Login, err = hub.User(ctx); err != nil {
		return nil, err
	}
	w.hub = hub
	return hub, nil
}

// FetchHead downloads a pull request's head, unless the clone has it.
func (w *Workspace) FetchHead(ctx context.Context, pull github.Pull) error {
	if _, err := w.Git.Resolve(ctx, pull.Head.Commit); err == nil {
		return nil
	}
	remote, _ := w.Git.BaseRemote()
	_, err := w.Git.Fetch(ctx, remote, pull.Ref())
	return err
}
