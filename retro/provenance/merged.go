package provenance

import (
	"slices"
	"strings"

	"harness/retro"
)

// Committed is a lesson as a commit message records it.
type Committed struct {
	ID       string
	Category retro.Target
	// Rule is empty if the message was cut down to its trailers.
	Rule string
}

// LessonsIn reads the lessons of a commit message, of which a squash merge has several.
func LessonsIn(message string) []Committed {
	var lessons []Committed
	categories := Trailers(message, CategoryTrailer)
	paragraphs := strings.Split(strings.ReplaceAll(message, "\r", ""), "\n\n")
	for i, paragraph := range paragraphs {
		// Between the subject and the trailers stand the rule, perhaps the one that it replaces, and the origin.
		before := slices.DeleteFunc(slices.Clone(paragraphs[:i]), func(p string) bool { return strings.HasPrefix(strings.TrimSpace(p), takesOut) })
		for _, id := range Trailers(paragraph, LessonTrailer) {
			lesson := Committed{ID: id}
			if len(before) > 2 {
				lesson.Rule = retro.OneLine(before[len(before)-2])
			}
			if len(lessons) < len(categories) {
				lesson.Category = retro.Target(categories[len(lessons)])
			}
			lessons = append(lessons, lesson)
		}
	}
	return lessons
}
