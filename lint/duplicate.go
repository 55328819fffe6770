package lint

import (
	"fmt"
	"slices"
	"strings"

	"harness/retro"
	"harness/route"
)

// duplicates finds a rule that an agent reads twice, or together with its opposite. Files that stand side by side
// for different agents repeat each other by design, and are not compared.
func duplicates(s survey) []Problem {
	var problems []Problem
	for _, doc := range s.instructions {
		earlier := ruleIndex{}
		for _, other := range s.neighbours {
			if other.Path != doc.Path && readTogether(s.repo, doc, other) && (other.Path < doc.Path || !slices.Contains(s.instructions, other)) {
				earlier.add(rulesOf(other)...)
			}
		}
		for _, rule := range rulesOf(doc) {
			if problem, found := clash(rule, earlier.near(rule)); found {
				problems = append(problems, problem)
			}
			earlier.add(rule)
		}
	}
	return problems
}

// ruleIndex finds rules by their terms, so that a long file needs no comparison of each rule with every other.
type ruleIndex map[string][]route.Statement

func (index ruleIndex) add(rules ...route.Statement) {
	for _, rule := range rules {
		for _, term := range rule.Meaning.Terms() {
			index[term] = append(index[term], rule)
		}
	}
}

func (index ruleIndex) near(rule route.Statement) []route.Statement {
	var rules []route.Statement
	for _, term := range rule.Meaning.Terms() {
		rules = append(rules, index[term]...)
	}
	return rules
}

func readTogether(repo route.Repo, a, b *route.Document) bool {
	imports := func(from, to *route.Document) bool {
		return slices.ContainsFunc(route.WithImports(repo, from), func(doc *route.Document) bool { return doc.Path == to.Path })
	}
	return imports(a, b) || imports(b, a)
}

// rulesOf keeps the sentences that are a whole rule by themselves: one of several leans on the others.
func rulesOf(doc *route.Document) []route.Statement {
	return slices.DeleteFunc(doc.Statements(), func(s route.Statement) bool {
		return s.Text != s.Passage.Text || s.Passage.Fixed || !s.Passage.IsItem() || s.Passage.IsStep() || strings.HasSuffix(s.Text, ":") ||
			len(s.Meaning.Terms()) < 2 || !s.IsDirective()
	})
}

func clash(rule route.Statement, earlier []route.Statement) (Problem, bool) {
	for _, other := range earlier {
		name, verb := "duplicate", "repeats"
		if !rule.Meaning.Equal(other.Meaning) {
			name, verb = "contradiction", "contradicts"
			if !rule.Meaning.Contradicts(other.Meaning) {
				continue
			}
		}
		// Under "Python" and under "Go", the same words are two rules.
		together := rule.Passage.Section == other.Passage.Section && rule.Passage.Lead == other.Passage.Lead
		if together || rule.HoldsEverywhere() && other.HoldsEverywhere() {
			return Problem{
				Path: rule.Path, Line: rule.Line, Rule: name, subject: rule.Text,
				Message: fmt.Sprintf("%q %s %s; keep one", retro.Clip(rule.Text, 60), verb, other.Place),
			}, true
		}
	}
	return Problem{}, false
}
