package proposals

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"harness/cmd/internal/workspace"
	"harness/gitops/github"
)

// An author's access is asked again after a while, a few authors a run, so that a large team costs few calls.
const (
	accessLifetime = 24 * time.Hour
	maxRechecks    = 5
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

func (c *cache) recheckAuthors(ctx context.Context, hub *workspace.Hub) error {
	logins := slices.SortedFunc(maps.Keys(c.Authors), func(a, b string) int { return c.Authors[a].Checked.Compare(c.Authors[b].Checked) })
	for _, login := range logins[:min(len(logins), maxRechecks)] {
		if time.Since(c.Authors[login].Checked) < accessLifetime {
			break
		}
		if err := c.checkAuthor(ctx, hub, login); err != nil {
			return err
		}
	}
	return nil
}

// vouch sets Writer. Where access cannot be asked for, a branch in the repository itself stands for it.
func (c cache) vouch(p Proposal) Proposal {
	inRepository := strings.HasSuffix(c.Repo, "/"+p.Head.Repo.String())
	found := c.Authors[p.Author].Access
	p.Writer = found == canWrite || found == unknowable && inRepository
	return p
}
