package mine

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"harness/retro"
)

// gap marks where text was left out.
const gap = "[…]"

// shorten keeps about head bytes from the start of text and tail bytes from its end. It never cuts a run of key
// characters in two, since half a secret is not recognised, and it keeps code fences paired.
func shorten(text string, head, tail int) string {
	if len(text) <= head+tail {
		return text
	}
	inWord := func(r rune) bool { return '!' <= r && r <= '~' }
	start := strings.TrimRightFunc(text[:head], inWord)
	end := strings.TrimLeftFunc(text[len(text)-tail:], inWord)
	middle := " " + gap + " "
	if head > 0 && tail > 0 && strings.Count(text[len(start):len(text)-len(end)], "```")%2 == 1 {
		middle += "\n```\n"
	}
	return strings.ToValidUTF8(start+middle+end, "")
}

// fold removes what a faithful quote may still differ in: white space, letter case, markup and typographic marks.
func fold(text string) string {
	return retro.OneLine(strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune("`*\"'‘’“”„«»", r), unicode.Is(unicode.Cf, r):
			return -1
		case unicode.Is(unicode.Pd, r):
			return '-'
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(text)))
}

// HoldsQuote reports whether text holds the quote. A quote may skip words with an ellipsis.
func HoldsQuote(text, quote string) bool {
	// A full-width mark has no space after it, and gains one when it is retyped.
	tight := strings.NewReplacer(", ", ",", ": ", ":", "; ", ";")
	text, found := tight.Replace(fold(text)), false
	for piece := range strings.SplitSeq(tight.Replace(fold(strings.ReplaceAll(quote, gap, "…"))), "...") {
		if piece = strings.Trim(piece, " .,;:!?。、"); piece == "" {
			continue
		}
		if text, found = afterWords(text, piece); !found {
			return false
		}
	}
	return found
}

// afterWords returns what follows the first place where text holds the phrase as whole words.
func afterWords(text, phrase string) (rest string, found bool) {
	for from := 0; ; from++ {
		at := strings.Index(text[from:], phrase)
		if at < 0 {
			return "", false
		}
		from += at
		end := from + len(phrase)
		if !splitsWord(text, from) && !splitsWord(text, end) {
			return text[end:], true
		}
	}
}

func holdsWords(text, phrase string) bool {
	_, found := afterWords(text, phrase)
	return found
}

func splitsWord(text string, at int) bool {
	return at > 0 && at < len(text) && isNameByte(text[at-1]) && isNameByte(text[at])
}

func isNameByte(b byte) bool {
	return b == '_' || b == '-' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}

// holdsAny reports whether folded text holds one of the phrases, which are separated by "|".
func holdsAny(text, phrases string) bool {
	for phrase := range strings.SplitSeq(phrases, "|") {
		if holdsWords(text, phrase) {
			return true
		}
	}
	return false
}

// steps splits a command line into its commands, closely enough to compare two lines; nothing is run from it.
func steps(command string) []string {
	var result []string
	separated := strings.NewReplacer("&&", "\n", "||", "\n", ";", "\n", "|", "\n", "\\\n", " ", "2>&1", "").Replace(command)
	for line := range strings.Lines(separated) {
		if step := strings.TrimPrefix(retro.OneLine(line), "$ "); step != "" {
			result = append(result, step)
		}
	}
	return result
}
