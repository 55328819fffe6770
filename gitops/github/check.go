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

// Checks lists the latest result of each check run, status and jobless workflow of a commit.
func (c *Client) Checks(ctx context.Context, repo Name, commit string) ([]Check, error) {
	// Workflows come first, so that one which starts its jobs meanwhile shows twice rather than not at all.
	checks, err := c.joblessWorkflows(ctx, repo, commit)
	if err != nil {
		return nil, err
	}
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
		checks = append(checks, checkOf(run.GetName(), run.GetStatus(), run.GetConclusion()))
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

// joblessWorkflows lists those that wait for approval or for their turn, or that failed to start: none has a check
// run. Other apps' empty suites mean nothing, since GitHub makes one for each app and leaves it queued for ever.
func (c *Client) joblessWorkflows(ctx context.Context, repo Name, commit string) (checks []Check, _ error) {
	for suite, err := range pages(func(page gh.ListOptions) ([]*gh.CheckSuite, *gh.Response, error) {
		suites, reply, err := c.api.Checks.ListCheckSuitesForRef(ctx, repo.Owner, repo.Repo, commit, &gh.ListCheckSuiteOptions{ListOptions: page})
		if err != nil {
			return nil, nil, err
		}
		return suites.CheckSuites, reply, nil
	}) {
		if err != nil {
			return nil, failure(err, "read the check suites of %.12s", commit)
		}
		if suite.GetApp().GetSlug() == "github-actions" && suite.GetLatestCheckRunsCount() == 0 && suite.GetConclusion() != "success" {
			checks = append(checks, checkOf("a workflow that has not started", suite.GetStatus(), suite.GetConclusion()))
		}
	}
	return checks, nil
}

func checkOf(name, status, conclusion string) Check {
	if status != "completed" {
		return Check{name, "pending"}
	}
	return Check{name, conclusion}
}
