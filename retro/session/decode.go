package session

import (
	"bytes"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// lenient accepts the lone surrogates that JavaScript hosts write, and saves the cost of tracking names.
var lenient = sync.OnceValue(func() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
})

// Decode decodes a whole record.
func Decode(record []byte, into any) error { return json.Unmarshal(record, into, lenient()) }

// Enough is what the callback of Members returns to leave the rest of a record unread.
type Enough struct{}

// Enter is what the callback of Members returns to go on inside an object, and leave what follows it unread.
type Enter struct{}

type decoder struct {
	jsontext.Decoder
	input bytes.Buffer
}

// Members decodes a record one member at a time. For each name, field returns where to put the value, nil to pass
// over it, Enter or Enough. Most of a transcript's bytes come after the members that matter, so this is what makes a
// read fast; with members in another order it is only slower.
func (s *Stream) Members(record []byte, field func(name []byte) any) error {
	s.decoder.input = *bytes.NewBuffer(record) // from this type of reader, the decoder does not copy
	dec := &s.decoder.Decoder
	dec.Reset(&s.decoder.input, lenient())
	_, err := dec.ReadToken()
	for err == nil && dec.PeekKind() != '}' {
		var name jsontext.Value
		if name, err = dec.ReadValue(); err != nil || name.Kind() != '"' {
			break
		}
		switch into := field(name[1 : len(name)-1]).(type) {
		case Enough:
			return nil
		case Enter:
			if dec.PeekKind() != '{' {
				return nil
			}
			_, err = dec.ReadToken()
		case nil:
			_, err = dec.ReadValue()
		case json.UnmarshalerFrom: // saves the look-up by reflection
			err = into.UnmarshalJSONFrom(dec)
		default:
			err = json.UnmarshalDecode(dec, into)
		}
	}
	return err
}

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

// Text is text in the shapes that hosts give it: a string, an object with a member "text", or a list of either, which
// is joined by line. Any other value is empty.
type Text string

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (t *Text) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	switch dec.PeekKind() {
	case '"':
		token, err := dec.ReadToken()
		*t = Text(token.String())
		return err
	case '{':
		var block struct {
			Text Text `json:"text"`
		}
		err := json.UnmarshalDecode(dec, &block)
		*t = block.Text
		return err
	case '[':
		var blocks []Text
		err := json.UnmarshalDecode(dec, &blocks)
		var lines []string
		for _, block := range blocks {
			if block != "" {
				lines = append(lines, string(block))
			}
		}
		*t = Text(strings.Join(lines, "\n"))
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
