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
	// Writer is true if its author can write to the repository or, for a closed one, could. Only then does it count
	// for graduation and merging.
	Writer bool
	// Departed is true if its author cannot write now, so that only its branch's name says that they ever could.
	Departed bool `json:"-"`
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
	// Branch is the team's template for branch names.
	Branch string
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
	unreadable := map[int]error{}
	var authors []string
	for _, pull := range pulls {
		if err := known.update(hub, pull); !errors.Is(err, provenance.ErrNoMarker) {
			unreadable[pull.Number], authors = err, append(authors, pull.Author)
		}
	}
	if err := known.checkAuthors(ctx, ws, hub, authors); err != nil {
		return nil, err
	}
	for _, proposal := range known.trusted() {
		if err := unreadable[proposal.Number]; err != nil {
			return nil, fmt.Errorf("%s: %w", proposal.URL, err)
		}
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

// update returns the marker's error. One that cannot be read is kept as empty, since its author may not count.
func (c *cache) update(hub *workspace.Hub, pull github.Pull) error {
	if pull.Updated.After(c.Updated) {
		c.Updated = pull.Updated
	}
	c.Marked = slices.DeleteFunc(c.Marked, func(p Proposal) bool { return p.Number == pull.Number })
	marker, err := provenance.ParseMarker(pull.Body)
	if pull.Body = ""; !errors.Is(err, provenance.ErrNoMarker) {
		c.Marked = append(c.Marked, Proposal{Pull: pull, Marker: marker, Own: strings.EqualFold(pull.Author, hub.Login)})
	}
	return err
}

func (c cache) trusted() []Proposal {
	var trusted []Proposal
	for _, proposal := range c.Marked {
		proposal.Departed = !proposal.Own && c.Authors[proposal.Author].Access == cannotWrite
		if proposal.Writer = c.vouches(proposal); proposal.Own || proposal.Writer {
			trusted = append(trusted, proposal)
		}
	}
	return trusted
}

// ofLessons leaves out switches, and pull requests that harness withdrew with nothing in them.
func ofLessons(all []Proposal) []Proposal {
	return slices.DeleteFunc(all, func(p Proposal) bool { return len(p.Marker.Entries)+len(p.Marker.Dropped) == 0 })
}
