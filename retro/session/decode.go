package session

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// lenient accepts the lone surrogates that JavaScript hosts write, and saves the cost of tracking names.
var lenient = sync.OnceValue(func() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
})

// Decode decodes a whole record.
func Decode(record []byte, into any) error { return json.Unmarshal(record, into, lenient()) }

// Mentions reports whether a record holds any of the fragments, which is a cheap way to rule out decoding it. The
// search is fastest for a fragment that starts with a rare letter.
func Mentions(record []byte, fragments ...string) bool {
	for _, fragment := range fragments {
		if bytes.Contains(record, []byte(fragment)) {
			return true
		}
	}
	return false
}

// MentionsKey is Mentions for the end of a member's name, closing quote included.
func MentionsKey(record []byte, fragment string) bool {
	for found := true; found; {
		_, record, found = bytes.Cut(record, []byte(fragment))
		if bytes.HasPrefix(bytes.TrimLeft(record, " \t"), []byte(":")) {
			return true
		}
	}
	return false
}

// Unquote returns the text of a JSON string that a decoder has read, and nothing for any other value.
func Unquote(value jsontext.Value) string {
	if len(value) < len(`""`) || value[0] != '"' {
		return ""
	}
	if text := value[1 : len(value)-1]; bytes.IndexByte(text, '\\') < 0 && utf8.Valid(text) {
		return string(text)
	}
	text, _ := jsontext.AppendUnquote(make([]byte, 0, 3*keptEnd), value) // invalid UTF-8 is replaced
	return string(text)
}

// Text is text in the shapes that hosts give it: a string, an object with a member "text", or a list of either, which
// is joined by line. Any other value is empty.
type Text string

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (t *Text) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	return decodeShapes(dec, t, func(quoted jsontext.Value) Text { return Text(Unquote(quoted)) }, func(blocks []Text) Text {
		lines := make([]string, len(blocks))
		for i, block := range blocks {
			lines[i] = string(block)
		}
		return Text(strings.Join(lines, "\n"))
	})
}

// decodeShapes decodes any of the shapes of Text into a type of that kind. A list's empty blocks are left out.
func decodeShapes[T comparable](dec *jsontext.Decoder, into *T, fromString func(jsontext.Value) T, fromList func([]T) T) error {
	switch dec.PeekKind() {
	case '"':
		quoted, err := dec.ReadValue()
		*into = fromString(quoted)
		return err
	case '{':
		var block struct {
			Text T `json:"text"`
		}
		err := json.UnmarshalDecode(dec, &block)
		*into = block.Text
		return err
	case '[':
		var blocks []T
		var empty T
		err := json.UnmarshalDecode(dec, &blocks)
		*into = fromList(slices.DeleteFunc(blocks, func(block T) bool { return block == empty }))
		return err
	}
	return dec.SkipValue()
}

// Stamp is a time written as RFC 3339 or as Unix milliseconds. Any other value is the zero time.
type Stamp struct{ time.Time }

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (s *Stamp) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	value, err := dec.ReadValue()
	var milliseconds int64
	if value.Kind() == '"' {
		_ = s.UnmarshalJSON(value) // a message is worth reading without its time
	} else if Decode(value, &milliseconds) == nil && milliseconds > 0 {
		s.Time = time.UnixMilli(milliseconds)
	}
	s.Time = s.UTC()
	return err
}
