package provenance

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"harness/retro"
)

// subjectWidth leaves room for the " (#1234)" that a squash merge adds.
const subjectWidth = 72

// Style is how a repository words its commit subjects.
type Style struct {
	// types are the Conventional Commits types in use; empty if the repository does not follow them.
	types  []string
	scoped bool
	// area is true for subjects such as "net/http: close idle connections".
	area    bool
	gitmoji string
	lower   bool
}

// StyleOf finds the style that most of the subjects follow.
func StyleOf(subjects []string) Style {
	conventional := regexp.MustCompile(`^(feat|fix|docs?|chore|ci|build|refactor|tests?|style|perf|revert)(\([^)]+\))?!?: (.+)`)
	area := regexp.MustCompile(`^[\w./*-]+(?:, ?[\w./*-]+)*: (.+)`)
	var style Style
	var total, scoped, areas, codes, emoji int
	// lower counts the subjects that start in lower case after any prefix; lowerTyped, the conventional ones.
	var lower, lowerTyped int
	for _, subject := range subjects {
		if subject == "" || strings.HasPrefix(subject, "Merge ") || strings.HasPrefix(subject, "Revert ") {
			continue
		}
		total++
		first, _ := utf8.DecodeRuneInString(subject)
		counter := &lower
		if parts := conventional.FindStringSubmatch(subject); parts != nil {
			style.types = append(style.types, parts[1])
			scoped += min(len(parts[2]), 1)
			subject, counter = parts[3], &lowerTyped
		} else if parts := area.FindStringSubmatch(subject); parts != nil {
			areas++
			subject = parts[1]
		} else if first == ':' {
			codes++
		} else if unicode.Is(unicode.So, first) {
			emoji++
		}
		if first, _ := utf8.DecodeRuneInString(subject); unicode.IsLower(first) {
			*counter++
		}
	}
	style.lower = 2*lower > total-len(style.types)
	// Nearly all, since a repository that checks scopes also limits which ones are allowed.
	style.scoped = 10*scoped > 9*len(style.types)
	switch {
	case len(style.types) >= max(areas, codes, emoji, total-len(style.types)-areas-codes-emoji):
		style.lower = 2*lowerTyped > len(style.types)
		return style
	case 2*(areas+len(style.types)) > total:
		style.area = true
	case 2*codes > total:
		style.gitmoji = ":memo: "
	case 2*emoji > total:
		style.gitmoji = "📝 "
	}
	style.types = nil
	return style
}

// Title returns the subject for one lesson's commit, or the title of a pull request with several.
func (s Style) Title(entries ...Entry) string {
	prefix := s.prefix(entries)
	// Without a type or an area, a bare "Remove unused parameters" would read as a change to the code.
	summary := summarise(entries, subjectWidth-len(prefix), len(s.types) == 0 && !s.area)
	if first, size := utf8.DecodeRuneInString(summary); !s.lower {
		summary = string(unicode.ToUpper(first)) + summary[size:]
	}
	return prefix + summary
}

func (s Style) prefix(entries []Entry) string {
	kind, area := "docs", "agents"
	if slices.ContainsFunc(entries, func(e Entry) bool { return !e.Category.IsProse() }) {
		kind = "chore"
		if len(entries) == 1 && entries[0].Category == retro.CI {
			kind, area = "ci", "ci"
		}
	}
	switch {
	case s.area:
		return area + ": "
	case len(s.types) == 0:
		return s.gitmoji
	case s.scoped:
		return kind + "(agents): "
	}
	return kind + ": "
}

// summarise says what the entries do in at most width bytes, naming as many of their subjects as fit.
func summarise(entries []Entry, width int, labelled bool) string {
	verb, rules := "add", "agent rule"
	if slices.ContainsFunc(entries, func(e Entry) bool { return e.Replaced != "" }) {
		verb = "update"
	}
	if len(entries) > 1 {
		rules += "s"
	}
	label := ""
	if labelled {
		label = verb + " " + rules + ": "
	}
	var subjects []string
	for _, entry := range entries {
		if subject := subjectOf(entry.Lesson, width-len(label)); subject != "" {
			subjects = append(subjects, subject)
		}
	}
	for named := len(subjects); named > 0; named-- {
		summary := label + strings.Join(subjects[:named], "; ")
		if rest := len(entries) - named; rest > 0 {
			summary += ", and " + retro.Count(rest, "more rule")
		}
		if len(summary) <= width {
			return summary
		}
	}
	if len(entries) == 1 {
		return verb + " an " + rules
	}
	return fmt.Sprint(verb, " ", len(entries), " ", rules)
}

// subjectOf returns the first wording of a lesson that fits the width, as a phrase, or nothing.
func subjectOf(lesson retro.Lesson, width int) string {
	if lesson.Action == retro.Remove {
		return ""
	}
	for _, wording := range []string{lesson.Title, lesson.Rule, firstClause(lesson.Rule)} {
		text := strings.TrimRight(commitText(wording), ".!。")
		if text == "" || len(text) > width {
			continue
		}
		first, size := utf8.DecodeRuneInString(text)
		if word, _, _ := strings.Cut(text[size:], " "); word == strings.ToLower(word) {
			return string(unicode.ToLower(first)) + text[size:]
		}
		return text
	}
	return ""
}

// firstClause returns the rule up to its explanation, or nothing if a cut could change its meaning.
func firstClause(rule string) string {
	for _, joint := range []string{"; ", ". ", " — ", " because ", ", since ", ", so ", " so that ", " instead of ", " rather than ", ", not ", ", never "} {
		if clause, _, found := strings.Cut(rule, joint); found && strings.Count(clause, "`")%2 == 0 && strings.Count(clause, " ") >= 2 {
			rule = clause
		}
	}
	return rule
}
