package classify

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// words is a sentence in normal form: lower case, no apostrophes, one space between words and marks. Chinese and
// Japanese characters are a word each with no space between them, so any run of words is a substring.
type words struct {
	text  string
	spans []span
}

type span struct {
	start, end int
	// cues are those of the phrases that start at this word.
	cues Cue
}

func (w words) run(first, last int) string { return w.text[w.spans[first].start:w.spans[last].end] }

func (w words) at(i int) string { return w.run(i, i) }

func wordsOf(sentence string) words {
	var text []byte
	var spans []span
	joinable := false
	add := func(word string, unspaced bool) {
		if len(text) > 0 && (!unspaced || !joinable) {
			text = append(text, ' ')
		}
		spans = append(spans, span{start: len(text), end: len(text) + len(word)})
		text, joinable = append(text, word...), unspaced
	}
	sentence = strings.Map(normalRune, sentence) + " "
	start := 0
	for i, r := range sentence {
		unspaced := isUnspaced(r)
		if !unspaced && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-/@#", r)) {
			continue
		}
		if word := normalWord(sentence[start:i]); word != "" {
			add(word, false)
		}
		if unspaced || strings.ContainsRune(",?!:`\"(", r) {
			add(string(r), unspaced)
		}
		start = i + len(string(r))
	}
	return words{string(text), spans}
}

func normalRune(r rune) rune {
	if narrow := width.LookupRune(r); narrow.Kind() == width.EastAsianFullwidth {
		r = narrow.Narrow()
	}
	switch r {
	case '\'', '’', '´':
		return -1
	case '、', ';', '—', '–':
		return ','
	case '“', '”':
		return '"'
	}
	return unicode.ToLower(r)
}

func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana))
}

// normalWord replaces what is particular to one project, such as a path or a number, with the name of its kind.
func normalWord(raw string) string {
	word := strings.Trim(raw, "._-/@#")
	name := word[strings.LastIndexByte(word, '/')+1:]
	switch {
	case raw == "-" || raw == "--":
		return ","
	case word == "" || word == "e2e" || word == "i18n":
		return word
	case name == "claude.md" || name == "agents.md" || name == "gemini.md" || name == "skill.md" || strings.HasSuffix(name, ".mdc"):
		return "<rules>"
	case strings.HasSuffix(name, ".md"):
		return "<doc>"
	case strings.HasPrefix(raw, "--"):
		return "<flag>"
	case strings.Contains(word, "/") || strings.HasSuffix(raw, "/"):
		return "<path>"
	case strings.ContainsAny(word, "0123456789"):
		return "<number>"
	case strings.Contains(word, "."):
		return "<file>"
	case strings.Contains(word, "_"):
		return "<name>"
	}
	return word
}
