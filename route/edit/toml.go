package edit

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

type tomlSyntax struct{}

func (tomlSyntax) decode(src []byte) (any, error) {
	data := map[string]any{}
	err := toml.Unmarshal(src, &data)
	return data, err
}

// statement is a table header or a key with its value.
type statement struct {
	// path is complete, with the index of each array table. Its first table steps name the statement's table.
	path       Path
	table      int
	start, end int
	// value is nil for a header.
	value *node
}

type tomlFile struct {
	brackets
	statements []statement
}

func (tomlSyntax) splices(src []byte, c change) ([]splice, error) {
	statements, err := parseTOML(src)
	if err != nil {
		return nil, err
	}
	key := func(key string) string { return tomlKey(Path{key}) + " = " }
	f := tomlFile{brackets{src: src, marker: "#", comments: true, key: key, quote: tomlString, trailingComma: true}, statements}
	for _, s := range statements {
		if s.value != nil && shared(s.path, c.path) == len(s.path) {
			c.path = c.path[len(s.path):]
			return f.splices(s.value, c), nil
		}
	}
	if len(c.path) == 0 {
		return nil, errLayout
	}
	nearest, depth := f.nearest(c.path)
	if depth < len(c.path) {
		return []splice{f.addKey(c.path, c.below(nil))}, nil
	}
	item, _ := bare(c.value)
	if fields, ok := item.(Map); ok && c.insert {
		return []splice{f.addTable(nearest, "[["+tomlKey(c.path)+"]]", fields)}, nil
	}
	return nil, errLayout
}

// nearest returns the last of the statements that share most of the path, and how much they share.
func (f tomlFile) nearest(path Path) (index, depth int) {
	for i, s := range f.statements {
		if n := shared(s.path, path); n >= depth {
			index, depth = i, n
		}
	}
	return index, depth
}

// addKey writes a new key in its table, or beside the dotted keys that define that table, or under a new header.
func (f tomlFile) addKey(path Path, value any) splice {
	parent := path[:len(path)-1]
	nearest, depth := f.nearest(parent)
	for _, s := range slices.Backward(f.statements) {
		inTable := slices.Equal(s.path[:s.table], parent)
		if dotted := s.table < depth && shared(s.path, parent) == depth; inTable || dotted {
			return insertAt(nextLine(f.src, s.end), f.assignment(path[s.table:], value, indentAt(f.src, s.start)))
		}
	}
	if len(parent) == 0 {
		return insertAt(0, f.assignment(path, value, ""))
	}
	return f.addTable(nearest, "["+tomlKey(parent)+"]", Map{{fmt.Sprint(path[len(parent)]), value}})
}

// addTable writes a table below the one that holds the given statement.
func (f tomlFile) addTable(after int, header string, fields Map) splice {
	text := header + "\n"
	for _, field := range fields {
		text += f.assignment(Path{field.Key}, field.Value, "")
	}
	if len(f.src) > 0 {
		text = "\n" + text
	}
	for i := after + 1; i < len(f.statements); i++ {
		if f.statements[i].value == nil {
			return insertAt(nextLine(f.src, f.statements[i-1].end), text)
		}
	}
	return insertAt(len(f.src), text)
}

func (f tomlFile) assignment(key Path, value any, indent string) string {
	text := indent + tomlKey(key) + " = "
	value, comment := bare(value)
	if comment != "" {
		text = indent + "# " + comment + "\n" + text
	}
	rendered := f.render(value, indent)
	if items, ok := value.([]any); ok && len(rendered) > maxInline {
		rendered = "[\n"
		for _, item := range items {
			rendered += f.line(list, Pair{Value: item}, indent+indentUnit(f.src, "#")) + ",\n"
		}
		rendered += indent + "]"
	}
	return text + rendered + "\n"
}

func shared(a, b Path) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func tomlKey(path Path) string {
	var parts []string
	for _, step := range path {
		if key, ok := step.(string); ok && isWord(key, "-_") {
			parts = append(parts, key)
		} else if ok {
			parts = append(parts, doubleQuote(key))
		}
	}
	return strings.Join(parts, ".")
}

// tomlString spares a regular expression its doubled backslashes.
func tomlString(text string) string {
	if strings.Contains(text, `\`) && !strings.Contains(text, "'") && !strings.ContainsFunc(text, unprintable) {
		return "'" + text + "'"
	}
	return doubleQuote(text)
}

func parseTOML(src []byte) ([]statement, error) {
	var (
		parser     unstable.Parser
		statements []statement
		table      Path
	)
	lengths := map[string]int{} // of the array tables so far
	for parser.Reset(src); parser.NextExpression(); {
		expression := parser.Expression()
		keys, start, end := keysOf(expression)
		if expression.Kind == unstable.KeyValue {
			value := tomlValue(src, expression.Value(), afterEquals(src, end))
			statements = append(statements, statement{table.To(keys...), len(table), start, value.end, value})
			continue
		}
		table = nil
		for i, key := range keys {
			table = table.To(key)
			id := fmt.Sprintf("%#v", table)
			if expression.Kind == unstable.ArrayTable && i == len(keys)-1 {
				lengths[id]++
			}
			if lengths[id] > 0 {
				table = table.To(lengths[id] - 1)
			}
		}
		statements = append(statements, statement{table, len(table), start, end, nil})
	}
	return statements, parser.Error()
}

func keysOf(expression *unstable.Node) (keys Path, start, end int) {
	for it := expression.Key(); it.Next(); {
		key := it.Node()
		if keys == nil {
			start = int(key.Raw.Offset)
		}
		keys, end = append(keys, string(key.Data)), int(key.Raw.Offset+key.Raw.Length)
	}
	return keys, start, end
}

func afterEquals(src []byte, keyEnd int) int {
	return skipBlank(src, keyEnd+bytes.IndexByte(src[keyEnd:], '=')+1, "#")
}

// tomlValue works out the extent of collections, which the parser does not record.
func tomlValue(src []byte, value *unstable.Node, start int) *node {
	n := &node{entry: start, start: start, end: start + int(value.Raw.Length)}
	switch value.Kind {
	case unstable.Array:
		n.kind = list
	case unstable.InlineTable:
		n.kind = mapping
	default:
		return n
	}
	at := skipBlank(src, start+1, "#")
	for it := value.Children(); it.Next(); {
		var item *node
		if n.kind == list {
			item = tomlValue(src, it.Node(), at)
		} else {
			keys, _, end := keysOf(it.Node())
			item = tomlValue(src, it.Node().Value(), afterEquals(src, end))
			item.key, item.entry = keys.String(), at
		}
		n.add(item)
		at = skipComma(src, item.end, "#")
	}
	n.end = at + 1
	return n
}
