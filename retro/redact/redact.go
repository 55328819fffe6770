// Package redact removes credentials and personal details from text before it is stored, prompted or published.
package redact

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// What stands in for the text that is taken out.
const (
	SecretMark = "[redacted]"
	EmailMark  = "[email]"
	homeMark   = "~"
)

// Kinds of finding that are not known to be credentials.
const (
	kindHome   = "home-path"
	kindEmail  = "email-address"
	kindRandom = "random-token"
)

// Finding is a stretch of text that must not be kept.
type Finding struct {
	// Start and End are byte offsets, and Line counts from 1.
	Start, End, Line int
	// Kind names what was found, such as github-pat or password.
	Kind string
}

var patterns = sync.OnceValue(func() []pattern {
	home, _ := os.UserHomeDir() // without a home folder there is no unusual one to hide
	return slices.Concat(credentialPatterns(), personalPatterns(home))
})

// Text returns text with credentials, home folders and e-mail addresses replaced by marks.
func Text(text string) string {
	var clean strings.Builder
	done := 0
	for _, found := range find(text) {
		if found.Start >= done {
			clean.WriteString(text[done:found.Start])
			clean.WriteString(markFor(found.Kind))
		}
		done = max(done, found.End)
	}
	if done == 0 {
		return text
	}
	return clean.String() + text[done:]
}

// Secrets says where text holds credentials, in order. It leaves out personal details and tokens that merely
// look random, which a file may hold on purpose.
func Secrets(text string) []Finding {
	var secrets []Finding
	for _, found := range find(text) {
		overlaps := len(secrets) > 0 && found.Start < secrets[len(secrets)-1].End
		if !overlaps && found.Kind != kindHome && found.Kind != kindEmail && found.Kind != kindRandom {
			secrets = append(secrets, found)
		}
	}
	return secrets
}

// find works line by line, so that the costly expressions see only the few lines that hold their hints.
func find(text string) []Finding {
	findings := privateKeys(text)
	offset, number := 0, 0
	for line := range strings.Lines(text) {
		number++
		line = withoutColours(line)
		found := scan(line)
		lower := strings.ToLower(line)
		for _, p := range patterns() {
			found = append(found, p.find(line, lower)...)
		}
		for _, f := range found {
			findings = append(findings, Finding{offset + f.Start, offset + f.End, number, f.Kind})
		}
		offset += len(line)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	return findings
}

var colourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[\d;]*[mK]`) })

// withoutColours blanks a terminal's colour codes, whose last letter would run into a key. Offsets stay.
func withoutColours(line string) string {
	if !strings.Contains(line, "\x1b") {
		return line
	}
	return colourCode().ReplaceAllStringFunc(line, func(code string) string { return strings.Repeat(" ", len(code)) })
}

func markFor(kind string) string {
	switch kind {
	case kindHome:
		return homeMark
	case kindEmail:
		return EmailMark
	}
	return SecretMark
}
