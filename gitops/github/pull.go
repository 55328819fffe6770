package github

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	gh "github.com/google/go-github/v66/github"
)

// State is where a pull request stands. Closed includes merged.
type State string

// The states of a pull request.
const (
	Open   State = "open"
	Closed State = "closed"
)

// Pull is a pull request.
type Pull struct {
	Number      int
	NodeID      string
	URL, Author string
	Title, Body string
	State       State
	Draft       bool
	Head        Head
	// Base is the branch that it asks to change.
	Base                     string
	Labels                   []string
	Created, Updated, Closed time.Time
	// Merged and MergeCommit are zero unless it was merged.
	Merged       time.Time
	MergeCommit  string
	Mergeability Mergeability

	noComments, noLineComments bool
}

// Ref holds the head in the base repository, also after the branch is gone.
func (p Pull) Ref() string { return fmt.Sprintf("refs/pull/%d/head", p.Number) }

// Head is the branch that a pull request proposes. Repo is zero when the fork has been deleted.
type Head struct {
	Repo           Name
	Branch, Commit string
}

func pullOf(from *gh.PullRequest) Pull {
	head := from.GetHead()
	pull := Pull{
		Number: from.GetNumber(), NodeID: from.GetNodeID(), URL: from.GetHTMLURL(), Author: from.GetUser().GetLogin(),
		Title: from.GetTitle(), Body: from.GetBody(), State: State(from.GetState()), Draft: from.GetDraft(),
		Head: Head{nameOf(head.GetRepo()), head.GetRef(), head.GetSHA()}, Base: from.GetBase().GetRef(),
		Created: from.GetCreatedAt().Time, Updated: from.GetUpdatedAt().Time,
		Closed: from.GetClosedAt().Time, Merged: from.GetMergedAt().Time,
		noComments: from.Comments != nil && *from.Comments == 0, noLineComments: from.ReviewComments != nil && *from.ReviewComments == 0,
	}
	if from.GetMergeable() {
		pull.Mergeability = Applies
	} else if from.Mergeable != nil {
		pull.Mergeability = Conflicts
	}
	if !pull.Merged.IsZero() { // Until then the field names a trial merge.
		pull.MergeCommit = from.GetMergeCommitSHA()
	}
	for _, label := range from.Labels {
		pull.Labels = append(pull.Labels, label.GetName())
	}
	return pull
}

// PullQuery selects pull requests. Its zero value is all of them.
type PullQuery struct {
	State State
	// Since leaves out those last updated before it.
	Since time.Time
	// Head keeps those from one branch of one repository.
	Head Head
	// Limit stops after that many.
	Limit int
}

// Pulls lists pull requests, last updated first, and reads no more pages than it needs.
func (c *Client) Pulls(ctx context.Context, repo Name, query PullQuery) ([]Pull, error) {
	options := gh.PullRequestListOptions{State: string(cmp.Or(query.State, "all")), Sort: "updated", Direction: "desc"}
	if query.Head.Branch != "" {
		options.Head = query.Head.label(repo)
	}
	var pulls []Pull
	seen := map[int]bool{} // An update during the listing pushes items onto the next page.
	for item, err := range pages(func(page gh.ListOptions) ([]*gh.PullRequest, *gh.Response, error) {
		options.ListOptions = page
		return c.api.PullRequests.List(ctx, repo.Owner, repo.Repo, &options)
	}) {
		if err != nil {
			return nil, failure(err, "list the pull requests of %s", repo)
		}
		pull := pullOf(item)
		if pull.Updated.Before(query.Since.Truncate(time.Second)) {
			break
		}
		if seen[pull.Number] || options.Head != "" && !pull.Head.is(query.Head, repo) {
			continue
		}
		seen[pull.Number] = true
		if pulls = append(pulls, pull); len(pulls) == query.Limit {
			break
		}
	}
	return pulls, nil
}

// label is GitHub's name for a head, whose Repo may be left zero to mean base.
func (h Head) label(base Name) string { return cmp.Or(h.Repo, base).Owner + ":" + h.Branch }

func (h Head) is(wanted Head, base Name) bool {
	return h.Branch == wanted.Branch && h.Repo.Is(cmp.Or(wanted.Repo, base))
}

// Pull returns one pull request.
func (c *Client) Pull(ctx context.Context, repo Name, number int) (Pull, error) {
	pull, _, err := c.api.PullRequests.Get(ctx, repo.Owner, repo.Repo, number)
	if err != nil {
		return Pull{}, failure(err, "read %s#%d", repo, number)
	}
	return pullOf(pull), nil
}

// PullEdit changes the fields that are not empty.
type PullEdit struct {
	Title string `json:"title,omitempty"`
	Body  string `json:"body,omitempty"`
	State State  `json:"state,omitempty"`
}

// UpdatePull edits, closes or reopens a pull request.
func (c *Client) UpdatePull(ctx context.Context, repo Name, number int, edit PullEdit) (Pull, error) {
	var pull gh.PullRequest
	if err := c.send(ctx, http.MethodPatch, fmt.Sprintf("repos/%s/pulls/%d", repo, number), edit, &pull); err != nil {
		return Pull{}, explainPull(failure(err, "update %s#%d", repo, number))
	}
	return pullOf(&pull), nil
}

// AddLabels labels a pull request; GitHub creates labels that are new. Most
// contributors from a fork may not, so treat a failure as a warning.
func (c *Client) AddLabels(ctx context.Context, repo Name, number int, labels ...string) error {
	if len(labels) == 0 {
		return nil
	}
	// go-github sends a bare array, which the published API no longer lists.
	body := map[string][]string{"labels": labels}
	err := c.send(ctx, http.MethodPost, fmt.Sprintf("repos/%s/issues/%d/labels", repo, number), body, nil)
	return failure(err, "label %s#%d", repo, number)
}
