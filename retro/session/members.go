package session

import (
	"errors"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mailru/easyjson/jlexer"
)

// maxDepth is the deepest nesting that is read, as it is for Decode.
const maxDepth = 10_000

// Object is a type that places its members itself. For the objects that each record repeats, that is much cheaper
// than struct tags.
type Object interface {
	// Field returns where to put the member's value, nil to pass over it, or Enough. The name is only valid during
	// the call.
	Field(name string) any
}

// Fields is a function that serves as an Object.
type Fields func(name string) any

// Field implements Object.
func (f Fields) Field(name string) any { return f(name) }

// Value is a type that reads itself from the value that comes next.
type Value interface{ Scan(s *Scanner) }

// Enough stands in place of a field to leave the rest of the record unread.
type Enough struct{}

// Enter stands in place of a field to go on inside that object, and leave what follows it unread.
type Enter struct{}

var (
	errEnough  = errors.New("the rest of the record is not needed")
	errDeep    = errors.New("the JSON is nested too deeply")
	errNoValue = errors.New("a JSON value is missing")
)

// Scanner hands the tokens of a record to the fields that want them, and after an error does nothing. Its lexer finds
// the end of a string with a vector search, where Decode's checks every byte, and transcripts are mostly long strings.
type Scanner struct {
	lexer jlexer.Lexer
	depth int
	// wholeOutputs is as in Query.
	wholeOutputs bool
}

// Scan reads JSON into a value, which may keep parts of it.
func Scan(data []byte, into Value) error {
	s := Scanner{lexer: jlexer.Lexer{Data: data}}
	into.Scan(&s)
	return s.lexer.Error()
}

// isTooDeep tells why a record was refused, whichever decoder refused it.
func isTooDeep(record []byte) bool {
	s := Scanner{lexer: jlexer.Lexer{Data: record}}
	s.skip()
	return errors.Is(s.lexer.Error(), errDeep)
}

// Members decodes a record one member at a time. Most of a transcript's bytes come after the members that matter, so
// this is what makes a read fast; with members in another order it is only slower.
func (s *Stream) Members(record []byte, field Fields) error {
	s.scanner = Scanner{lexer: jlexer.Lexer{Data: record}, wholeOutputs: s.query.WholeOutputs}
	s.scanner.Object(field)
	s.scanner.lexer.Consumed() // or a second record on the line would be lost without a word
	if err := s.scanner.lexer.Error(); !errors.Is(err, errEnough) {
		return err
	}
	return nil
}

// AtString reports whether a string comes next.
func (s *Scanner) AtString() bool { return s.lexer.CurrentToken() == jlexer.TokenString }

// AtObject reports whether an object comes next.
func (s *Scanner) AtObject() bool { return s.lexer.IsDelim('{') }

func (s *Scanner) atList() bool { return s.lexer.IsDelim('[') }

// Object reads the object that comes next into its fields.
func (s *Scanner) Object(into Object) {
	s.within('{', '}', func() {
		name := s.lexer.UnsafeFieldName(true)
		s.lexer.WantColon()
		switch field := into.Field(name).(type) {
		case nil:
			s.skip()
		case Enough:
			s.lexer.AddError(errEnough)
		case Enter:
			if s.AtObject() {
				s.Object(into)
			}
			s.lexer.AddError(errEnough)
		default:
			s.read(field)
		}
	})
}

// List calls element at each element of the list that comes next.
func (s *Scanner) List(element func()) { s.within('[', ']', element) }

// within calls item for each item between two delimiters. Null has no items.
func (s *Scanner) within(opening, closing byte, item func()) {
	if s.lexer.IsNull() {
		s.lexer.Skip()
		return
	}
	if s.depth++; s.depth > maxDepth {
		s.lexer.AddError(errDeep)
	}
	for s.lexer.Delim(opening); !s.lexer.IsDelim(closing); s.lexer.WantComma() {
		item()
	}
	s.lexer.Delim(closing)
	s.depth--
}

func (s *Scanner) read(field any) {
	if s.lexer.IsNull() {
		s.lexer.Skip()
		return
	}
	switch field := field.(type) {
	case *string:
		*field = s.Text()
	case *bool:
		*field = s.lexer.Bool()
	case *int64:
		*field = s.lexer.Int64()
	case *jsontext.Value:
		*field = s.raw()
	case Value:
		field.Scan(s)
	case Object:
		s.Object(field)
	default:
		s.lexer.AddError(Decode(s.raw(), field))
	}
}

// raw returns the value that comes next as it is written.
func (s *Scanner) raw() []byte {
	if s.lexer.CurrentToken() != jlexer.TokenDelim {
		return s.lexer.Raw()
	}
	start := s.lexer.GetPos() - 1
	if s.skip(); !s.lexer.Ok() {
		return nil
	}
	return s.lexer.Data[start:s.lexer.GetPos()]
}

// skip goes token by token, since the lexer's own way of passing over an object reads each byte twice.
func (s *Scanner) skip() {
	switch {
	case s.lexer.CurrentToken() != jlexer.TokenDelim:
		s.lexer.Skip()
	case s.AtObject():
		s.Object(Fields(func(string) any { return nil }))
	case s.atList():
		s.List(s.skip)
	default:
		s.lexer.AddError(errNoValue)
	}
}
