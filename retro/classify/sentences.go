package classify

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A long message is mostly a paste, and the person's own words come before or after it.
const headBytes, tailBytes = 1100, 400

// Sentence is one sentence of a message, or one pasted line.
type Sentence struct {
	// Text is the part of the message that begins at byte Start.
	Text  string
	Start int
	// Pasted is true for what looks like code, a log, a quotation or part of a document.
	Pasted bool
	Cues   Cue
	// Score, from 0 to 1, is what the message would score on the strength of this sentence alone.
	Score float64
	// Sure is true if the score is high enough to propose the sentence, should it state a rule.
	Sure bool

	words words
}

// split returns the sentences at the start and end of a message.
func split(text string) []Sentence {
	// A message that gives the agent a role is a prompt template.
	s := splitter{document: strings.HasPrefix(text, "You are a ") || strings.HasPrefix(text, "You are an ")}
	if len(text) <= headBytes+tailBytes {
		s.read(text, 0)
		return s.sentences
	}
	// Each cut goes through a sentence, whose remains could say the opposite of the whole.
	s.read(text[:headBytes], 0)
	if len(s.sentences) > 1 {
		s.sentences = s.sentences[:len(s.sentences)-1]
	}
	head, tail := len(s.sentences), len(text)-tailBytes
	s.fenced = strings.Count(text[tail:], "```")%2 == 1
	s.read(text[tail:], tail)
	return append(s.sentences[:head], s.sentences[min(head+1, len(s.sentences)):]...)
}

type splitter struct {
	sentences []Sentence
	// fenced is true inside a code block, and document after a Markdown heading.
	fenced, document bool
}

func (s *splitter) read(text string, offset int) {
	for line := range strings.Lines(text) {
		s.readLine(line, offset)
		offset += len(line)
	}
}

func (s *splitter) readLine(line string, offset int) {
	if strings.Count(line, "```")%2 == 1 {
		if before, _, _ := strings.Cut(line, "```"); !s.fenced {
			s.add(before, offset, s.document)
		}
		s.fenced = !s.fenced
		return
	}
	trimmed := strings.TrimSpace(line)
	s.document = s.document || !s.fenced && isHeading(trimmed)
	if s.fenced || looksPasted(trimmed) {
		s.add(line, offset, true)
		return
	}
	for line != "" {
		end := sentenceEnd(line)
		s.add(line[:end], offset, s.document)
		line, offset = line[end:], offset+end
	}
}

func (s *splitter) add(text string, offset int, pasted bool) {
	if !strings.ContainsFunc(text, unicode.IsLetter) {
		return
	}
	trimmed := strings.TrimSpace(text)
	w := wordsOf(trimmed)
	s.sentences = append(s.sentences, Sentence{Text: trimmed, Start: offset + strings.Index(text, trimmed), Pasted: pasted, Cues: w.markCues(), words: w})
}

func isHeading(line string) bool {
	rest := strings.TrimLeft(line, "#")
	title, spaced := strings.CutPrefix(rest, " ")
	first, _ := utf8.DecodeRuneInString(title)
	// "# always use pnpm" is how people mark a note for the agent's memory.
	return spaced && rest != line && !unicode.IsLower(first) && !CuesOf(title).Has(Standing|Never|Prohibit|Use)
}

// looksPasted reports whether a line is machine output or a quotation, by its first character and its share of symbols.
func looksPasted(line string) bool {
	first, _ := utf8.DecodeRuneInString(line)
	if strings.ContainsRune(">|{}<$+❯➜⎿│⏺●✓✗", first) || strings.HasPrefix(line, "//") {
		return true
	}
	letters, symbols, code := 0, 0, false
	for _, r := range line {
		switch {
		case r == '`':
			code = !code
		case code:
		case unicode.IsLetter(r):
			letters++
		case unicode.IsDigit(r) || strings.ContainsRune("{}[]()<>=;:|\\\t", r):
			symbols++
		}
	}
	return symbols > 5 && 4*symbols > letters
}

// sentenceEnd returns the length of the first sentence of a line. Code spans are never split.
func sentenceEnd(line string) int {
	code := false
	for i, r := range line {
		end := i + utf8.RuneLen(r)
		switch r {
		case '`':
			code = !code && strings.Contains(line[end:], "`")
		case '。', '！', '？', '　':
			if !code {
				return end
			}
		case '.', '!', '?':
			if !code && strings.HasPrefix(line[end:], " ") && !isAbbreviation(line[strings.LastIndexAny(line[:i], " (")+1:i]) {
				return end
			}
		}
	}
	return len(line)
}

// isAbbreviation is also true of the empty word before the dot of "git add . ".
func isAbbreviation(word string) bool {
	switch word {
	case "", "e.g", "i.e", "eg", "vs", "z.B", "./..":
		return true
	}
	return false
}
