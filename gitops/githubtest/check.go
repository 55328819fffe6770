package githubtest

import (
	"slices"
)

// Check is a check run or a commit status.
type Check struct {
	Name string
	// State is pending, or a conclusion such as success.
	State string
	// IsStatus makes it a commit status.
	IsStatus bool
}

// SetCheck reports a check on the present head of a pull request.
func (s *Server) SetCheck(name string, number int, check Check) {
	s.withPull(name, number, func(repo *Repo, pull *Pull) {
		others := slices.DeleteFunc(repo.checks[pull.Commit], func(c Check) bool { return c.Name == check.Name })
		repo.checks[pull.Commit] = append(others, check)
	})
}

func (c Check) passes() bool {
	return c.State == "success" || c.State == "skipped" || c.State == "neutral"
}

func (s *Server) checkRoutes() {
	s.api("GET", "/repos/{owner}/{repo}/commits/{commit}/check-runs", listCheckRuns)
	s.api("GET", "/repos/{owner}/{repo}/commits/{commit}/status", getStatuses)
}

func checksOf(c call, statuses bool) []Check {
	return slices.DeleteFunc(slices.Clone(c.repo.checks[c.PathValue("commit")]), func(check Check) bool { return check.IsStatus != statuses })
}

type checkRunJSON struct {
	Name       string  `json:"name"`
	Status     string  `json:"status"`
	Conclusion *string `json:"conclusion"`
}

func listCheckRuns(c call) reply {
	runs := checksOf(c, false)
	answer := paged(c, runs, func(run Check) checkRunJSON {
		if run.State == "pending" {
			return checkRunJSON{run.Name, "in_progress", nil}
		}
		return checkRunJSON{run.Name, "completed", &run.State}
	})
	answer.body = map[string]any{"total_count": len(runs), "check_runs": answer.body}
	return answer
}

type statusJSON struct {
	Context string `json:"context"`
	State   string `json:"state"`
}

func getStatuses(c call) reply {
	statuses, combined := checksOf(c, true), "success"
	if slices.ContainsFunc(statuses, func(status Check) bool { return status.State == "failure" || status.State == "error" }) {
		combined = "failure"
	} else if len(statuses) == 0 || slices.ContainsFunc(statuses, func(status Check) bool { return !status.passes() }) {
		combined = "pending"
	}
	answer := paged(c, statuses, func(status Check) statusJSON { return statusJSON{status.Name, status.State} })
	answer.body = map[string]any{"state": combined, "total_count": len(statuses), "statuses": answer.body}
	return answer
}
