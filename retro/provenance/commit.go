package provenance

import (
	"fmt"
	"strings"
	"time"

	"harness/retro"
)

// The trailers of a lesson's commit.
const (
	LessonTrailer   = "Harness-Lesson"
	CategoryTrailer = "Harness-Category"
	SessionTrailer  = "Harness-Session"
)

const takesOut = "Takes out the older rule: "

// Message returns the message of a lesson's commit.
func (s Style) Message(entry Entry) string {
	var message strings.Builder
	fmt.Fprintf(&message, "%s\n\n%s\n\n", s.Title(entry), paragraph(entry.Lesson.Rule))
	if entry.Replaced != "" {
		fmt.Fprintf(&message, "%s\n\n", paragraph(takesOut+entry.Replaced))
	}
	fmt.Fprintf(&message, "%s\n\n", paragraph(origin(entry.Lesson)+" "+entry.Reason))
	fmt.Fprintf(&message, "%s: %s\n%s: %s\n", LessonTrailer, commitText(entry.Lesson.ID), CategoryTrailer, commitText(string(entry.Category)))
	for _, id := range entry.Lesson.Sessions() {
		fmt.Fprintf(&message, "%s: %s\n", SessionTrailer, commitText(id))
	}
	return message.String()
}

// Trailers returns the values of a trailer anywhere in a message, since a squash merge indents them or moves them
// out of the last paragraph, where git would look.
func Trailers(message, name string) []string {
	var values []string
	for line := range strings.Lines(message) {
		if value, ok := strings.CutPrefix(strings.TrimSpace(line), name+": "); ok {
			values = append(values, value)
		}
	}
	return values
}

// BranchName fills a branch template for the entries.
func BranchName(template string, entries []Entry, date time.Time) string {
	lesson := entries[0].Lesson
	text := lesson.Title
	if text == "" {
		text = firstClause(lesson.Rule)
	}
	words := retro.SlugWords(strings.NewReplacer("'", "", "’", "").Replace(text))
	slug := ""
	for _, word := range words {
		if len(slug)+len(word) >= 40 {
			break
		}
		slug = strings.TrimPrefix(slug+"-"+word, "-")
	}
	if slug == "" {
		slug = "lesson-" + retro.NewID(lesson.Rule)
	}
	return FillBranch(template, date.Format(time.DateOnly), slug, string(entries[0].Category))
}

// FillBranch replaces each placeholder of a branch template.
func FillBranch(template, date, slug, category string) string {
	return strings.NewReplacer("{date}", date, "{slug}", slug, "{category}", category).Replace(template)
}

// origin says in one sentence how a lesson came up.
func origin(lesson retro.Lesson) string {
	if len(lesson.Evidence) == 0 {
		return ""
	}
	first := lesson.Evidence[0]
	place := "session"
	how := "Drawn from a correction"
	if lesson.Explicit {
		how = "Stated by the developer"
	}
	switch {
	case first.Source == retro.FromReview:
		place = "pull request review"
	case first.Source == retro.FromAudit:
		return "Found by `harness audit` in the repository's own files."
	case first.Source == retro.FromContext:
		return "Recalled by the agent; no transcript confirms it."
	case first.Source == retro.FromLedger && len(lesson.Evidence) == 1:
		return "Recorded by hand."
	case !lesson.Verified():
		how = "Seen in tool results, not in a person's words,"
	}
	text := fmt.Sprintf("%s in a %s.", how, place)
	if len(lesson.Evidence) > 1 {
		text = fmt.Sprintf("%s %d times in %s.", how, len(lesson.Evidence), retro.Count(max(len(lesson.Sessions()), 1), place))
	}
	if lesson.Cost > 0 {
		text += fmt.Sprintf(" It followed %s.", retro.Count(lesson.Cost, "failed, refused or interrupted step"))
	}
	return text
}

// paragraph returns text as a paragraph of a commit message.
func paragraph(text string) string { return retro.Wrap("", commitText(text), subjectWidth) }
