package edit

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Path leads to a value: a string selects a key, an int a list item.
type Path []any

// To returns a longer path.
func (p Path) To(steps ...any) Path { return slices.Concat(p, steps) }

func (p Path) String() string {
	if len(p) == 0 {
		return "the top level"
	}
	steps := make([]string, len(p))
	for i, step := range p {
		steps[i] = fmt.Sprint(step)
	}
	return strings.Join(steps, ".")
}

// Map is a mapping that is written in this order.
type Map []Pair

// Pair is one entry of a Map.
type Pair struct {
	Key   string
	Value any
}

// Commented is a value with a comment above its key or list item. JSON and one-line collections leave the comment out.
type Commented struct {
	Comment string
	Value   any
}

// bare strips a value of its comment, and gives every list one type.
func bare(value any) (_ any, comment string) {
	switch v := value.(type) {
	case Commented:
		value, _ = bare(v.Value)
		return value, strings.Join(strings.FieldsFunc(v.Comment, func(r rune) bool { return r == ' ' || unprintable(r) }), " ")
	case []string:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = item
		}
		return items, ""
	}
	return value, ""
}

// plain converts what a parser or a caller gives to the types of JSON, in which values can be compared.
func plain(value any) any {
	value, _ = bare(value)
	fields := map[string]any{}
	switch v := value.(type) {
	case nil, bool, string:
		return v
	case int:
		return int64(v)
	case int64:
		return v
	case float64:
		if v == math.Trunc(v) && math.Abs(v) < 1<<53 {
			return int64(v)
		}
		return fmt.Sprint(v) // as text, so that NaN equals itself
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = plain(item)
		}
		return items
	case Map:
		for _, pair := range v {
			fields[pair.Key] = plain(pair.Value)
		}
	case map[string]any:
		for key, item := range v {
			fields[key] = plain(item)
		}
	case map[any]any:
		for key, item := range v {
			fields[fmt.Sprint(key)] = plain(item)
		}
	default:
		return fmt.Sprint(v)
	}
	return fields
}

// last is an index past the end of any list.
const last = math.MaxInt

// change is one call of Set, Insert or Remove.
type change struct {
	path           Path
	value          any
	insert, remove bool
	index          int
	// after is the key that a new key follows.
	after string
}

// applyTo makes the change in decoded data, which gives the result that the edited text must have.
func (c change) applyTo(data any, depth int) (_ any, err error) {
	here := c.path[:depth]
	items, _ := data.([]any)
	if depth == len(c.path) {
		return c.result(data)
	}
	if key, ok := c.path[depth].(string); ok {
		fields, isMap := data.(map[string]any)
		if data == nil {
			fields = map[string]any{}
		} else if !isMap {
			return nil, fmt.Errorf("%s is not a mapping", here)
		}
		fields[key], err = c.applyTo(fields[key], depth+1)
		return fields, err
	}
	index, ok := c.path[depth].(int)
	if !ok || index < 0 || index >= len(items) {
		return nil, fmt.Errorf("%s has no item %v", here, c.path[depth])
	}
	items[index], err = c.applyTo(items[index], depth+1)
	return items, err
}

// result is what the change makes of the value at its path.
func (c change) result(old any) (any, error) {
	items, isList := old.([]any)
	switch {
	case !c.insert && !c.remove:
		return plain(c.value), nil
	case !isList && old != nil:
		return nil, fmt.Errorf("%s is not a list", c.path)
	case c.insert:
		return slices.Insert(items, min(c.index, len(items)), plain(c.value)), nil
	case c.index < 0 || c.index >= len(items):
		return nil, fmt.Errorf("%s has no item %d", c.path, c.index)
	}
	return slices.Delete(items, c.index, c.index+1), nil
}

// below returns the value to write where the path stops existing; rest is its missing keys.
func (c change) below(rest Path) any {
	value := c.value
	if c.insert {
		value = []any{value}
	}
	for _, key := range slices.Backward(rest) {
		value = Map{{fmt.Sprint(key), value}}
	}
	return value
}
