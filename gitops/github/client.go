// Package github is a small client for the parts of GitHub that harness uses.
// Callers see its own types, never go-github's.
package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"strings"
	"time"

	gh "github.com/google/go-github/v66/github"
)

// Client talks to one server as one user.
type Client struct {
	api     *gh.Client
	options Options
	// app is set for the token of a GitHub App or of Actions, which belongs to no user.
	app bool
}

// Options tune a Client. The zero value is ready for use.
type Options struct {
	// Timeout limits each attempt at a request; 30 seconds by default.
	Timeout time.Duration
	// Backoff is the first pause after a failure; it doubles. Half a second by default.
	Backoff time.Duration
	// Waiting is told of each pause for a rate limit.
	Waiting func(time.Duration)
	// Slow is told, from another goroutine, of each attempt that has gone unanswered for a sixth of Timeout.
	Slow func(awaited string)
}

// New returns a client. It makes no request.
func New(server Server, token string, options Options) (*Client, error) {
	root, err := url.Parse(server.API)
	if err != nil {
		return nil, fmt.Errorf("GitHub API address: %w", err)
	}
	options.Timeout = cmp.Or(options.Timeout, 30*time.Second)
	options.Backoff = cmp.Or(options.Backoff, 500*time.Millisecond)
	api := gh.NewClient(&http.Client{Transport: &transport{token, options}, CheckRedirect: checkRedirect})
	api.BaseURL, api.UserAgent = root, "harness"
	return &Client{api: api, options: options, app: strings.HasPrefix(token, "ghs_")}, nil
}

// Failures that callers tell apart with errors.Is.
var (
	ErrUnauthorized = errors.New("the token is wrong or has expired; run `gh auth login`")
	ErrForbidden    = errors.New("the token lacks permission")
	ErrNotFound     = errors.New("it does not exist, or the token cannot see it")
	ErrUnavailable  = errors.New("check your connection and GitHub's status, then run the command again")
)

// Error is GitHub's refusal of a request.
type Error struct {
	Status  int
	Message string
}

func (e *Error) Error() string {
	text := fmt.Sprintf("GitHub answered %d %s", e.Status, e.Message)
	if cause := e.Unwrap(); cause != nil {
		text += ": " + cause.Error()
	}
	return text
}

func (e *Error) Unwrap() error {
	if e.Status >= http.StatusInternalServerError {
		return ErrUnavailable
	}
	switch e.Status {
	case http.StatusUnauthorized:
		return ErrUnauthorized
	case http.StatusForbidden:
		return ErrForbidden
	case http.StatusNotFound:
		return ErrNotFound
	}
	return nil
}

// RateLimitError means that a limit lasts longer than is worth waiting.
type RateLimitError struct{ Reset time.Time }

func (e *RateLimitError) Error() string {
	return "GitHub's rate limit is used up; run the command again after " + e.Reset.Local().Format("15:04:05 MST")
}

// failure names the action and turns go-github's errors into this package's. It keeps nil.
func failure(err error, action string, args ...any) error {
	if err == nil {
		return nil
	}
	if limit, ok := errors.AsType[*gh.RateLimitError](err); ok { // go-github foresaw it and sent nothing.
		err = &RateLimitError{limit.Rate.Reset.Time}
	} else if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	} else if reply, ok := errors.AsType[*gh.ErrorResponse](err); ok {
		messages := []string{cmp.Or(reply.Message, http.StatusText(reply.Response.StatusCode))}
		for _, detail := range reply.Errors {
			messages = append(messages, cmp.Or(detail.Message, detail.Field+" "+detail.Code))
		}
		err = &Error{reply.Response.StatusCode, strings.Join(messages, "; ")}
	}
	return fmt.Errorf("%s: %w", fmt.Sprintf(action, args...), err)
}

// send makes a request for which go-github has no fit method.
func (c *Client) send(ctx context.Context, method, path string, body, reply any) error {
	request, err := c.api.NewRequest(method, path, body)
	if err != nil {
		return err
	}
	_, err = c.api.Do(ctx, request, reply)
	return err
}

// pages yields a list's items and fetches each page only when it is reached. An error ends it.
func pages[T any](list func(gh.ListOptions) ([]T, *gh.Response, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for page := 1; page != 0; {
			items, reply, err := list(gh.ListOptions{Page: page, PerPage: 100})
			if err != nil {
				var none T
				yield(none, err)
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
			page = reply.NextPage
		}
	}
}

// listOf is pages for a list that go-github has no fit method for.
func listOf[T any](ctx context.Context, c *Client, path string) iter.Seq2[T, error] {
	return pages(func(page gh.ListOptions) (items []T, reply *gh.Response, err error) {
		request, err := c.api.NewRequest(http.MethodGet, fmt.Sprintf("%s?page=%d&per_page=%d", path, page.Page, page.PerPage), nil)
		if err != nil {
			return nil, nil, err
		}
		reply, err = c.api.Do(ctx, request, &items)
		return items, reply, err
	})
}
