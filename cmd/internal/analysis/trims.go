package analysis

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"harness/lint"
	"harness/retro"
	"harness/retro/insight"
	"harness/retro/provenance"
	"harness/route"
)

// trimLead opens the rule of a lesson that only takes a line out.
const trimLead = "Remove the line that "

// trims finds the written rules that name what is gone, or that a check has taken over.
func trims(repo route.Repo, merged []mergedLesson) []insight.Proposal {
	return append(enforced(repo, merged), stale(repo)...)
}

// enforced leaves guards out: they stop only the agents that have the hook, so the others still need the words.
func enforced(repo route.Repo, merged []mergedLesson) []insight.Proposal {
	var proposals []insight.Proposal
	for _, check := range merged {
		if check.Category != retro.Linter && check.Category != retro.CI || !check.stands(repo) {
			continue
		}
		meaning := retro.MeaningOf(check.Rule)
		for _, doc := range route.InstructionFiles(repo) {
			for _, statement := range doc.Statements() {
				if !meaning.Covers(statement.Meaning) || check.wrote(statement.Text) {
					continue
				}
				proposals = append(proposals, insight.Proposal{
					Type: insight.Trim, Target: statement.String(), Effort: insight.Low, Confidence: insight.High,
					Action:     "Remove the rule, which a check now enforces.",
					Evidence:   fmt.Sprintf("The %s check of lesson %s says the same: %s", check.Category, check.ID, check.Rule),
					Frequency:  "loaded in every session",
					Validation: "The check still fails on a bad example.",
					Lessons:    removal(statement, fmt.Sprintf("the %s check of lesson `%s` now enforces", check.Category, check.ID)),
				})
			}
		}
	}
	return proposals
}

// stands reports whether all that the lesson added is still there. That is unknown without its pull request.
func (l mergedLesson) stands(repo route.Repo) bool {
	return len(l.files) > 0 && !slices.ContainsFunc(l.files, func(file provenance.File) bool {
		content, _ := fs.ReadFile(repo.Tree, file.Path) // a file that is gone holds no line
		return slices.ContainsFunc(file.Added, func(line string) bool { return !strings.Contains(string(content), strings.TrimSpace(line)) })
	})
}

func (l mergedLesson) wrote(text string) bool {
	return slices.ContainsFunc(l.files, func(file provenance.File) bool {
		return path.Ext(file.Path) == ".md" && strings.Contains(strings.Join(file.Added, " "), text)
	})
}

// stale has one proposal for each file that names paths or tasks that are gone.
func stale(repo route.Repo) []insight.Proposal {
	const mostShown = 5
	var proposals []insight.Proposal
	for problems := lint.Missing(repo); len(problems) > 0; {
		file := problems[0].Path
		p := insight.Proposal{
			Type: insight.Trim, Target: file, Effort: insight.Low, Confidence: insight.Medium,
			Action: "Correct or remove what it says of paths and tasks that are gone.", Validation: "`harness lint` reports none of them.",
		}
		var gone []string
		for ; len(problems) > 0 && problems[0].Path == file; problems = problems[1:] {
			gone = append(gone, fmt.Sprintf("`%s` (line %d)", problems[0].Subject(), problems[0].Line))
			p.Lessons = append(p.Lessons, removalOfStale(repo, problems[0])...)
		}
		p.Evidence, p.Frequency = "Not in the repository: "+strings.Join(gone[:min(len(gone), mostShown)], ", ")+".", retro.Count(len(gone), "reference")
		proposals = append(proposals, p)
	}
	return proposals
}

// removalOfStale takes out only a short instruction that is about nothing else. What has merely moved, or is one
// part of a longer text, needs a person.
func removalOfStale(repo route.Repo, problem lint.Problem) []retro.Lesson {
	const short = 160
	moved := slices.ContainsFunc(repo.Paths(), func(name string) bool { return path.Base(name) == path.Base(problem.Subject()) })
	for _, doc := range route.InstructionFiles(repo) {
		for _, s := range doc.Statements() {
			alone := s.Text == s.Passage.Text && len(s.Text) <= short && strings.Count(s.Text, "`") == 2
			if !moved && alone && s.Path == problem.Path && s.Line == problem.Line && s.IsDirective() {
				return removal(s, fmt.Sprintf("names `%s`, which no longer exists", problem.Subject()))
			}
		}
	}
	return nil
}

func removal(statement route.Statement, reason string) []retro.Lesson {
	return []retro.Lesson{{
		ID: retro.NewID(trimLead + statement.Text), Rule: trimLead + reason + ".", Action: retro.Remove, Old: statement.Text,
		Scope: retro.ScopeRepository, Target: retro.Agents, Evidence: []retro.Evidence{{Source: retro.FromAudit, Quote: statement.Text}},
	}}
}
