package lint

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"unicode/utf8"

	"harness/route"
)

// sizes holds instruction chains, skills and descriptions to their budgets.
func sizes(s survey) []Problem {
	var problems []Problem
	for _, dir := range s.dirs {
		if problem, over := chainSize(s.repo, dir); over && !slices.ContainsFunc(problems, func(p Problem) bool { return p.Path == problem.Path }) {
			problems = append(problems, problem)
		}
	}
	budgets := s.repo.Budgets
	for _, doc := range s.skills {
		if !route.IsSkill(doc.Path) {
			continue
		}
		if doc.Lines() > budgets.SkillLines {
			problems = append(problems, Problem{
				Path: doc.Path, Line: budgets.SkillLines + 1, Rule: "skill-size",
				Message: fmt.Sprintf("the skill has %d lines, over the budget of %d; move detail into files that it links to", doc.Lines(), budgets.SkillLines),
			})
		}
		header, _ := doc.Header() // frontMatter reports it
		if length := utf8.RuneCountInString(header.Description); length > budgets.DescriptionChars {
			problems = append(problems, Problem{
				Path: doc.Path, Line: keyLine(doc, "description"), Rule: "description-size", excess: length,
				Message: fmt.Sprintf("the description has %d characters, over the budget of %d; every session pays for it", length, budgets.DescriptionChars),
			})
		}
	}
	return problems
}

// chainSize finds the line at which the files from the top down to dir pass the budget.
func chainSize(repo route.Repo, dir string) (problem Problem, over bool) {
	size, budget := 0, repo.Budgets.ChainBytes
	for _, doc := range route.SharedChain(repo, dir) {
		if size+len(doc.Content) > budget {
			return Problem{
				Path: doc.Path, Line: 1 + bytes.Count(doc.Content[:budget-size], []byte("\n")), Rule: "chain-size", excess: size + len(doc.Content),
				Message: fmt.Sprintf("the instructions reach %d bytes, over the budget of %d, and Codex cuts such a chain without warning; move detail into skills or docs, or raise budgets.chain_bytes", size+len(doc.Content), budget),
			}, true
		}
		size += len(doc.Content)
	}
	return Problem{}, false
}

// chainsAtRisk lists the folders whose instructions an edit above them may push past the budget. Finding them reads
// every path, so it waits until the edited chain has used half the budget.
func chainsAtRisk(repo route.Repo, edited []string) []string {
	for _, name := range edited {
		size, isPart := 0, false
		for _, doc := range route.SharedChain(repo, path.Dir(name)) {
			size, isPart = size+len(doc.Content), isPart || doc.Path == name
		}
		if isPart && 2*size > repo.Budgets.ChainBytes {
			return route.InstructionDirs(repo)
		}
	}
	return nil
}
