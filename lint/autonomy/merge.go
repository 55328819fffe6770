package autonomy

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"harness/retro"
	"harness/retro/provenance"
	"harness/route"
)

// Refusal is one condition of auto-merge that a pull request does not meet.
type Refusal struct {
	Condition string `json:"condition"`
	Reason    string `json:"reason"`
}

func (r Refusal) String() string { return r.Condition + ": " + r.Reason }

// Refusals are all the conditions that are not met. Auto-merge needs there to be none.
type Refusals []Refusal

// Add records a refusal once.
func (r *Refusals) Add(condition, format string, args ...any) {
	if refusal := (Refusal{condition, fmt.Sprintf(format, args...)}); !slices.Contains(*r, refusal) {
		*r = append(*r, refusal)
	}
}

// Policy is what the base branch allows.
type Policy struct {
	Standings     []Standing
	Settle        time.Duration
	HoldLabels    []string
	AllowNoChecks bool
}

// Content is what a pull request would change. The marker can be edited, so it only has to agree with the commits.
type Content struct {
	Marker provenance.Marker
	Head   string
	// Commits are those that the base lacks, oldest first.
	Commits []Commit
	// Repo is the files at Head.
	Repo route.Repo
}

// JudgeContent checks the conditions that git alone can answer.
func (p Policy) JudgeContent(content Content) Refusals {
	var refusals Refusals
	entries := content.Marker.Entries
	oneEach := slices.EqualFunc(content.Commits, entries, func(commit Commit, entry provenance.Entry) bool {
		return slices.Equal(provenance.Trailers(commit.Message, provenance.LessonTrailer), []string{entry.Lesson.ID})
	})
	if content.Head != content.Marker.Head || !oneEach || len(entries) == 0 {
		refusals.Add("head", "the branch does not hold just the commits that harness wrote")
		return refusals
	}
	for i, commit := range content.Commits {
		p.judgeFiles(&refusals, commit, content.Repo)
		entry := entries[i]
		var order []string
		for _, file := range entry.Files {
			order = append(order, file.Path)
		}
		if !entry.Verdict.Approves(commit.diff(order)) {
			refusals.Add("audit", "no auditor approved this very diff of lesson %s", entry.Lesson.ID)
		}
		if !entry.Lesson.Verified() {
			refusals.Add("evidence", "lesson %s does not rest on words that a person was found to have written", entry.Lesson.ID)
		}
	}
	return refusals
}

func (p Policy) judgeFiles(refusals *Refusals, commit Commit, repo route.Repo) {
	onlyWords := true
	for _, file := range commit.Files {
		if what := file.enforcement(); what != "" {
			refusals.Add("enforcement", "%s %s", file.Path, what)
			onlyWords = false
		} else if what := file.weakening(); what != "" {
			refusals.Add("weakened", "%s %s", file.Path, what)
		}
	}
	if !onlyWords {
		return
	}
	for _, category := range commit.categories(repo) {
		p.judgeCategory(refusals, category)
	}
}

func (p Policy) judgeCategory(refusals *Refusals, category retro.Target) {
	if standing := p.Standing(category); standing.Stage != Graduated {
		refusals.Add("category", "%s has not graduated: %s", category, standing.Reason)
	}
}

// Standing returns a category's standing.
func (p Policy) Standing(category retro.Target) Standing {
	if at := slices.IndexFunc(p.Standings, func(s Standing) bool { return s.Category == category }); at >= 0 {
		return p.Standings[at]
	}
	return StandingOf(category, nil, nil, Bar{MinDecided: 1})
}

// CheckState is how a check stands.
type CheckState int

// The states. The zero value does not pass.
const (
	Pending CheckState = iota
	Failed
	// Skipped neither passes nor fails.
	Skipped
	Passed
)

// Check is a check run or a commit status.
type Check struct {
	Name  string
	State CheckState
}

// Review is what people and CI have said of a pull request's head.
type Review struct {
	Draft  bool
	Labels []string
	// Objectors have requested changes.
	Objectors []string
	Checks    []Check
	// Required names the checks that the base branch demands.
	Required []string
	// Age is the time since the pull request last changed: a push starts checks, but so may a label or leaving draft.
	Age time.Duration
}

// Objections checks the conditions that people can take back once they were met, and that a merge queue does not know.
func (p Policy) Objections(review Review, entries ...provenance.Entry) Refusals {
	var refusals Refusals
	for _, entry := range entries {
		p.judgeCategory(&refusals, entry.Category)
	}
	if review.Draft {
		refusals.Add("hold", "it is a draft")
	}
	for _, label := range review.Labels {
		if slices.ContainsFunc(p.HoldLabels, func(hold string) bool { return strings.EqualFold(hold, label) }) {
			refusals.Add("hold", "it has the label %s", label)
		}
	}
	for _, login := range review.Objectors {
		refusals.Add("review", "%s has requested changes", login)
	}
	return refusals
}

// JudgeReview checks the conditions that people and CI answer.
func (p Policy) JudgeReview(review Review) Refusals {
	refusals := p.Objections(review)
	for _, check := range review.Checks {
		switch check.State {
		case Pending:
			refusals.Add("checks", "%s has not finished", check.Name)
		case Failed:
			refusals.Add("checks", "%s did not pass", check.Name)
		}
	}
	for _, name := range review.Required {
		if !slices.ContainsFunc(review.Checks, func(check Check) bool { return check.Name == name }) {
			refusals.Add("checks", "the required check %s has not reported", name)
		}
	}
	if !p.AllowNoChecks && !slices.ContainsFunc(review.Checks, func(check Check) bool { return check.State != Skipped }) {
		refusals.Add("checks", "none has run; a repository without CI can set autonomy.allow_no_checks")
	}
	if p.Settle > 0 && review.Age < p.Settle {
		refusals.Add("settle", "checks have %s more in which to start", (p.Settle - review.Age).Round(time.Second))
	}
	return refusals
}
