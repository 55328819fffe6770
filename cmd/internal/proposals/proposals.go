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
	// Writer is true if its author can write to the repository. Only then does it count for graduation and merging.
	Writer bool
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
	Updated time.Time
	// Marked includes the pull requests of authors who cannot write, since that may change.
	Marked  []Proposal
	Authors map[string]author
}

const cacheFile = "cache/proposals.json"

// Cached returns the proposals of lessons as of the last Refresh, newest first.
func Cached(ws *workspace.Workspace) []Proposal { return ofLessons(CachedAll(ws)) }

// CachedAll is Cached with the pull requests that switch auto-merge on or off.
func CachedAll(ws *workspace.Workspace) []Proposal { return load(ws).trusted() }

// Refresh returns the proposals of lessons, newest first. It asks GitHub only for what has changed.
func Refresh(ctx context.Context, ws *workspace.Workspace, hub *workspace.Hub) ([]Proposal, error) {
	all, err := RefreshAll(ctx, ws, hub)
	return ofLessons(all), err
}

// RefreshAll is Refresh with the pull requests that switch auto-merge on or off.
func RefreshAll(ctx context.Context, ws *workspace.Workspace, hub *workspace.Hub) ([]Proposal, error) {
	known := load(ws)
	if known.Repo != hub.Repo.URL || known.Login != hub.Login || known.Authors == nil {
		known = cache{Repo: hub.Repo.URL, Login: hub.Login, Authors: map[string]author{}}
	}
	pulls, err := hub.Pulls(ctx, hub.Repo.Name, github.PullQuery{Since: known.Updated})
	if err != nil {
		return nil, err
	}
	for _, pull := range pulls {
		if err := known.update(ctx, hub, pull); err != nil {
			return nil, err
		}
	}
	if err := known.recheckAuthors(ctx, hub); err != nil {
		return nil, err
	}
	slices.SortFunc(known.Marked, func(a, b Proposal) int { return b.Number - a.Number })
	_ = state.Save(ws.State, cacheFile, known) // a dry run works with a read-only .git
	return known.trusted(), nil
}

func load(ws *workspace.Workspace) cache {
	known, err := state.Load[cache](ws.State, cacheFile)
	if err != nil {
		return cache{}
	}
	return known
}

func (c *cache) update(ctx context.Context, hub *workspace.Hub, pull github.Pull) error {
	if pull.Updated.After(c.Updated) {
		c.Updated = pull.Updated
	}
	c.Marked = slices.DeleteFunc(c.Marked, func(p Proposal) bool { return p.Number == pull.Number })
	marker, markerErr := provenance.ParseMarker(pull.Body)
	if errors.Is(markerErr, provenance.ErrNoMarker) {
		return nil
	}
	// An author who is known not to write may have been given access since.
	if known, ok := c.Authors[pull.Author]; !ok || known.Access == cannotWrite && time.Since(known.Checked) > time.Minute {
		if err := c.checkAuthor(ctx, hub, pull.Author); err != nil {
			return err
		}
	}
	pull.Body = ""
	proposal := c.vouch(Proposal{Pull: pull, Marker: marker, Own: strings.EqualFold(pull.Author, hub.Login)})
	if markerErr == nil {
		c.Marked = append(c.Marked, proposal)
	} else if proposal.Own || proposal.Writer {
		return fmt.Errorf("%s: %w", pull.URL, markerErr)
	}
	return nil
}

func (c cache) trusted() []Proposal {
	var trusted []Proposal
	for _, proposal := range c.Marked {
		if proposal = c.vouch(proposal); proposal.Own || proposal.Writer {
			trusted = append(trusted, proposal)
		}
	}
	return trusted
}

// ofLessons leaves out switches, and pull requests that harness withdrew with nothing in them.
func ofLessons(all []Proposal) []Proposal {
	return slices.DeleteFunc(all, func(p Proposal) bool { return len(p.Marker.Entries)+len(p.Marker.Dropped) == 0 })
}
