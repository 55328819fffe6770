package retro

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"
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

// Wrap breaks text between words into lines of at most width bytes, which follow a prefix and align below its end.
func Wrap(prefix, text string, width int) string {
	lines := []string{prefix}
	for i, word := range strings.Fields(text) {
		switch last := &lines[len(lines)-1]; {
		case i == 0:
			*last += word
		case len(*last)+len(" ")+len(word) > width:
			lines = append(lines, strings.Repeat(" ", len(prefix))+word)
		default:
			*last += " " + word
		}
	}
	return strings.TrimRight(strings.Join(lines, "\n"), " ")
}

// SlugWords returns the runs of ASCII letters and digits in text, in lower case, for a branch, job or folder name.
func SlugWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
}

// NonTextLine returns the number of the first line that is not UTF-8 text, or 0 if there is none.
func NonTextLine(content []byte) int {
	number := 0
	for line := range bytes.Lines(content) {
		if number++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return number
		}
	}
	return 0
}

// CheckLineEnds refuses a file whose lines mostly end in CR alone. To git it is one line, so no edit to it could be
// reviewed.
func CheckLineEnds(text string) error {
	// A file that was converted twice ends its lines in CR CR LF.
	if lone := strings.Count(text, "\r") - strings.Count(text, "\r\n") - strings.Count(text, "\r\r\n"); lone > strings.Count(text, "\n") {
		return errors.New("its lines end in CR alone; save it with LF or CRLF")
	}
	return nil
}
