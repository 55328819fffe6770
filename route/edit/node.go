package edit

import (
	"bytes"
	"slices"
	"strings"
)

type kind int

const (
	scalar kind = iota
	list
	mapping
	// opaque is a YAML alias or a JavaScript expression: its value is written somewhere else.
	opaque
)

// node is where a value stands in the file.
type node struct {
	kind kind
	key  string
	// entry is where the value's key or dash starts; start and end enclose the value, with its brackets.
	entry, start, end int
	items             []*node
	parent            *node
	// block is true for a YAML collection that has no brackets.
	block bool
}

func (n *node) add(item *node) {
	item.parent = n
	n.items = append(n.items, item)
}

// find follows the path as far as it exists, and returns the steps that are left.
func (n *node) find(path Path) (*node, Path) {
	if len(path) == 0 {
		return n, nil
	}
	// Of two equal keys, the later one counts.
	for i, item := range slices.Backward(n.items) {
		if n.kind == list && path[0] == i || n.kind == mapping && path[0] == item.key {
			return item.find(path[1:])
		}
	}
	return n, path
}

// addition returns the entry that the change adds to n, and its index; ok is false if n is replaced instead.
func (c change) addition(n *node, rest Path) (entry Pair, index int, ok bool) {
	switch {
	case n.kind == mapping && len(rest) > 0:
		if at := slices.IndexFunc(n.items, func(item *node) bool { return item.key == c.after }); at >= 0 && c.after != "" {
			return c.below(rest).(Map)[0], at + 1, true
		}
		return c.below(rest).(Map)[0], len(n.items), true
	case n.kind == list && len(rest) == 0 && c.insert:
		return Pair{Value: c.value}, min(c.index, len(n.items)), true
	}
	return Pair{}, 0, false
}

func lineStart(src []byte, at int) int { return bytes.LastIndexByte(src[:at], '\n') + 1 }

func nextLine(src []byte, at int) int {
	if i := bytes.IndexByte(src[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(src)
}

// lineAt returns the indentation and the text of the line that holds the offset.
func lineAt(src []byte, at int) (indent, text string) {
	line := string(src[lineStart(src, at):nextLine(src, at)])
	text = strings.TrimLeft(line, " \t")
	return line[:len(line)-len(text)], strings.TrimRight(text, " \t\r\n")
}

func indentAt(src []byte, at int) string {
	indent, _ := lineAt(src, at)
	return indent
}

func opensLine(src []byte, at int) bool { return lineStart(src, at)+len(indentAt(src, at)) == at }

// aboveComments returns the start of the comment lines that stand directly above the line at the offset.
func aboveComments(src []byte, at int, marker string) int {
	own := indentAt(src, at)
	for at = lineStart(src, at); at > 0; at = lineStart(src, at-1) {
		if indent, text := lineAt(src, at-1); len(indent) > len(own) || !strings.HasPrefix(text, marker) {
			break
		}
	}
	return at
}

// skipBlank returns the next offset that is neither white space nor a comment that starts with the marker.
func skipBlank(src []byte, at int, marker string) int {
	for at < len(src) {
		switch rest := src[at:]; {
		case strings.IndexByte(" \t\r\n", rest[0]) >= 0:
			at++
		case bytes.HasPrefix(rest, []byte(marker)):
			at = nextLine(src, at)
		case marker == "//" && bytes.HasPrefix(rest, []byte("/*")):
			comment, _, _ := bytes.Cut(rest[2:], []byte("*/"))
			at = min(at+len(comment)+len("/**/"), len(src))
		default:
			return at
		}
	}
	return len(src)
}

// skipComma is skipBlank that also passes one comma.
func skipComma(src []byte, at int, marker string) int {
	if at = skipBlank(src, at, marker); at < len(src) && src[at] == ',' {
		return skipBlank(src, at+1, marker)
	}
	return at
}

// indentUnit returns the file's first indentation, which is taken for one level.
func indentUnit(src []byte, marker string) string {
	for at := 0; at < len(src); at = nextLine(src, at) {
		indent, text := lineAt(src, at)
		if indent != "" && text != "" && text[0] != '*' && !strings.HasPrefix(text, marker) {
			return indent
		}
	}
	return "  "
}
