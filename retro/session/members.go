package session

import (
	"bytes"
	"cmp"
	"errors"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Object is a type that places its members itself. For the small objects that each record repeats, that is much
// cheaper than struct tags.
type Object interface {
	// Field returns where to put the member's value, nil to pass over it, or Enough.
	Field(name []byte) any
}

// Fields is a function that serves as an Object.
type Fields func(name []byte) any

// Field implements Object.
func (f Fields) Field(name []byte) any { return f(name) }

// Enough stands in place of a field to leave the rest of the record unread.
type Enough struct{}

// Enter stands in place of a field to go on inside that object, and leave what follows it unread.
type Enter struct{}

var errEnough = errors.New("the rest of the record is not needed")

type decoder struct {
	jsontext.Decoder
	input bytes.Buffer
}

// Members decodes a record one member at a time. Most of a transcript's bytes come after the members that matter, so
// this is what makes a read fast; with members in another order it is only slower.
func (s *Stream) Members(record []byte, field Fields) error {
	s.decoder.input = *bytes.NewBuffer(record) // from this type of reader, the decoder does not copy
	s.decoder.Reset(&s.decoder.input, lenient())
	if err := DecodeObject(&s.decoder.Decoder, field); !errors.Is(err, errEnough) {
		return err
	}
	return nil
}

// DecodeObject decodes the next value into the object's fields.
func DecodeObject(dec *jsontext.Decoder, into Object) error {
	if dec.PeekKind() != '{' {
		return json.UnmarshalDecode(dec, &struct{}{}) // accepts null, and names any other kind
	}
	_, err := dec.ReadToken()
	for err == nil && dec.PeekKind() != '}' {
		var name jsontext.Value
		if name, err = dec.ReadValue(); err != nil {
			break
		}
		switch field := into.Field(name[1 : len(name)-1]).(type) {
		case nil:
			_, err = dec.ReadValue()
		case Enough:
			return errEnough
		case Enter:
			if dec.PeekKind() == '{' {
				err = DecodeObject(dec, into)
			}
			return cmp.Or(err, errEnough)
		case *string, *bool, *int64, *jsontext.Value:
			err = decodeScalar(dec, field)
		case json.UnmarshalerFrom:
			err = field.UnmarshalJSONFrom(dec)
		case Object:
			err = DecodeObject(dec, field)
		default:
			err = json.UnmarshalDecode(dec, field)
		}
	}
	if err == nil {
		_, err = dec.ReadToken()
	}
	return err
}

// decodeScalar is json.UnmarshalDecode without its reflection for the usual types.
func decodeScalar(dec *jsontext.Decoder, into any) error {
	value, err := dec.ReadValue()
	if err != nil {
		return err
	}
	switch into := into.(type) {
	case *string:
		if value[0] == '"' {
			*into = Unquote(value)
			return nil
		}
	case *jsontext.Value:
		*into = value.Clone()
		return nil
	case *bool:
		if *into = value[0] == 't'; *into || value[0] == 'f' {
			return nil
		}
	case *int64:
		if *into, err = strconv.ParseInt(string(value), 10, 64); err == nil {
			return nil
		}
	}
	return Decode(value, into)
}

// DecodeList calls element with the decoder at each element of the list that comes next.
func DecodeList(dec *jsontext.Decoder, element func() error) error {
	if dec.PeekKind() != '[' {
		return json.UnmarshalDecode(dec, &[]struct{}{}) // accepts null, and names any other kind
	}
	_, err := dec.ReadToken()
	for err == nil && dec.PeekKind() != ']' {
		err = element()
	}
	if err == nil {
		_, err = dec.ReadToken()
	}
	return err
}
