package model

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxAnswer is the size, in bytes, past which an answer is refused.
const MaxAnswer = 1 << 20

// Answer is the typed form of what a model was asked for.
type Answer interface {
	// Complete says what the answer lacks, if anything.
	Complete() error
}

// Decode reads the JSON object in an answer as people and models save it: with a byte order mark, in a code
// fence, between remarks, or with names in another letter case.
func Decode[T Answer](saved []byte) (T, error) {
	var answer T
	if len(saved) > MaxAnswer {
		return answer, errors.New("the answer is larger than 1 MiB")
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), saved)
	if err != nil {
		return answer, fmt.Errorf("decode the answer: %w", err)
	}
	object := regexp.MustCompile(`\{\s*["}]`)
	start := object.FindIndex(text)
	if start == nil {
		return answer, errors.New("the answer holds no JSON object")
	}
	decoder := jsontext.NewDecoder(bytes.NewReader(text[start[0]:]), jsontext.AllowInvalidUTF8(true))
	if err := json.UnmarshalDecode(decoder, &answer, json.MatchCaseInsensitiveNames(true)); err != nil {
		offset, cause := explain(err)
		return answer, fmt.Errorf("line %d: %w", 1+bytes.Count(text[:start[0]+int(offset)], []byte("\n")), cause)
	}
	if err := answer.Complete(); err != nil {
		return answer, err
	}
	if object.Match(text[start[0]+int(decoder.InputOffset()):]) {
		return answer, errors.New("the answer holds more than one JSON object")
	}
	return answer, nil
}

// explain gives the place and cause of a decoding error without Go's type names.
func explain(err error) (offset int64, cause error) {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return syntax.ByteOffset, fmt.Errorf("invalid JSON: %w", syntax.Err)
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		return semantic.ByteOffset, fmt.Errorf("%s has the wrong type", semantic.JSONPointer)
	}
	return 0, err
}
