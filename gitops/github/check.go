package github

import (
	"context"

	gh "github.com/google/go-github/v66/github"
)

// Check is a check run or a commit status.
type Check struct {
	Name string
	// State is pending until it ends, and then GitHub's word: success, failure, error, skipped, neutral and so on.
	State string
}

// Checks lists the latest result of each check run and each status of a commit.
func (c *Client) Checks(ctx context.Context, repo Name, commit string) ([]Check, error) {
	var checks []Check
	for run, err := range pages(func(page gh.ListOptions) ([]*gh.CheckRun, *gh.Response, error) {
		runs, reply, err := c.api.Checks.ListCheckRunsForRef(ctx, repo.Owner, repo.Repo, commit, &gh.ListCheckRunsOptions{ListOptions: page})
		if err != nil {
			return nil, nil, err
		}
		return runs.CheckRuns, reply, nil
	}) {
		if err != nil {
			return nil, failure(err, "read the check runs of %.12s", commit)
		}
		check := Check{run.GetName(), run.GetConclusion()}
		if run.GetStatus() != "completed" {
			check.State = "pending"
		}
		checks = append(checks, check)
	}
	// The combined state is pending when there are no statuses, so only the list is used.
	for status, err := range pages(func(page gh.ListOptions) ([]*gh.RepoStatus, *gh.Response, error) {
		combined, reply, err := c.api.Repositories.GetCombinedStatus(ctx, repo.Owner, repo.Repo, commit, &page)
		if err != nil {
			return nil, nil, err
		}
		return combined.Statuses, reply, nil
	}) {
		if err != nil {
			return nil, failure(err, "read the statuses of %.12s", commit)
		}
		checks = append(checks, Check{status.GetContext(), status.GetState()})
	}
	return checks, nil
}
