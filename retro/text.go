package retro

import (
	"strconv"
	"strings"
)

// Count returns "1 lesson" or "2 lessons".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// OneLine folds all white space in text to single spaces.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Clip returns text as one line of at most limit characters, with an ellipsis where it was cut.
func Clip(text string, limit int) string {
	line := []rune(OneLine(text))
	if len(line) <= limit {
		return string(line)
	}
	return string(line[:limit-1]) + "…"
}
