package session

import (
	"bytes"
	"sync"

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
