package edit

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

type yamlSyntax struct{}

func (yamlSyntax) decode(src []byte) (data any, err error) {
	if !utf8.Valid(src) {
		return nil, errors.New("it is not UTF-8")
	}
	decoder := yaml.NewDecoder(bytes.NewReader(src))
	if err := decoder.Decode(&data); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	var second any
	if err := decoder.Decode(&second); second != nil || err != nil && !errors.Is(err, io.EOF) {
		return nil, errors.New("it holds more than one document")
	}
	return data, nil
}

func (yamlSyntax) splices(src []byte, c change) ([]splice, error) {
	root, err := parseYAML(src)
	if err != nil {
		return nil, err
	}
	style := newBlockStyle(src, root)
	if root == nil {
		return []splice{insertAt(len(src), style.collection(c.below(c.path), ""))}, nil
	}
	n, rest := root.find(c.path)
	entry, index, adds := c.addition(n, rest)
	inBlock := n.parent != nil && n.parent.block
	switch {
	case n.kind == opaque && (len(rest) > 0 || c.insert || c.remove):
		return nil, errors.New("it lies behind an alias, which other places share")
	case c.remove && n.block && len(rest) == 0:
		return style.remove(n, c.index), nil
	case adds && n.block:
		return []splice{style.insert(n, index, entry)}, nil
	case n.end < 0 || n.block:
		return nil, errLayout
	case inBlock && !c.remove && (!adds || len(n.items) == 0):
		return style.replace(n, c.below(rest)), nil
	}
	return style.like(n).flow().splices(root, c), nil
}

// entryEnd returns the start of the first line below an entry of a block collection.
// Comments that are indented further belong to the entry.
func entryEnd(src []byte, n *node) int {
	column := n.entry - lineStart(src, n.entry)
	deepest := n
	for len(deepest.items) > 0 && deepest.block {
		deepest = deepest.items[len(deepest.items)-1]
	}
	end := nextLine(src, max(deepest.entry, deepest.end))
	for at := end; at < len(src); at = nextLine(src, at) {
		indent, text := lineAt(src, at)
		if text != "" && len(indent) > column {
			end = nextLine(src, at)
		} else if text != "" && text[0] != '#' {
			break
		}
	}
	return end
}

// yamlFile turns yaml.v3's lines and columns into offsets, and finds where values end.
type yamlFile struct {
	src   []byte
	lines []int
}

// parseYAML returns nil for a file that holds no value.
func parseYAML(src []byte) (*node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(src, &document); err != nil || len(document.Content) == 0 || isEmpty(document.Content[0]) {
		return nil, err
	}
	f := yamlFile{src: src, lines: []int{0}}
	for at, r := range string(src) {
		if strings.ContainsRune("\n\u0085\u2028\u2029", r) || r == '\r' && !bytes.HasPrefix(src[at:], []byte("\r\n")) {
			f.lines = append(f.lines, at+utf8.RuneLen(r))
		} else if at-f.lines[len(f.lines)-1] > 16<<10 { // finding a line's values takes the square of its length
			return nil, fmt.Errorf("its line %d is longer than 16 KiB; split it", len(f.lines))
		}
	}
	return f.node(document.Content[0], f.offset(document.Content[0])), nil
}

func isEmpty(y *yaml.Node) bool { return y.Kind == yaml.ScalarNode && y.Value == "" && y.Style == 0 }

func (f yamlFile) offset(y *yaml.Node) int {
	if y.Line > len(f.lines) {
		return len(f.src)
	}
	at := f.lines[y.Line-1]
	for range y.Column - 1 {
		_, size := utf8.DecodeRune(f.src[at:])
		at += size
	}
	return at
}

// content returns the offset of a value after its anchor and tag.
func (f yamlFile) content(y *yaml.Node) int {
	at := f.offset(y)
	for at < len(f.src) && (f.src[at] == '&' || f.src[at] == '!') {
		at += max(bytes.IndexAny(f.src[at:], " \t\r\n,]}"), 1)
		if isEmpty(y) {
			break
		}
		at = skipBlank(f.src, at, "#")
	}
	return at
}

// node gives a value whose end cannot be told the end -1.
func (f yamlFile) node(y *yaml.Node, entry int) *node {
	n := &node{entry: entry, start: f.content(y), end: -1}
	switch y.Kind {
	case yaml.AliasNode:
		n.kind, n.end = opaque, n.start+len("*")+len(y.Value)
		return n
	case yaml.ScalarNode:
		n.end = f.scalarEnd(y, n)
		return n
	}
	n.block = y.Style&yaml.FlowStyle == 0
	if y.Kind == yaml.SequenceNode {
		n.kind = list
		for _, item := range y.Content {
			n.add(f.node(item, f.itemStart(n, item)))
		}
	} else {
		n.kind = mapping
		for pair := range slices.Chunk(y.Content, 2) {
			item := f.node(pair[1], f.offset(pair[0]))
			item.key = pair[0].Value
			n.add(item)
		}
	}
	if !n.block {
		n.end = f.flowEnd(n)
	}
	return n
}

// itemStart returns the offset of a list item, or of its dash.
func (f yamlFile) itemStart(of *node, item *yaml.Node) int {
	at := f.offset(item)
	if !of.block {
		return at
	}
	column := of.start - lineStart(f.src, of.start)
	for line := lineStart(f.src, at); line > of.start; line = lineStart(f.src, line-1) {
		if indent, text := lineAt(f.src, line); len(indent) == column && strings.HasPrefix(text, "-") {
			return line + column
		}
	}
	return of.start
}

func (f yamlFile) flowEnd(n *node) int {
	at := n.start + 1
	if len(n.items) > 0 {
		at = n.items[len(n.items)-1].end
	}
	if at < 0 || n.start == len(f.src) || f.src[n.start] != '[' && f.src[n.start] != '{' {
		return -1
	}
	if at = skipComma(f.src, at, "#"); at == len(f.src) || f.src[at] != ']' && f.src[at] != '}' {
		return -1
	}
	return at + 1
}

func (f yamlFile) scalarEnd(y *yaml.Node, n *node) int {
	switch {
	case y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		return len(bytes.TrimRight(f.src[:entryEnd(f.src, n)], "\r\n"))
	case y.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		for at := n.start + 1; at < len(f.src); at++ {
			quote, rest := f.src[n.start], f.src[at:]
			if quote == '"' && rest[0] == '\\' || quote == '\'' && bytes.HasPrefix(rest, []byte("''")) {
				at++
			} else if rest[0] == quote {
				return at + 1
			}
		}
	case bytes.HasPrefix(f.src[n.start:], []byte(y.Value)):
		return n.start + len(y.Value)
	}
	return -1
}
