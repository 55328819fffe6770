package session

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// DecodeFirst decodes the first JSON value of a file: a whole document, or the first of its lines.
func DecodeFirst(path string, into any) error {
	file, err := open(path, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := json.UnmarshalDecode(jsontext.NewDecoder(file, lenient()), into); err != nil {
		return damaged(path, err)
	}
	return nil
}

// damaged gives the line of a syntax error, where the decoder knows only its offset.
func damaged(path string, err error) error {
	place := ""
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if before, headErr := Head(path, syntax.ByteOffset); headErr == nil {
			place, err = fmt.Sprintf("line %d: ", 1+bytes.Count(before, []byte("\n"))), syntax.Err
		}
	}
	return fmt.Errorf("%sthe JSON is damaged or cut short: %w; give it as the agent saved it", place, err)
}

// Messages is Lines for a transcript that is one document, whose records are the elements of its member "messages".
func (s *Stream) Messages(path string, parse func(record []byte) error) error {
	document := struct {
		Messages elements `json:"messages"`
	}{elements{s, parse}}
	if err := DecodeFirst(path, &document); err != nil {
		return fmt.Errorf("read %s: %w", path, err)
	}
	return nil
}

// elements hands over the values of a list one at a time, so that a document is never in memory whole.
type elements struct {
	*Stream
	parse func(record []byte) error
}

func (e *elements) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '[' {
		return dec.SkipValue()
	}
	_, err := dec.ReadToken()
	for n := int64(0); err == nil && dec.PeekKind() != ']'; n++ {
		var record jsontext.Value
		if record, err = dec.ReadValue(); err == nil && n >= e.Next.Offset && !e.Full() {
			e.Record(len(record), e.parse(record))
			e.Next.Offset++
		}
	}
	if err == nil {
		_, err = dec.ReadToken()
	}
	return err
}
