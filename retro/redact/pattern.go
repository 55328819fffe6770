package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// pattern finds one kind of thing in a line. The last group of its expression is what gets hidden.
type pattern struct {
	kind string
	// hints are lower-case words, one of which a line must hold for the expression to be compiled and run.
	hints      []string
	expression func() *regexp.Regexp
	// confirm, if set, sees the groups of a match and turns away false alarms.
	confirm func(groups []string) bool
}

func newPattern(kind, hints, expression string, confirm func(groups []string) bool) pattern {
	compile := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	return pattern{kind, strings.Fields(hints), compile, confirm}
}

func (p pattern) find(line, lower string) []Finding {
	if !slices.ContainsFunc(p.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
		return nil
	}
	var findings []Finding
	for _, at := range p.expression().FindAllStringSubmatchIndex(line, -1) {
		var groups []string
		for i := 2; i < len(at); i += 2 {
			groups = append(groups, line[max(at[i], 0):max(at[i+1], 0)])
		}
		if p.confirm == nil || p.confirm(groups) {
			findings = append(findings, Finding{Start: at[len(at)-2], End: at[len(at)-1], Kind: p.kind})
		}
	}
	return findings
}

func isOneOf(word, list string) bool {
	return slices.Contains(strings.Fields(list), strings.ToLower(word))
}
