package config

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"
)

// filler decodes one setting at a time, since the library's errors name Go's types and not the setting.
type filler struct {
	// lines holds where each setting is given, by its dotted name.
	lines    map[string]int
	problems []error
}

func (f *filler) report(at *yaml.Node, format string, args ...any) {
	f.problems = append(f.problems, fmt.Errorf("line %d: %s", at.Line, fmt.Sprintf(format, args...)))
}

func (f *filler) section(name string, node *yaml.Node, into reflect.Value) {
	if node.Kind != yaml.MappingNode {
		if node.ShortTag() != "!!null" {
			f.report(node, `%s holds %s; write lines of "setting: value"`, cmp.Or(name, "the file"), shown(node))
		}
		return
	}
	fields := reflect.VisibleFields(into.Type())
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		setting := strings.TrimPrefix(name+"."+key.Value, ".")
		at := slices.IndexFunc(fields, func(field reflect.StructField) bool { return field.Tag.Get("yaml") == key.Value })
		switch {
		case at < 0:
			f.report(key, "unknown setting %q; correct it or remove it", setting)
		case f.lines[setting] > 0:
			f.report(key, "%s is set on line %d too; keep one", setting, f.lines[setting])
		case into.Field(at).Kind() == reflect.Struct:
			f.section(setting, value, into.Field(at))
		default:
			if form, ok := fill(*value, into.Field(at).Addr().Interface()); !ok {
				f.report(value, "%s is %s; write %s", setting, shown(value), form)
			}
		}
		f.lines[setting] = key.Line
	}
}

// fill decodes a value, and says which form it must have.
func fill(node yaml.Node, into any) (form string, ok bool) {
	if _, isText := into.(*string); !isText && node.Kind == yaml.ScalarNode {
		node.Tag, node.Style = "", 0 // "3" and "true" can only mean the number and the truth value here
	}
	ok = node.Decode(into) == nil
	switch into := into.(type) {
	case *int:
		exact := float64(*into)
		return "a whole number, in digits alone", ok && node.Decode(&exact) == nil && exact == float64(*into) // the library cuts a fraction off
	case *float64:
		return "a number, such as 0.95", ok
	case *bool:
		return "true or false", ok
	case *time.Duration:
		return "a duration in s, m or h, such as 10m", ok
	case *[]string:
		return "a list, such as [one, two]", ok
	}
	return "text, in quotes if it starts with a bracket", ok
}

func shown(node *yaml.Node) string {
	switch node.Kind {
	case yaml.MappingNode:
		return "a mapping"
	case yaml.SequenceNode:
		return "a list"
	default:
		return fmt.Sprintf("%.20q", node.Value)
	}
}
