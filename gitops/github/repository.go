package github

import (
	"context"
	"errors"
	"fmt"
	"strings"

	gh "github.com/google/go-github/v66/github"
)

// Repository is a repository as the token's user sees it.
type Repository struct {
	// Name is the present one, after any rename or transfer. Use it for writes.
	Name                  Name
	DefaultBranch         string
	URL, CloneURL, SSHURL string
	Private, Archived     bool
	CanPush               bool
	// Parent is what this is a fork of; zero for other repositories.
	Parent Name
}

func nameOf(repo *gh.Repository) Name { return Name{repo.GetOwner().GetLogin(), repo.GetName()} }

func (c *Client) repositoryOf(repo *gh.Repository) Repository {
	return Repository{
		Name: nameOf(repo), DefaultBranch: repo.GetDefaultBranch(), Parent: nameOf(repo.GetParent()),
		URL: repo.GetHTMLURL(), CloneURL: repo.GetCloneURL(), SSHURL: repo.GetSSHURL(),
		Private: repo.GetPrivate(), Archived: repo.GetArchived(),
		// An app's rights are not reported here, and it cannot fork, so let its push decide.
		CanPush: repo.GetPermissions()["push"] || c.app,
	}
}

// Repository looks a repository up, also by an earlier name.
func (c *Client) Repository(ctx context.Context, name Name) (Repository, error) {
	repo, _, err := c.api.Repositories.Get(ctx, name.Owner, name.Repo)
	if err != nil {
		return Repository{}, failure(err, "look up %s", name)
	}
	return c.repositoryOf(repo), nil
}

// User returns the login of the token's user. It is "" for the token of an app or of Actions.
func (c *Client) User(ctx context.Context) (string, error) {
	if c.app {
		return "", nil
	}
	user, _, err := c.api.Users.Get(ctx, "")
	return user.GetLogin(), failure(err, "look up the token's user")
}

// Scopes returns the scopes of a classic or OAuth token. Other tokens have none to list, and known is false.
func (c *Client) Scopes(ctx context.Context) (scopes []string, known bool, err error) {
	if c.app {
		return nil, false, nil
	}
	_, response, err := c.api.Users.Get(ctx, "")
	if err != nil {
		return nil, false, failure(err, "look up the token's scopes")
	}
	listed := response.Header.Values("X-OAuth-Scopes")
	return strings.Fields(strings.ReplaceAll(strings.Join(listed, " "), ",", " ")), len(listed) > 0, nil
}

// Permission is a user's effective access: admin, write, read or none.
type Permission string

// CanWrite reports whether the user may push.
func (p Permission) CanWrite() bool { return p == "admin" || p == "write" }

// Permission returns a user's access to a repository. GitHub may answer
// ErrForbidden to a caller who cannot push there.
func (c *Client) Permission(ctx context.Context, repo Name, login string) (Permission, error) {
	level, _, err := c.api.Repositories.GetPermissionLevel(ctx, repo.Owner, repo.Repo, login)
	if err = failure(err, "look up the access of %s to %s", login, repo); errors.Is(err, ErrNotFound) {
		return "none", nil
	}
	return Permission(level.GetPermission()), err
}

// Writers lists those who can push, from among the repository's first 500 collaborators.
func (c *Client) Writers(ctx context.Context, repo Name) (logins []string, _ error) {
	left := 500
	for user, err := range listOf[*gh.User](ctx, c, "repos/"+repo.String()+"/collaborators") {
		if err != nil {
			return logins, failure(err, "list the collaborators of %s", repo)
		}
		if user.GetPermissions()["push"] {
			logins = append(logins, user.GetLogin())
		}
		if left--; left == 0 {
			break
		}
	}
	return logins, nil
}

// Fork returns the user's fork of a repository, ready for a push. GitHub creates
// one only when there is none, under whatever name.
func (c *Client) Fork(ctx context.Context, parent Name) (Repository, error) {
	repo, _, err := c.api.Repositories.CreateFork(ctx, parent.Owner, parent.Repo, &gh.RepositoryCreateForkOptions{DefaultBranchOnly: true})
	if _, queued := errors.AsType[*gh.AcceptedError](err); err != nil && !queued {
		return Repository{}, failure(err, "fork %s", parent)
	}
	fork := c.repositoryOf(repo)
	const polls = 7 // half a minute by default
	for poll := range polls {
		_, reply, err := c.api.Git.GetRef(ctx, fork.Name.Owner, fork.Name.Repo, "heads/"+fork.DefaultBranch)
		if copying := reply != nil && (reply.StatusCode == 404 || reply.StatusCode == 409); !copying {
			return fork, failure(err, "wait for the fork %s", fork.Name)
		}
		if poll < polls-1 {
			if err := sleep(ctx, c.options.Backoff<<poll); err != nil {
				return Repository{}, err
			}
		}
	}
	return Repository{}, fmt.Errorf("GitHub is still copying the fork %s; run the command again in a few minutes", fork.Name)
}
