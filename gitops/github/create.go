package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	gh "github.com/google/go-github/v66/github"
)

// Reasons for which GitHub rejects a pull request.
var (
	ErrNoCommits   = errors.New("the base branch holds all of the branch's commits already")
	ErrBadHead     = errors.New("GitHub cannot find the branch; check that it was pushed to this repository or to a fork of it")
	ErrBodyTooLong = errors.New("the description is too long; shorten the pull request template")
)

// NewPull is a pull request to open. Head.Repo is zero, or the fork that holds the branch.
type NewPull struct {
	Title, Body string
	Head        Head
	Base        string
}

// CreatePull opens a pull request. When the branch has an open one already, it returns that one unchanged.
func (c *Client) CreatePull(ctx context.Context, repo Name, pull NewPull) (Pull, error) {
	request := gh.NewPullRequest{Title: &pull.Title, Body: &pull.Body, Base: &pull.Base, Head: new(pull.Head.label(repo))}
	if fork := pull.Head.Repo; fork != (Name{}) && !fork.Is(repo) {
		request.HeadRepo, request.MaintainerCanModify = new(fork.String()), new(true)
	}
	for attempt := 1; ; attempt++ {
		created, _, err := c.api.PullRequests.Create(ctx, repo.Owner, repo.Repo, &request)
		if err == nil {
			return pullOf(created), nil
		}
		switch err = failure(err, "open a pull request on %s", repo); {
		case rejected(err, "Fork collab"):
			request.MaintainerCanModify = new(false)
		case rejected(err, "A pull request already exists"), uncertain(err):
			if existing, err := c.openPull(ctx, repo, pull); err != nil || existing.Number != 0 {
				return existing, err
			}
			if err := sleep(ctx, c.options.Backoff); err != nil {
				return Pull{}, err
			}
		default:
			return Pull{}, explainPull(err)
		}
		if attempt == maxAttempts {
			return Pull{}, err
		}
	}
}

// openPull returns the zero Pull when none is open for that head and base.
func (c *Client) openPull(ctx context.Context, repo Name, wanted NewPull) (Pull, error) {
	pulls, err := c.Pulls(ctx, repo, PullQuery{State: Open, Head: wanted.Head})
	for _, pull := range pulls {
		if pull.Base == wanted.Base {
			return pull, nil
		}
	}
	return Pull{}, err
}

// uncertain reports a failure after which the request may have taken effect.
func uncertain(err error) bool {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Status >= http.StatusInternalServerError
	}
	_, limited := errors.AsType[*RateLimitError](err)
	return !limited
}

func rejected(err error, phrase string) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.Status == http.StatusUnprocessableEntity && strings.Contains(refusal.Message, phrase)
}

func explainPull(err error) error {
	switch {
	case rejected(err, "head invalid"):
		return fmt.Errorf("%w: %w", err, ErrBadHead)
	case rejected(err, "No commits between"):
		return fmt.Errorf("%w: %w", err, ErrNoCommits)
	case rejected(err, "body is too long"):
		return fmt.Errorf("%w: %w", err, ErrBodyTooLong)
	}
	return err
}
