package edit

import (
	"bytes"
	"strings"

	"gopkg.in/yaml.v3"
)

// blockStyle writes block YAML in the manner of a file.
type blockStyle struct {
	src []byte
	// unit indents a mapping below its key, and listUnit a list; an indentless list has none.
	unit, listUnit string
	// quote is what the neighbours of a new list item are quoted with, if anything.
	quote byte
}

func newBlockStyle(src []byte, root *node) blockStyle {
	s := blockStyle{src: src, unit: "  "}
	if step, ok := s.firstStep(root, mapping); ok && step > 0 {
		s.unit = strings.Repeat(" ", step)
	}
	s.listUnit = s.unit
	if step, ok := s.firstStep(root, list); ok {
		s.listUnit = strings.Repeat(" ", max(step, 0))
	}
	return s
}

// firstStep measures how far the file's first block collection of a kind is indented below its key.
func (s blockStyle) firstStep(n *node, of kind) (int, bool) {
	if n == nil || !n.block {
		return 0, false
	}
	if n.kind == of && n.parent != nil && n.parent.kind == mapping {
		return s.column(n.items[0]) - s.column(n), true
	}
	for _, item := range n.items {
		if step, ok := s.firstStep(item, of); ok {
			return step, true
		}
	}
	return 0, false
}

// like adopts the quotes of a list's first item.
func (s blockStyle) like(n *node) blockStyle {
	if n.kind == list && len(n.items) > 0 && n.items[0].kind == scalar && n.items[0].start < n.items[0].end {
		s.quote = s.src[n.items[0].start]
	}
	return s
}

// insert adds an entry to a block collection, with a blank line where its neighbours have one.
func (s blockStyle) insert(n *node, index int, entry Pair) splice {
	final := n.items[len(n.items)-1]
	text := s.like(n).entry(n.kind, entry, strings.Repeat(" ", s.column(final)))
	gap := ""
	if above := aboveComments(s.src, final.entry, "#"); len(n.items) > 1 && above > 0 {
		if _, line := lineAt(s.src, above-1); line == "" {
			gap = "\n"
		}
	}
	if index == 0 {
		return insertAt(aboveComments(s.src, n.items[0].entry, "#"), text+gap)
	}
	return insertAt(entryEnd(s.src, n.items[index-1]), gap+text)
}

// remove takes an item out of a block list, and writes [] for a list that it leaves empty.
func (s blockStyle) remove(n *node, index int) []splice {
	item := n.items[index]
	lines := splice{lineStart(s.src, item.entry), entryEnd(s.src, item), ""}
	colon := bytes.IndexByte(s.src[min(n.entry, lines.start):lines.start], ':')
	if len(n.items) > 1 || colon < 0 {
		return []splice{lines}
	}
	return []splice{insertAt(n.entry+colon+1, " []"), lines}
}

// replace writes a new value for an entry of a block collection. A comment after the old value stays on its line.
func (s blockStyle) replace(n *node, value any) []splice {
	start := len(bytes.TrimRight(s.src[:n.start], " \t"))
	head, body, _ := strings.Cut(s.value(n.parent.kind, value, strings.Repeat(" ", s.column(n))), "\n")
	if opensLine(s.src, n.start) && n.start < n.end {
		start, head = n.start, strings.TrimPrefix(head, " ")
	}
	return []splice{{start, n.end, head}, insertAt(nextLine(s.src, n.end), body)}
}

func (s blockStyle) column(n *node) int { return n.entry - lineStart(s.src, n.entry) }

func (s blockStyle) flow() brackets {
	quote := func(text string) string { return s.scalar(text, strings.ContainsAny(text, ",[]{}?:")) }
	key := func(key string) string { return s.key(key) + ": " }
	return brackets{src: s.src, marker: "#", comments: true, key: key, quote: quote}
}

func (s blockStyle) key(key string) string {
	if key == "on" { // a boolean in YAML 1.1, but no workflow quotes it
		return key
	}
	s.quote = 0
	return s.scalar(key, strings.ContainsAny(key, ",[]{}?"))
}

func (s blockStyle) scalar(text string, mustQuote bool) string {
	encoded, err := yaml.Marshal(text)
	switch {
	case s.quote == '"' || strings.ContainsFunc(text, unprintable):
		return doubleQuote(text)
	case s.quote != '\'' && !mustQuote && err == nil && string(encoded) == text+"\n" && text != "<<":
		return text
	case s.quote == '\'' || strings.ContainsAny(text, `\"`):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return doubleQuote(text)
}

// collection writes the entries of a Map or a list; it is empty for any other value.
func (s blockStyle) collection(value any, indent string) string {
	value, _ = bare(value)
	entries, _ := value.(Map)
	of := mapping
	if items, ok := value.([]any); ok {
		of, entries = list, keyless(items)
	}
	var text strings.Builder
	for _, entry := range entries {
		text.WriteString(s.entry(of, entry, indent))
	}
	return text.String()
}

func (s blockStyle) entry(of kind, entry Pair, indent string) string {
	text := indent + "-"
	if of == mapping {
		text = indent + s.key(entry.Key) + ":"
	}
	if _, comment := bare(entry.Value); comment != "" {
		text = indent + "# " + comment + "\n" + text
	}
	return text + s.value(of, entry.Value, indent)
}

// value writes what follows a dash or a key's colon, up to and with the last newline.
func (s blockStyle) value(in kind, value any, indent string) string {
	value, _ = bare(value)
	if text, ok := value.(string); ok {
		return " " + s.text(text, indent+s.unit)
	}
	s.quote = 0
	step := s.unit
	if in == list {
		step = "  "
	} else if _, ok := value.([]any); ok {
		step = s.listUnit
	}
	switch body := s.collection(value, indent+step); {
	case body == "":
		return " " + s.flow().render(value, "") + "\n"
	case in == list:
		return " " + strings.TrimLeft(body, " ")
	default:
		return "\n" + body
	}
}

// text writes several lines as a literal block, where that keeps them exactly.
func (s blockStyle) text(text, indent string) string {
	body, terminated := strings.CutSuffix(text, "\n")
	literal := strings.Contains(text, "\n") && body != "" && body == strings.TrimSpace(body) &&
		!strings.ContainsFunc(body, func(r rune) bool { return r != '\n' && r != '\t' && unprintable(r) })
	if !literal {
		return s.scalar(text, false) + "\n"
	}
	var block strings.Builder
	block.WriteString("|")
	if !terminated {
		block.WriteString("-")
	}
	for line := range strings.SplitSeq(body, "\n") {
		if line != "" {
			line = indent + line
		}
		block.WriteString("\n" + line)
	}
	return block.String() + "\n"
}
