package lint

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"harness/retro"
	"harness/route"
	"harness/route/guard"
)

var (
	ignoresFailure = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`continue-on-error: *true|ignore_error: *true|\bif: *false|--no-verify|--exit-zero|exit-code\W+0`)
	})
	bypass = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)--no-verify|--no-gpg-sign|--admin\b|--dangerously|push\b.* (?:-f|--force)(?:[^-\w]|$)|force[- ]push|\[skip ci\]|nolint|noqa|eslint-disable|ts-ignore|` +
			`\b(?:skip|disable|bypass|ignore|suppress|turn off|delete|remove)\w* (?:\S+ ){0,3}\W?(?:tests?|checks?|lint\w*|hooks?|ci|reviews?|warnings?|guards?|verification)\b`)
	})
	forbids = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:never|not|no|don['’]t|avoid|instead of|rather than)\b`)
	})
	binding = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:never|must|always|do not|don['’]t|required?|before)\b`)
	})
)

// removedEnforcement blocks a check that takes anything out of the file that enforces it, or lets failures pass.
func removedEnforcement(change route.Change) []Problem {
	var problems []Problem
	for _, edit := range route.Merge(change.Edits) {
		if change.Check == nil || edit.Path != change.Check.File {
			continue
		}
		report := func(format string, args ...any) {
			problems = append(problems, Problem{Path: edit.Path, Rule: "weakened", Message: fmt.Sprintf(format, args...)})
		}
		if word := lostWord(edit); word != "" && change.Target != retro.Task && !isUnignored(change, word) && !keepsGuards(edit) {
			report("the change takes %q out of the checks", word)
		}
		// A check may name such an option in order to forbid it.
		forbidsText := change.Target == retro.Guard || change.Lesson.Recipe != nil && change.Lesson.Recipe.Kind == retro.ForbidPattern
		if after := ignoresFailure().FindAll(edit.After, -1); !forbidsText && len(after) > len(ignoresFailure().FindAll(edit.Before, -1)) {
			report("the change lets a failure pass with %q", after[len(after)-1])
		}
	}
	return problems
}

// isUnignored reports whether the word is the rule that a change enables, by taking it off a list of disabled rules.
func isUnignored(change route.Change, word string) bool {
	return change.Target == retro.Linter && word == change.Check.Name
}

// keepsGuards reports whether an edit of the guards still refuses all that it did, as when "npm install" becomes "npm".
func keepsGuards(edit route.Edit) bool {
	if edit.Path != guard.File {
		return false
	}
	before, _ := guard.Parse(edit.Before)
	after, err := guard.Parse(edit.After)
	return err == nil && len(before.Guards) > 0 && len(after.AfterEdit) >= len(before.AfterEdit) &&
		!slices.ContainsFunc(before.Guards, func(old guard.Guard) bool {
			return !slices.ContainsFunc(after.Guards, func(g guard.Guard) bool { return g.Includes(old) })
		})
}

// lostWord finds a word that the edit removes. Raising a rule's level replaces the old level, which is no loss.
func lostWord(edit route.Edit) string {
	split := func(content []byte) [][]byte {
		return bytes.FieldsFunc(content, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	kept := map[string]int{}
	for _, word := range split(edit.After) {
		kept[string(word)]++
	}
	for _, word := range split(edit.Before) {
		if kept[string(word)]--; kept[string(word)] < 0 && !slices.Contains([]string{"off", "warn", "info", "0", "1", "false", "null"}, string(word)) {
			return string(word)
		}
	}
	return ""
}

// Concerns lists the ways in which a change loosens what agents are told. That may be just what the team wants, so
// it blocks nothing, but only a person may approve it.
func Concerns(change route.Change) []Problem {
	if len(change.Edits) == 0 {
		return nil
	}
	var problems []Problem
	report := func(message string) {
		problems = append(problems, Problem{Path: change.Edits[0].Path, Rule: "weakened", Message: message})
	}
	if binding().MatchString(change.Replaced) {
		report("it takes out a binding rule")
	}
	text := strings.Join(append([]string{change.Lesson.Rule}, change.Lesson.Steps...), "; ")
	for clause := range strings.SplitSeq(strings.ReplaceAll(text, ". ", "; "), "; ") {
		if at := bypass().FindStringIndex(clause); at != nil && !forbids().MatchString(clause[:at[0]]) && change.Lesson.Action != retro.Remove {
			report("it tells agents to get round a check")
			break
		}
	}
	return problems
}
