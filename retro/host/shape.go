package host

import (
	"bytes"
	"iter"

	"github.com/go-json-experiment/json/jsontext"
)

// Shape is the top-level members of a record, with their values where those are strings. The shape of a
// database is its columns.
type Shape map[string]string

// Has reports whether the record has all the members.
func (s Shape) Has(names ...string) bool {
	for _, name := range names {
		if _, ok := s[name]; !ok {
			return false
		}
	}
	return true
}

// Shapes returns the shapes of the first records in head, the last of which may be cut short. A line that is not
// JSON is passed over.
func Shapes(head []byte) iter.Seq[Shape] {
	return func(yield func(Shape) bool) {
		for n := 0; len(head) > 0 && n < 20; n++ {
			dec := jsontext.NewDecoder(bytes.NewBuffer(head), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
			shape := Shape{}
			token, err := dec.ReadToken()
			for open := token.Kind() == '{'; open && err == nil && dec.PeekKind() == '"'; {
				var value jsontext.Value
				token, _ = dec.ReadToken() // a name that is cut short fails the next read too
				name := token.String()
				value, err = dec.ReadValue()
				shape[name] = ""
				if value.Kind() == '"' {
					shape[name] = string(value[1 : len(value)-1])
				}
			}
			if !yield(shape) {
				return
			}
			_, head, _ = bytes.Cut(head[dec.InputOffset():], []byte("\n"))
		}
	}
}
