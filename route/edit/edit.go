// Package edit changes one value of a configuration file by splicing bytes, so that the rest stays as it was written.
// Every edit is parsed again, and refused unless the intended value is the only one that changed.
package edit

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"harness/retro"
)

// Format is the syntax of a file.
type Format string

// The formats.
const (
	YAML Format = "YAML"
	TOML Format = "TOML"
	// JSON allows comments and trailing commas.
	JSON Format = "JSON"
	// JS is the array or object that a JavaScript or TypeScript module exports.
	JS Format = "JavaScript"
)

// FormatOf tells a file's format from its name.
func FormatOf(name string) Format {
	switch path.Ext(name) {
	case ".yml", ".yaml":
		return YAML
	case ".toml":
		return TOML
	case ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts":
		return JS
	}
	return JSON
}

// syntax is what differs between the formats.
type syntax interface {
	decode(src []byte) (any, error)
	splices(src []byte, c change) ([]splice, error)
}

func (f Format) syntax() syntax {
	switch f {
	case YAML:
		return yamlSyntax{}
	case TOML:
		return tomlSyntax{}
	case JS:
		return jsSyntax{}
	}
	return jsonSyntax{}
}

// Decode reads a file into a value with json tags, whatever the file's format.
func (f Format) Decode(src []byte, into any) error {
	data, err := f.data(bytes.TrimPrefix(src, []byte(bom)))
	if err != nil {
		return err
	}
	text, err := json.Marshal(data)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// Set adds the key at the path, with any missing parents, or replaces its value.
// A value is a string, bool, int, []string, []any, Map or Commented.
func (f Format) Set(src []byte, at Path, value any) ([]byte, error) {
	return f.apply(src, change{path: at, value: value})
}

// SetAfter is like Set, but a new key follows the given one if the mapping has it.
func (f Format) SetAfter(src []byte, at Path, after string, value any) ([]byte, error) {
	return f.apply(src, change{path: at, value: value, after: after})
}

// Append adds an item to the end of the list at the path, and creates the list if it is missing.
func (f Format) Append(src []byte, at Path, item any) ([]byte, error) {
	return f.Insert(src, at, last, item)
}

// Insert is like Append, but the item gets the given index if the list is that long.
func (f Format) Insert(src []byte, at Path, index int, item any) ([]byte, error) {
	return f.apply(src, change{path: at, value: item, insert: true, index: max(index, 0)})
}

// Remove takes the item with the given index out of the list at the path, with the comment on its line.
func (f Format) Remove(src []byte, at Path, index int) ([]byte, error) {
	return f.apply(src, change{path: at, remove: true, index: index})
}

const bom = "\uFEFF"

func (f Format) apply(src []byte, c change) ([]byte, error) {
	if err := retro.CheckLineEnds(string(src)); err != nil {
		return nil, err
	}
	body, hadBOM := bytes.CutPrefix(src, []byte(bom))
	eol := "\n"
	if 2*bytes.Count(body, []byte("\r\n")) > bytes.Count(body, []byte("\n")) {
		eol = "\r\n"
	}
	unterminated := len(body) > 0 && !bytes.HasSuffix(body, []byte("\n"))
	if unterminated {
		body = slices.Concat(body, []byte(eol))
	}
	edited, err := f.verified(body, c, eol)
	if err != nil {
		return nil, fmt.Errorf("cannot edit %s: %w", c.path, err)
	}
	if unterminated {
		edited = bytes.TrimSuffix(edited, []byte(eol))
	}
	if hadBOM {
		edited = slices.Concat([]byte(bom), edited)
	}
	return edited, nil
}

func (f Format) verified(src []byte, c change, eol string) ([]byte, error) {
	before, err := f.data(src)
	if err != nil {
		return nil, err
	}
	want, err := c.applyTo(before, 0)
	if err != nil {
		return nil, err
	}
	splices, err := f.syntax().splices(src, c)
	if err != nil {
		return nil, err
	}
	for _, s := range slices.Backward(splices) {
		src = slices.Concat(src[:s.start], []byte(strings.ReplaceAll(s.text, "\n", eol)), src[s.end:])
	}
	got, err := f.data(src)
	if err != nil {
		return nil, errLayout
	}
	if !reflect.DeepEqual(got, want) {
		return nil, errors.New("other values would change too, as they do where an anchor is shared")
	}
	return src, nil
}

var errLayout = errors.New("its layout leaves no safe place for the edit")

func (f Format) data(src []byte) (any, error) {
	data, err := f.syntax().decode(src)
	if err != nil {
		return nil, fmt.Errorf("the file does not parse as %s: %w", f, err)
	}
	return plain(data), nil
}

// splice replaces src[start:end]. A list of splices is in file order.
type splice struct {
	start, end int
	text       string
}

func insertAt(offset int, text string) splice { return splice{offset, offset, text} }
