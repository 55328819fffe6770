// Package workspace opens what workflows need of one clone. The costly parts are built on first use.
package workspace

import (
	"context"
	"errors"
	"fmt"

	"harness/cmd/internal/config"
	"harness/cmd/internal/console"
	"harness/cmd/internal/state"
	"harness/gitops"
)

// Workspace is a clone and its user.
type Workspace struct {
	Git      *gitops.Repo
	State    state.Dir
	Personal config.Personal
	Console  *console.Console

	hub *Hub
}

// Open opens the clone that holds dir. Close it when done.
func Open(ctx context.Context, dir string, con *console.Console) (*Workspace, error) {
	personal, err := config.LoadPersonal()
	if err != nil {
		return nil, err
	}
	repo, err := gitops.Open(ctx, dir)
	if errors.Is(err, gitops.ErrNotRepository) {
		return nil, fmt.Errorf("%w; run harness in the repository that the agent worked on", err)
	} else if err != nil {
		return nil, err
	}
	repo.Slow = func(awaited string) { con.Progressf("Still waiting for %s.", awaited) }
	return &Workspace{
		Git: repo, State: state.In(repo.CommonDir), Personal: personal, Console: con,
	}, nil
}

// Close releases the repository.
func (w *Workspace) Close() { _ = w.Git.Close() }
