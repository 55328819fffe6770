package edit

import (
	"fmt"
	"strings"
)

// brackets writes and extends collections in [] and {}, which all the formats have.
type brackets struct {
	src []byte
	// marker starts a line comment, and comments says whether new ones may be written.
	marker   string
	comments bool
	// key renders a key with what separates it from its value.
	key   func(string) string
	quote func(string) string
	// unit is one level of indentation; without it, new values stay on one line.
	unit          string
	trailingComma bool
}

// maxInline is the longest new value that stays on one line.
const maxInline = 60

func (b brackets) splices(root *node, c change) []splice {
	n, rest := root.find(c.path)
	if c.remove && c.index < len(n.items) {
		return []splice{b.remove(n, c.index)}
	}
	if entry, index, ok := c.addition(n, rest); ok {
		return b.insert(n, index, entry)
	}
	return []splice{{n.start, n.end, b.render(c.below(rest), indentAt(b.src, n.start))}}
}

// insert adds an entry to n in the layout of its neighbours.
func (b brackets) insert(n *node, index int, entry Pair) []splice {
	closing := n.end - 1
	if len(n.items) == 0 {
		return b.fill(n, entry)
	}
	neighbour := n.items[min(index, len(n.items)-1)]
	indent := indentAt(b.src, neighbour.entry)
	if index < len(n.items) {
		if !opensLine(b.src, neighbour.entry) {
			return []splice{insertAt(neighbour.entry, b.flat().entry(n.kind, entry, "")+", ")}
		}
		return []splice{insertAt(aboveComments(b.src, neighbour.entry, b.marker), b.line(n.kind, entry, indent)+",\n")}
	}
	if !opensLine(b.src, closing) || lineStart(b.src, neighbour.end) == lineStart(b.src, closing) {
		if lineStart(b.src, n.start) == lineStart(b.src, closing) {
			b = b.flat()
		}
		return []splice{insertAt(neighbour.end, ", "+b.entry(n.kind, entry, indent))}
	}
	line, at := b.line(n.kind, entry, indent), lineStart(b.src, closing)
	if b.src[skipBlank(b.src, neighbour.end, b.marker)] == ',' {
		return []splice{insertAt(at, line+",\n")}
	}
	return []splice{insertAt(neighbour.end, ","), insertAt(at, line+"\n")}
}

// remove takes out an item with one comma, and with its lines if it has them to itself.
func (b brackets) remove(n *node, index int) splice {
	item := n.items[index]
	next := skipComma(b.src, item.end, b.marker)
	hasComma := next > skipBlank(b.src, item.end, b.marker)
	switch {
	case opensLine(b.src, item.entry) && opensLine(b.src, next) && (hasComma || index == 0):
		return splice{lineStart(b.src, item.entry), nextLine(b.src, item.end), ""}
	case index > 0 && index == len(n.items)-1:
		return splice{n.items[index-1].end, item.end, ""}
	}
	return splice{item.entry, next, ""}
}

// fill adds the first entry to an empty collection.
func (b brackets) fill(n *node, entry Pair) []splice {
	closing := n.end - 1
	indent := indentAt(b.src, closing)
	if opensLine(b.src, closing) {
		return []splice{insertAt(lineStart(b.src, closing), b.line(n.kind, entry, indent+indentUnit(b.src, b.marker))+b.lastComma()+"\n")}
	}
	text := b.collection(n.kind, Map{entry}, indent)
	return []splice{insertAt(closing, text[1:len(text)-1])}
}

func (b brackets) flat() brackets {
	b.unit = ""
	return b
}

func (b brackets) lastComma() string {
	if b.trailingComma {
		return ","
	}
	return ""
}

// line renders an entry on lines of its own.
func (b brackets) line(of kind, entry Pair, indent string) string {
	text := indent + b.entry(of, entry, indent)
	if _, comment := bare(entry.Value); comment != "" && b.comments {
		return indent + b.marker + " " + comment + "\n" + text
	}
	return text
}

func (b brackets) entry(of kind, entry Pair, indent string) string {
	if of == list {
		return b.render(entry.Value, indent)
	}
	return b.key(entry.Key) + b.render(entry.Value, indent)
}

// render writes a value that starts on a line with the given indentation.
func (b brackets) render(value any, indent string) string {
	value, _ = bare(value)
	switch v := value.(type) {
	case string:
		return b.quote(v)
	case Map:
		return b.collection(mapping, v, indent)
	case []any:
		return b.collection(list, keyless(v), indent)
	}
	return fmt.Sprint(value)
}

func keyless(items []any) Map {
	entries := make(Map, len(items))
	for i, item := range items {
		entries[i].Value = item
	}
	return entries
}

func (b brackets) collection(of kind, entries Map, indent string) string {
	open, closing, pad := "[", "]", ""
	if of == mapping {
		open, closing, pad = "{", "}", " "
	}
	if len(entries) == 0 {
		return open + closing
	}
	parts := make([]string, len(entries))
	for i, entry := range entries {
		parts[i] = b.flat().entry(of, entry, "")
	}
	// Formatters keep an expanded object as it is, but join a list that fits on a line.
	inline := open + pad + strings.Join(parts, ", ") + pad + closing
	if b.unit == "" || of == list && len(inline) <= maxInline && !strings.Contains(inline, "{ ") {
		return inline
	}
	for i, entry := range entries {
		parts[i] = b.line(of, entry, indent+b.unit)
	}
	return open + "\n" + strings.Join(parts, ",\n") + b.lastComma() + "\n" + indent + closing
}

// escape writes text between quotes, with only the escapes that all the formats share.
func escape(text string, quote rune) string {
	var out strings.Builder
	out.WriteRune(quote)
	for _, r := range text {
		switch {
		case r == quote || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case unprintable(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteRune(quote)
	return out.String()
}

func unprintable(r rune) bool {
	return r < ' ' || r >= 0x7f && r < 0xa0 || r == 0x2028 || r == 0x2029 || r == 0xfeff || r == 0xfffe || r == 0xffff
}

func doubleQuote(text string) string { return escape(text, '"') }

// isWord reports whether text holds only ASCII letters, digits and the extra characters.
func isWord(text, extra string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') && !strings.ContainsRune(extra, r)
	})
}
