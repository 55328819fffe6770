package githubtest

import (
	"slices"
)

// The kinds of check, besides a check run.
const (
	Status = "status"
	// Suite is a check suite with no runs, of the app that Name names. It shows nowhere else.
	Suite = "suite"
)

// Check is something that CI reports on a commit.
type Check struct {
	Name string
	// State is pending, or a conclusion such as success.
	State string
	// Kind is a check run unless set.
	Kind string
}

// SetCheck reports a check on the present head of a pull request.
func (s *Server) SetCheck(name string, number int, check Check) {
	s.withPull(name, number, func(repo *Repo, pull *Pull) {
		others := slices.DeleteFunc(repo.checks[pull.Commit], func(c Check) bool { return c.Name == check.Name })
		repo.checks[pull.Commit] = append(others, check)
	})
}

func (c Check) passes() bool {
	return c.Kind == Suite || c.State == "success" || c.State == "skipped" || c.State == "neutral"
}

func (s *Server) checkRoutes() {
	s.api("GET", "/repos/{owner}/{repo}/commits/{commit}/check-runs", listCheckRuns)
	s.api("GET", "/repos/{owner}/{repo}/commits/{commit}/check-suites", listCheckSuites)
	s.api("GET", "/repos/{owner}/{repo}/commits/{commit}/status", getStatuses)
}

func checksOf(c call, kinds ...string) []Check {
	return slices.DeleteFunc(slices.Clone(c.repo.checks[c.PathValue("commit")]), func(check Check) bool { return !slices.Contains(kinds, check.Kind) })
}

// progress renders what a run and a suite have in common.
func (c Check) progress() object {
	if c.State == "pending" {
		return object{"status": "queued", "conclusion": nil}
	}
	return object{"status": "completed", "conclusion": c.State}
}

func listCheckRuns(c call) reply {
	runs := checksOf(c, "")
	answer := paged(c, runs, func(run Check) object {
		rendered := run.progress()
		rendered["name"] = run.Name
		return rendered
	})
	answer.body = object{"total_count": len(runs), "check_runs": answer.body}
	return answer
}

// listCheckSuites gives each run a workflow of its own.
func listCheckSuites(c call) reply {
	suites := checksOf(c, "", Suite)
	answer := paged(c, suites, func(suite Check) object {
		rendered := suite.progress()
		rendered["app"], rendered["latest_check_runs_count"] = object{"slug": "github-actions"}, 1
		if suite.Kind == Suite {
			rendered["app"], rendered["latest_check_runs_count"] = object{"slug": suite.Name}, 0
		}
		return rendered
	})
	answer.body = object{"total_count": len(suites), "check_suites": answer.body}
	return answer
}

type statusJSON struct {
	Context string `json:"context"`
	State   string `json:"state"`
}

func getStatuses(c call) reply {
	statuses, combined := checksOf(c, Status), "success"
	if slices.ContainsFunc(statuses, func(status Check) bool { return status.State == "failure" || status.State == "error" }) {
		combined = "failure"
	} else if len(statuses) == 0 || slices.ContainsFunc(statuses, func(status Check) bool { return !status.passes() }) {
		combined = "pending"
	}
	answer := paged(c, statuses, func(status Check) statusJSON { return statusJSON{status.Name, status.State} })
	answer.body = object{"state": combined, "total_count": len(statuses), "statuses": answer.body}
	return answer
}
