package proposals

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"harness/cmd/internal/workspace"
	"harness/gitops/github"
	"harness/retro/provenance"
)

// An author's access is asked again after a while, a few authors a run, so that a large team costs few calls.
const (
	accessLifetime = 24 * time.Hour
	fewAuthors     = 5
)

type access string

const (
	canWrite    access = "write"
	cannotWrite access = "read"
	// unknowable is the access of an app, and of anyone when a contributor asks.
	unknowable access = "unknown"
)

// author is remembered because anyone can paste a marker into a pull request.
type author struct {
	Access  access
	Checked time.Time
}

func (c *cache) checkAuthor(ctx context.Context, hub *workspace.Hub, login string) error {
	found := unknowable
	if !github.IsBot(login) {
		switch writer, err := hub.CanWrite(ctx, login); {
		case errors.Is(err, github.ErrForbidden) && !hub.Repo.CanPush:
		case err != nil:
			return err
		case writer:
			found = canWrite
		default:
			found = cannotWrite
		}
	}
	c.Authors[login] = author{found, time.Now()}
	return nil
}

// checkAuthors learns all that vouches needs. Active are the authors of the pull requests that have just changed.
func (c *cache) checkAuthors(ctx context.Context, ws *workspace.Workspace, hub *workspace.Hub, active []string) error {
	due := c.due(active)
	if len(due) > fewAuthors {
		hub.ListWriters(ctx)
	}
	for _, login := range due {
		if err := c.checkAuthor(ctx, hub, login); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(c.Marked, c.restsOnBranch) {
		return nil
	}
	base, err := ws.FetchBase(ctx)
	c.Branch = base.Team.Branch
	return err
}

func (c cache) due(active []string) []string {
	oldest := slices.SortedFunc(maps.Keys(c.Authors), func(a, b string) int { return c.Authors[a].Checked.Compare(c.Authors[b].Checked) })
	due := slices.DeleteFunc(oldest[:min(len(oldest), fewAuthors)], func(login string) bool { return time.Since(c.Authors[login].Checked) < accessLifetime })
	for _, login := range active {
		// An author who is known not to write may have been given access since.
		known, ok := c.Authors[login]
		if (!ok || known.Access == cannotWrite && time.Since(known.Checked) > time.Minute) && !slices.Contains(due, login) {
			due = append(due, login)
		}
	}
	return due
}

// vouches reports whether a pull request is a writer's. Where access cannot be asked for, a branch in the repository
// itself stands for it, if it is named like harness's: dependency bots quote strangers' text, markers and all.
func (c cache) vouches(p Proposal) bool {
	if !c.restsOnBranch(p) {
		return c.Authors[p.Author].Access == canWrite
	}
	named, _ := path.Match(provenance.FillBranch(c.Branch, "????-??-??", "*", "*"), p.Head.Branch)
	return named
}

func (c cache) restsOnBranch(p Proposal) bool {
	access := c.Authors[p.Author].Access
	return strings.HasSuffix(c.Repo, "/"+p.Head.Repo.String()) && (access == unknowable || access == cannotWrite && c.outlivesAccess(p))
}

// outlivesAccess keeps the record of an author who has left, since GitHub does not say who could write in the past.
// Anyone can open a pull request from a branch, but its first comes from the retro that pushed it.
func (c cache) outlivesAccess(p Proposal) bool {
	earlier := func(other Proposal) bool {
		return other.Number < p.Number && other.Head.Branch == p.Head.Branch && other.Head.Repo == p.Head.Repo
	}
	return p.State == github.Closed && p.Marker.Head != "" && !slices.ContainsFunc(c.Marked, earlier)
}
