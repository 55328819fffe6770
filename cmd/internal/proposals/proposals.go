// Package proposals finds the pull requests that harness opened, by their markers.
package proposals

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"harness/cmd/internal/state"
	"harness/cmd/internal/workspace"
	"harness/gitops/github"
	"harness/retro/provenance"
)

// Proposal is a pull request with a marker, from the user or from someone who can write to the repository.
type Proposal struct {
	github.Pull
	Marker provenance.Marker
	// Own is true if the user opened it.
	Own bool
}

// Unfinished reports whether a rebuild saved its marker and stopped before its push.
func (p Proposal) Unfinished() bool {
	return p.Head.Commit != p.Marker.Head && p.Head.Commit == p.Marker.Previous
}

// TakenOver reports whether a person has pushed to the branch.
func (p Proposal) TakenOver() bool { return p.Head.Commit != p.Marker.Head && !p.Unfinished() }

// cache spares listing every pull request of the repository on each run. GitHub holds all that is in it.
type cache struct {
	Repo, Login string
	// Updated is GitHub's own time of the latest change seen.
	Updated   time.Time
	Proposals []Proposal
}

const cacheFile = "cache/proposals.json"

// Cached returns the proposals as of the last Refresh, newest first.
func Cached(ws *workspace.Workspace) []Proposal { return load(ws).Proposals }

func load(ws *workspace.Workspace) cache {
	known, err := state.Load[cache](ws.State, cacheFile)
	if err != nil {
		return cache{}
	}
	return known
}

// Refresh returns the proposals, newest first. It asks GitHub only for what has changed.
func Refresh(ctx context.Context, ws *workspace.Workspace, hub *workspace.Hub) ([]Proposal, error) {
	known := load(ws)
	if known.Repo != hub.Repo.URL || known.Login != hub.Login {
		known = cache{Repo: hub.Repo.URL, Login: hub.Login}
	}
	pulls, err := hub.Pulls(ctx, hub.Repo.Name, github.PullQuery{Since: known.Updated})
	if err != nil {
		return nil, err
	}
	authors := trust{hub, map[string]bool{}}
	for _, pull := range pulls {
		if pull.Updated.After(known.Updated) {
			known.Updated = pull.Updated
		}
		known.Proposals = slices.DeleteFunc(known.Proposals, func(p Proposal) bool { return p.Number == pull.Number })
		marker, markerErr := provenance.ParseMarker(pull.Body)
		if errors.Is(markerErr, provenance.ErrNoMarker) {
			continue
		}
		own := strings.EqualFold(pull.Author, hub.Login)
		if !own {
			if writer, err := authors.canWrite(ctx, pull); err != nil {
				return nil, err
			} else if !writer {
				continue
			}
		}
		if markerErr != nil {
			return nil, fmt.Errorf("%s: %w", pull.URL, markerErr)
		}
		pull.Body = ""
		known.Proposals = append(known.Proposals, Proposal{pull, marker, own})
	}
	slices.SortFunc(known.Proposals, func(a, b Proposal) int { return b.Number - a.Number })
	_ = state.Save(ws.State, cacheFile, known) // a dry run works with a read-only .git
	return known.Proposals, nil
}

// trust remembers which authors can write, since anyone can paste a marker into a pull request.
type trust struct {
	hub     *workspace.Hub
	writers map[string]bool
}

func (t trust) canWrite(ctx context.Context, pull github.Pull) (bool, error) {
	if writer, ok := t.writers[pull.Author]; ok {
		return writer, nil
	}
	permission, err := t.hub.Permission(ctx, t.hub.Repo.Name, pull.Author)
	if errors.Is(err, github.ErrForbidden) {
		// A contributor may not ask, but can see whether the branch is in the repository itself.
		return pull.Head.Repo.Is(t.hub.Repo.Name), nil
	} else if err != nil && !errors.Is(err, github.ErrNotFound) {
		return false, err
	}
	t.writers[pull.Author] = permission.CanWrite()
	return permission.CanWrite(), nil
}
