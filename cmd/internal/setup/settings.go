package setup

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"harness/retro/host"
	"harness/route/edit"
)

// settings is the part of an agent's JSON settings that calls harness.
type settings struct {
	hooks   host.Hooks
	command hookCommand
}

var byteOrderMark = []byte("\ufeff")

func parse(content []byte) (hujson.Value, error) {
	if content = bytes.TrimPrefix(content, byteOrderMark); len(bytes.TrimSpace(content)) == 0 {
		content = []byte("{}")
	}
	root, err := hujson.Parse(content)
	if err != nil {
		return root, fmt.Errorf("not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return root, nil
}

func pointer(keys ...string) string { return "/" + strings.Join(keys, "/") }

func editPath(keys ...string) edit.Path {
	path := make(edit.Path, len(keys))
	for i, key := range keys {
		path[i] = key
	}
	return path
}

// ours returns the program of a handler that calls harness.
func (s settings) ours(handler *hujson.Value) (program string, ok bool) {
	if command := handler.Find("/command"); command != nil {
		if line, ok := command.Value.(hujson.Literal); ok {
			return s.command.parse(line.String())
		}
	}
	return "", false
}

func (s settings) inspect(content []byte) (presence, error) {
	// A file that harness has no part in is none of its business, valid or not.
	if !bytes.Contains(content, []byte(" hook --host ")) {
		return presence{}, nil
	}
	root, err := parse(content)
	if err != nil {
		return presence{}, err
	}
	found := presence{complete: true}
	for _, event := range s.hooks.Events {
		handled := false
		if list := root.Find(pointer(slices.Concat(s.hooks.Under, []string{event.Name})...)); list != nil {
			for value := range list.All() {
				if program, ok := s.ours(value); ok {
					found.program, handled = program, true
				}
			}
		}
		found.complete = found.complete && handled
	}
	return found, nil
}

func (s settings) add(content []byte) ([]byte, error) {
	root, err := parse(content)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(bytes.TrimPrefix(content, byteOrderMark))) == 0 {
		content = []byte("{\n}\n")
	}
	for _, need := range s.hooks.Needs {
		// A value that is there is the person's choice, even if it turns hooks off.
		if root.Find(pointer(need.Keys...)) == nil {
			if content, err = edit.JSON.Set(content, editPath(need.Keys...), need.Value); err != nil {
				return nil, err
			}
		}
	}
	for _, event := range s.hooks.Events {
		if content, err = edit.JSON.Append(content, append(editPath(s.hooks.Under...), event.Name), s.entry(event)); err != nil {
			return nil, err
		}
	}
	return content, nil
}

func (s settings) entry(event host.HookEvent) edit.Map {
	var entry edit.Map
	if event.Matcher != "" {
		entry = edit.Map{{Key: "matcher", Value: event.Matcher}}
	}
	handler := edit.Map{{Key: "type", Value: "command"}, {Key: "command", Value: s.command.String()}}
	if s.hooks.Flat {
		return append(entry, handler...)
	}
	return append(entry, edit.Map{{Key: "hooks", Value: []any{handler}}}...)
}

// strip removes harness's handlers, and the lists and objects that held nothing else.
func (s settings) strip(content []byte) ([]byte, error) {
	root, err := parse(content)
	if err != nil {
		return nil, err
	}
	s.prune(&root)
	if bytes.HasPrefix(content, byteOrderMark) {
		return slices.Concat(byteOrderMark, root.Pack()), nil
	}
	return root.Pack(), nil
}

// prune removes harness's handlers from a value, and reports whether the value has thereby lost its purpose.
func (s settings) prune(value *hujson.Value) (spent bool) {
	if _, ok := s.ours(value); ok {
		return true
	}
	switch container := value.Value.(type) {
	case *hujson.Array:
		had := len(container.Elements)
		container.Elements = remove(container.Elements, &container.AfterExtra, s.prune,
			func(element *hujson.Value) (first, last *hujson.Value) { return element, element })
		return had > 0 && len(container.Elements) == 0
	case *hujson.Object:
		had := len(container.Members)
		container.Members = remove(container.Members, &container.AfterExtra, s.prune,
			func(member *hujson.ObjectMember) (first, last *hujson.Value) { return &member.Name, &member.Value })
		left := len(container.Members)
		return left < had && (left == 0 || left == 1 && value.Find("/matcher") != nil)
	}
	return false
}

// remove drops the spent items of a list or object, but not the comments before them.
func remove[T any](items []T, closing *hujson.Extra, spent func(*hujson.Value) bool, ends func(*T) (first, last *hujson.Value)) []T {
	var kept []T
	var comments hujson.Extra
	for i := range items {
		first, last := ends(&items[i])
		if !spent(last) {
			first.BeforeExtra, comments = slices.Concat(comments, first.BeforeExtra), nil
			kept = append(kept, items[i])
		} else if text := bytes.TrimRight(first.BeforeExtra, " \t"); len(bytes.TrimSpace(text)) > 0 {
			comments = append(comments, text...)
		}
	}
	*closing = slices.Concat(comments, *closing)
	return kept
}
