package edit

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// jsSyntax reads as much JavaScript as configuration needs: literals are values, and any other expression is
// stepped over and decodes to its own text, in ${}.
type jsSyntax struct{}

func (jsSyntax) decode(src []byte) (any, error) {
	root, err := script(src).export()
	if err != nil {
		return nil, err
	}
	return script(src).data(root), nil
}

func (jsSyntax) splices(src []byte, c change) ([]splice, error) {
	root, err := script(src).export()
	if err != nil {
		return nil, err
	}
	exported := src[root.start:root.end]
	if !bytes.ContainsAny(exported, `'"`) {
		exported = src
	}
	mark := '"'
	if bytes.Count(exported, []byte("'")) > bytes.Count(exported, []byte(`"`)) {
		mark = '\''
	}
	quote := func(text string) string {
		if other := '"' + '\'' - mark; strings.Count(text, string(mark)) > strings.Count(text, string(other)) {
			return escape(text, other)
		}
		return escape(text, mark)
	}
	key := func(key string) string {
		if !isWord(key, "_$") || key[0] >= '0' && key[0] <= '9' {
			key = quote(key)
		}
		return key + ": "
	}
	style := brackets{src: src, marker: "//", comments: true, key: key, quote: quote, unit: indentUnit(src, "//")}
	style.trailingComma = !regexp.MustCompile(`[^,{\[(\s]\r?\n\s*[}\]]`).Match(exported) ||
		regexp.MustCompile(`,\r?\n\s*[}\])]`).Match(exported)
	return style.splices(root, c), nil
}

type script []byte

func (s script) skip(at int) int { return skipBlank(s, at, "//") }

// is reports whether the byte at the offset is one of the given ones.
func (s script) is(at int, anyOf string) bool {
	return at < len(s) && strings.IndexByte(anyOf, s[at]) >= 0
}

// name returns the identifier, number or dotted name at the offset.
func (s script) name(at int) string {
	end := at
	for end < len(s) && isWord(string(s[end]), "_$.") {
		end++
	}
	return string(s[at:end])
}

// export finds the exported literal. The arguments of a call such as defineConfig(a, b) count as a list.
func (s script) export() (*node, error) {
	at := max(s.after("export", "default"), s.after("module.exports", "="))
	for hops := 0; at >= 0 && hops < 8; hops++ {
		name := s.name(at)
		next := s.skip(at + len(name))
		switch {
		case s.is(at, "[{"):
			return s.collection(at)
		case name == "await":
			at = next
		case s.is(next, "("):
			call, err := s.collection(next)
			if err == nil && len(call.items) == 1 && call.items[0].kind == list {
				call = call.items[0]
			}
			return call, err
		default:
			if at = max(s.after("const", name), s.after("let", name), s.after("var", name)); at >= 0 {
				at = s.skip(at + bytes.IndexByte(s[at:], '=') + 1)
			}
		}
	}
	return nil, errors.New("its export is not an array, an object or a call")
}

// after returns the offset that follows two tokens at the top level, or -1.
func (s script) after(first, second string) int {
	previous := ""
	for at := s.skip(0); at < len(s); {
		end := s.tokenEnd(at, previous)
		token := string(s[at:end])
		if at = s.skip(end); previous == first && token == second {
			return at
		}
		previous = token
	}
	return -1
}

// tokenEnd steps over one token. A string, a regular expression and a pair of brackets are each one token.
func (s script) tokenEnd(at int, previous string) int {
	if name := s.name(at); name != "" {
		return at + len(name)
	}
	switch {
	case s.is(at, "([{"):
		previous = ""
		for at = s.skip(at + 1); at < len(s) && !s.is(at, ")]}"); {
			end := s.tokenEnd(at, previous)
			previous, at = string(s[max(at, end-len("return")):end]), s.skip(end)
		}
	case s.is(at, "'\"`"), s[at] == '/' && (previous == "return" || strings.Trim(previous, ",=:!&|?;>") == ""):
		at = s.closingQuote(at)
	}
	return min(at+1, len(s))
}

func (s script) closingQuote(at int) int {
	quote, inClass := s[at], false
	for at++; at < len(s) && (s[at] != quote || inClass); at++ {
		switch {
		case s[at] == '\\':
			at++
		case quote == '/' && s.is(at, "[]"):
			inClass = s[at] == '['
		case quote == '`' && s[at] == '$' && s.is(at+1, "{"):
			at = s.tokenEnd(at+1, "") - 1
		}
	}
	return at
}

// collection reads the brackets that open at the offset.
func (s script) collection(start int) (*node, error) {
	n := &node{kind: list, entry: start, start: start}
	if s[start] == '{' {
		n.kind = mapping
	}
	at := s.skip(start + 1)
	for at < len(s) && !s.is(at, ")]}") {
		entry, key, keyEnd := at, "", s.tokenEnd(at, "")
		if colon := s.skip(keyEnd); n.kind == mapping && s.is(colon, ":") {
			key, at = s.text(entry, keyEnd), s.skip(colon+1)
		}
		item, err := s.value(at)
		if err != nil {
			return nil, err
		}
		if item.entry, item.key = entry, key; at == entry {
			item.key = string(s[entry:item.end]) // a spread, a shorthand or a method
		}
		n.add(item)
		at = skipComma(s, item.end, "//")
	}
	if at == len(s) {
		return nil, errors.New("a bracket is never closed")
	}
	n.end = at + 1
	return n, nil
}

func (s script) value(start int) (*node, error) {
	n := &node{kind: opaque, start: start}
	tokens, previous := 0, ""
	for at := start; at < len(s) && !s.is(at, ",)]}"); at = s.skip(n.end) {
		n.end = s.tokenEnd(at, previous)
		tokens, previous = tokens+1, string(s[at:n.end])
	}
	switch {
	case tokens == 0:
		return nil, errors.New("a value is missing")
	case tokens == 1 && s.is(start, "[{"):
		return s.collection(start)
	case tokens == 1 && s.is(start, `'"`):
		n.kind = scalar
	}
	return n, nil
}

// text returns the value of a string, or the token itself.
func (s script) text(start, end int) string {
	rest := string(s[start:end])
	if !s.is(start, `'"`) || len(rest) < 2 {
		return rest
	}
	var text strings.Builder
	for rest = rest[1 : len(rest)-1]; rest != ""; {
		r, _, tail, err := strconv.UnquoteChar(rest, s[start])
		if err != nil { // an escape that Go lacks stands for the character itself
			r, tail = rune(rest[min(1, len(rest)-1)]), rest[min(2, len(rest)):]
		}
		text.WriteRune(r)
		rest = tail
	}
	return text.String()
}

func (s script) data(n *node) any {
	switch n.kind {
	case scalar:
		return s.text(n.start, n.end)
	case opaque:
		code := string(s[n.start:n.end])
		if number, err := strconv.Atoi(code); err == nil {
			return number
		}
		if slices.Contains([]string{"true", "false"}, code) {
			return code == "true"
		}
		return "${" + code + "}"
	case list:
		items := make([]any, len(n.items))
		for i, item := range n.items {
			items[i] = s.data(item)
		}
		return items
	}
	fields := make(Map, len(n.items))
	for i, item := range n.items {
		fields[i] = Pair{item.key, s.data(item)}
	}
	return fields
}
