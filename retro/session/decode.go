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

type decoder struct {
	jsontext.Decoder
	input bytes.Buffer
}

// Members decodes a record one member at a time. For each name, field returns where to put the value, nil to pass
// over it, or Enough. Most of a transcript's bytes come after the members that matter, so this is what makes a
// read fast; with members in another order it is only slower.
func (s *Stream) Members(record []byte, field func(name []byte) any) error {
	s.decoder.input = *bytes.NewBuffer(record)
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
		case nil:
			_, err = dec.ReadValue()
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

// Output is what is kept of a tool's output.
type Output struct {
	// Ends is the start and the end, where a failure is explained.
	Ends  string
	Bytes int
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom, for the shapes of Text.
func (o *Output) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	var text Text
	err := text.UnmarshalJSONFrom(dec)
	*o = Abridge(text)
	return err
}

// Abridge returns what is kept of a tool's output.
func Abridge[T ~string](text T) Output {
	const end = 400
	whole := string(text)
	if len(whole) <= 2*end {
		return Output{Ends: whole, Bytes: len(whole)}
	}
	head, tail := whole[:end], whole[len(whole)-end:]
	// Part of a secret would get past redaction, so the words that were cut go too.
	head = head[:max(0, strings.LastIndexAny(head, " \n"))]
	tail = strings.TrimLeftFunc(tail, func(r rune) bool { return r != ' ' && r != '\n' })
	return Output{Ends: head + "\n…" + tail, Bytes: len(whole)}
}
