package session

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mailru/easyjson/jlexer"
)

// Text reads the string that comes next. Invalid UTF-8 is replaced.
func (s *Scanner) Text() string {
	text := s.lexer.String()
	if utf8.ValidString(text) {
		return text
	}
	return strings.ToValidUTF8(text, string(utf8.RuneError))
}

// Unquote returns the text of a JSON string, and nothing for any other value.
func Unquote(value jsontext.Value) string {
	if value.Kind() != '"' {
		return ""
	}
	s := Scanner{lexer: jlexer.Lexer{Data: value}}
	return s.Text()
}

// Text is text in the shapes that hosts give it: a string, an object with a member "text", or a list of either, which
// is joined by line. Any other value is empty.
type Text string

// Scan implements Value.
func (t *Text) Scan(s *Scanner) {
	*t = scanShapes(s, func(s *Scanner) Text { return Text(s.Text()) }, func(blocks []Text) Text {
		lines := make([]string, len(blocks))
		for i, block := range blocks {
			lines[i] = string(block)
		}
		return Text(strings.Join(lines, "\n"))
	})
}

// UnmarshalJSON implements json.Unmarshaler.
func (t *Text) UnmarshalJSON(data []byte) error { return Scan(data, t) }

// scanShapes reads any of the shapes of Text as a type of that kind. A list's empty blocks are left out.
func scanShapes[T comparable](s *Scanner, fromString func(*Scanner) T, fromList func([]T) T) T {
	var empty T
	switch {
	case s.AtString():
		return fromString(s)
	case s.AtObject():
		var text T
		s.Object(Fields(func(name string) any {
			if name == "text" {
				return &text
			}
			return nil
		}))
		return text
	case s.atList():
		var blocks []T
		s.List(func() { blocks = append(blocks, scanShapes(s, fromString, fromList)) })
		return fromList(slices.DeleteFunc(blocks, func(block T) bool { return block == empty }))
	}
	s.skip()
	return empty
}

// Stamp is a time written as RFC 3339 or as Unix milliseconds. Any other value is the zero time.
type Stamp struct{ time.Time }

// Scan implements Value.
func (t *Stamp) Scan(s *Scanner) { _ = t.UnmarshalJSON(s.raw()) }

// UnmarshalJSON implements json.Unmarshaler. It never fails, as a message is worth reading without its time.
func (t *Stamp) UnmarshalJSON(data []byte) error {
	if jsontext.Value(data).Kind() == '"' {
		_ = t.Time.UnmarshalJSON(data)
	} else if milliseconds, err := strconv.ParseInt(string(data), 10, 64); err == nil && milliseconds > 0 {
		t.Time = time.UnixMilli(milliseconds)
	}
	t.Time = t.UTC()
	return nil
}
