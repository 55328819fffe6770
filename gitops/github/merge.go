package github

import (
	"context"
	"errors"
	"net/http"
	"strings"

	gh "github.com/google/go-github/v66/github"
)

// Method is a way to merge.
type Method string

// The methods.
const (
	Squash      Method = "squash"
	Rebase      Method = "rebase"
	MergeCommit Method = "merge"
)

// methods are in order of preference: GitHub signs a squashed commit, and it suits a linear history.
func methods() []Method { return []Method{Squash, Rebase, MergeCommit} }

// Mergeability says whether a pull request applies to its base.
type Mergeability string

// The values. GitHub works it out in the background, and lists do not show it.
const (
	Undetermined Mergeability = ""
	Applies      Mergeability = "applies"
	Conflicts    Mergeability = "conflicts"
)

// SettledPull is Pull, but waits a few seconds for an open one's mergeability, which GitHub starts on when first asked.
func (c *Client) SettledPull(ctx context.Context, repo Name, number int) (Pull, error) {
	for attempt := 1; ; attempt++ {
		pull, err := c.Pull(ctx, repo, number)
		if err != nil || pull.State != Open || pull.Mergeability != Undetermined || attempt == 3 {
			return pull, err
		}
		if err := sleep(ctx, c.options.Backoff<<attempt); err != nil {
			return Pull{}, err
		}
	}
}

// MergeState is GitHub's own judgement of a pull request. It shows classic protection also to an administrator, whose
// merge GitHub would carry out regardless. It may leave out the rulesets that the token can bypass; see Rules.
type MergeState struct {
	// Status is CLEAN, HAS_HOOKS, UNSTABLE, BLOCKED, BEHIND, DIRTY or UNKNOWN.
	Status string `json:"mergeStateStatus"`
	// Review is APPROVED, CHANGES_REQUESTED, REVIEW_REQUIRED or empty.
	Review   string `json:"reviewDecision"`
	HasQueue bool   `json:"isMergeQueueEnabled"`
	Queued   bool   `json:"isInMergeQueue"`
	// Ejected is true if a person or a failed check has ever taken it out of the queue.
	Ejected bool `json:"-"`
	// StartsWorkflows is false for the token of Actions: what that does starts none, not even in the queue.
	StartsWorkflows bool `json:"-"`
	// Methods are those that the repository's settings allow, best first.
	Methods []Method `json:"-"`
}

const mergeStateQuery = `query MergeState($owner: String!, $name: String!, $number: Int!) {
  viewer { login }
  repository(owner: $owner, name: $name) {
    squashMergeAllowed rebaseMergeAllowed mergeCommitAllowed
    pullRequest(number: $number) {
      mergeStateStatus reviewDecision isMergeQueueEnabled isInMergeQueue
      timelineItems(last: 1, itemTypes: [REMOVED_FROM_MERGE_QUEUE_EVENT]) { nodes { __typename } }
    }
  }
}`

// MergeState reads it by GraphQL, since REST shows neither the queue nor, to every token, the allowed methods.
func (c *Client) MergeState(ctx context.Context, repo Name, number int) (MergeState, error) {
	var data struct {
		Viewer     struct{ Login string }
		Repository struct {
			SquashMergeAllowed, RebaseMergeAllowed, MergeCommitAllowed bool
			PullRequest                                                struct {
				MergeState
				TimelineItems struct{ Nodes []struct{} }
			}
		}
	}
	if err := c.graphQL(ctx, mergeStateQuery, map[string]any{"owner": repo.Owner, "name": repo.Repo, "number": number}, &data); err != nil {
		return MergeState{}, failure(err, "read the merge state of %s#%d", repo, number)
	}
	found := data.Repository
	state := found.PullRequest.MergeState
	state.Ejected = len(found.PullRequest.TimelineItems.Nodes) > 0
	state.StartsWorkflows = data.Viewer.Login != "github-actions[bot]"
	for i, allowed := range []bool{found.SquashMergeAllowed, found.RebaseMergeAllowed, found.MergeCommitAllowed} {
		if allowed {
			state.Methods = append(state.Methods, methods()[i])
		}
	}
	return state, nil
}

// Merge merges a pull request, provided that its head is still pull.Head.Commit. Message is a squashed commit's.
func (c *Client) Merge(ctx context.Context, repo Name, pull Pull, method Method, message string) error {
	options := gh.PullRequestOptions{SHA: pull.Head.Commit, MergeMethod: string(method)}
	var body string
	if method == Squash {
		options.CommitTitle, body, _ = strings.Cut(message, "\n\n")
	}
	result, _, err := c.api.PullRequests.Merge(ctx, repo.Owner, repo.Repo, pull.Number, body, &options)
	if err == nil && !result.GetMerged() {
		err = errors.New(result.GetMessage())
	}
	if err != nil {
		// The reply to an attempt that succeeded may have been lost.
		if now, readErr := c.Pull(ctx, repo, pull.Number); readErr == nil && !now.Merged.IsZero() {
			return nil
		}
	}
	return failure(err, "merge %s#%d", repo, pull.Number)
}

const enqueueMutation = `mutation Enqueue($id: ID!, $head: GitObjectID!) {
  enqueuePullRequest(input: {pullRequestId: $id, expectedHeadOid: $head}) { mergeQueueEntry { position } }
}`

// Enqueue adds a pull request to the merge queue, provided that its head is still pull.Head.Commit.
func (c *Client) Enqueue(ctx context.Context, repo Name, pull Pull) error {
	err := c.graphQL(ctx, enqueueMutation, map[string]any{"id": pull.NodeID, "head": pull.Head.Commit}, nil)
	return failure(err, "add %s#%d to the merge queue", repo, pull.Number)
}

const dequeueMutation = `mutation Dequeue($id: ID!) {
  dequeuePullRequest(input: {id: $id}) { clientMutationId }
}`

// Dequeue takes a pull request out of the merge queue.
func (c *Client) Dequeue(ctx context.Context, repo Name, pull Pull) error {
	err := c.graphQL(ctx, dequeueMutation, map[string]any{"id": pull.NodeID}, nil)
	return failure(err, "take %s#%d out of the merge queue", repo, pull.Number)
}

// graphQL reads the errors, which come with a status of 200, and gives them the status that REST would.
func (c *Client) graphQL(ctx context.Context, query string, variables map[string]any, data any) error {
	reply := struct {
		Data   any
		Errors []struct{ Message string }
	}{Data: data}
	// From /api/v3/ this leads to /api/graphql, and from a root to /graphql.
	if err := c.send(ctx, http.MethodPost, "../graphql", map[string]any{"query": query, "variables": variables}, &reply); err != nil {
		return err
	}
	if len(reply.Errors) > 0 {
		return &Error{http.StatusUnprocessableEntity, reply.Errors[0].Message}
	}
	return nil
}
