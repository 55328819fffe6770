package provenance

import (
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
	area := regexp.MustCompile(`^[\w./, *-]{1,30}: (.+)`)
	var style Style
	var total, scoped, areas, lower, codes, emoji int
	for _, subject := range subjects {
		if subject == "" || strings.HasPrefix(subject, "Merge ") || strings.HasPrefix(subject, "Revert ") {
			continue
		}
		total++
		first, _ := utf8.DecodeRuneInString(subject)
		if parts := conventional.FindStringSubmatch(subject); parts != nil {
			style.types = append(style.types, parts[1])
			scoped += min(len(parts[2]), 1)
			subject = parts[3]
		} else if parts := area.FindStringSubmatch(subject); parts != nil {
			areas++
			subject = parts[1]
		} else if first == ':' {
			codes++
		} else if unicode.Is(unicode.So, first) {
			emoji++
		}
		if first, _ := utf8.DecodeRuneInString(subject); unicode.IsLower(first) {
			lower++
		}
	}
	style.lower = 2*lower > total
	// Nearly all, since a repository that checks scopes also limits which ones are allowed.
	style.scoped = 10*scoped > 9*len(style.types)
	switch {
	case 2*len(style.types) >= total && len(style.types) >= areas:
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
	summary := summarise(entries, subjectWidth-len(prefix))
	first, size := utf8.DecodeRuneInString(summary)
	word, _, _ := strings.Cut(summary[size:], " ")
	if !s.lower {
		first = unicode.ToUpper(first)
	} else if word == strings.ToLower(word) {
		first = unicode.ToLower(first)
	}
	return prefix + string(first) + summary[size:]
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

// summarise says what the entries do in at most width bytes, in whole words.
func summarise(entries []Entry, width int) string {
	lesson := entries[0].Lesson
	var wordings []string
	if len(entries) == 1 && lesson.Action != retro.Remove {
		wordings = []string{lesson.Title, lesson.Rule, firstClause(lesson.Rule)}
	}
	var paths []string
	verb, preposition := "add ", " to "
	for _, entry := range entries {
		for _, file := range entry.Files {
			paths = append(paths, file.Path)
		}
		if entry.Replaced != "" || entry.Lesson.Action == retro.Remove {
			verb, preposition = "update ", " in "
		}
	}
	rules := retro.Count(len(entries), "agent rule")
	if len(entries) == 1 {
		rules = "an agent rule"
	}
	if paths = slices.Compact(paths); len(paths) == 1 {
		wordings = append(wordings, verb+rules+preposition+paths[0])
	}
	for _, wording := range wordings {
		if text := strings.TrimRight(commitText(wording), ".!。"); text != "" && len(text) <= width {
			return text
		}
	}
	return verb + rules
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
