package retro

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// MeaningOf reduces a rule to stemmed terms, each on the side of the negation that governs it.
func MeaningOf(rule string) Meaning {
	var m Meaning
	for clause := range strings.SplitSeq(strings.Join(words(rule), " "), ";") {
		m.addClause(strings.Fields(clause))
	}
	m.wanted = slices.Compact(slices.Sorted(slices.Values(m.wanted)))
	m.forbidden = slices.Compact(slices.Sorted(slices.Values(m.forbidden)))
	return m
}

func (m *Meaning) addClause(words []string) {
	negated, choosing, start := false, false, len(m.forbidden)
	for i, word := range words {
		before, rest := words[:i], words[i+1:]
		switch {
		case isAside(word, rest) && len(m.wanted)+len(m.forbidden) > 0 || word == "e.g":
			return
		case isNegation(word, before, rest):
			negated, start = true, len(m.forbidden)
		case negated && (word == "without" || word == "unless" || word == "until"):
			// "Never push without testing" is "Test before pushing".
			m.wanted = slices.Concat(m.wanted, m.forbidden[start:], []string{"befor"})
			m.forbidden, negated = m.forbidden[:start], false
		case word == "without":
			negated, start = true, len(m.forbidden)
		case word == "but" || word == "always" || word == ",":
			negated = negated && word == "," && continuesList(rest)
			m.listed = m.listed || negated
		case word == "or" || word == "nor":
			m.listed = m.listed || negated
		case word == "use" || word == "prefer" || word == "with":
			choosing = true
		case negated:
			m.forbidden, choosing = append(m.forbidden, terms(word, rest)...), false
		default:
			found := terms(word, rest)
			if len(found) > 0 && choosing && m.chosen == "" {
				m.chosen = found[0]
			}
			m.wanted, choosing = append(m.wanted, found...), choosing && len(found) == 0
		}
	}
}

// isAside reports whether the rest of the clause gives a reason.
func isAside(word string, rest []string) bool {
	return word == "because" || word == "otherwise" || word == "so" && len(rest) > 1
}

func isNegation(word string, before, rest []string) bool {
	switch word {
	case "never", "not", "no", "don't", "dont", "doesn't", "avoid", "mustn't", "shouldn't", "cannot", "can't",
		"nunca", "não", "nie", "niemals", "nicht", "kein", "keine", "jamais", "pas", "не", "никогда", "不", "别", "禁", "勿":
		return true
	case "stop":
		return len(rest) > 0 && strings.HasSuffix(rest[0], "ing")
	case "instead":
		return len(rest) > 0 && rest[0] == "of"
	case "than":
		return slices.Contains(before, "rather")
	case "over":
		return slices.Contains(before, "prefer")
	}
	return false
}

// continuesList tells "never npm, yarn or bun" from "never npm, use pnpm".
func continuesList(rest []string) bool {
	if len(rest) == 0 || slices.Contains([]string{"use", "run", "prefer", "always", "only", "in", "for", "to", "when", "it", "they"}, rest[0]) {
		return false
	}
	return len(rest) == 1 || slices.Contains(rest, "or") || slices.Contains(rest, "nor")
}

// words splits a rule into lower-case words, commas, and ";" for each end of a clause. Paths and flags stay whole,
// and text without spaces between words is split into characters.
func words(rule string) []string {
	var spaced strings.Builder
	for _, r := range strings.ReplaceAll(strings.ToLower(rule), "()", "") {
		switch {
		case r == '’':
			spaced.WriteByte('\'')
		case strings.ContainsRune(",，、", r):
			spaced.WriteString(" , ")
		case strings.ContainsRune(";；。!！()—", r):
			spaced.WriteString(" ; ")
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("./-_':@", r):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	var result []string
	for field := range strings.FieldsSeq(spaced.String()) {
		word := strings.TrimLeft(strings.TrimRight(field, "./-_':"), "./_':")
		if word != "" {
			result = append(result, word)
		}
		// The colon of "Never run: npm test" ends nothing.
		if field == "-" || word != "e.g" && strings.HasSuffix(field, ".") || strings.HasSuffix(field, ":") && len(result) > 3 {
			result = append(result, ";")
		}
	}
	return result
}

// terms returns the stems of a word: none for filler, and one for each part of a word like "force-push".
func terms(word string, rest []string) []string {
	if strings.HasPrefix(word, "-") || strings.ContainsAny(word, "./_:@") {
		return []string{strings.TrimLeft(word, "-")}
	}
	// The type of that name.
	if word == "any" && (len(rest) == 0 || strings.HasPrefix(rest[0], "type") || rest[0] == "in" || rest[0] == ",") {
		return []string{word}
	}
	if word == "make" && len(rest) > 0 && rest[0] == "sure" || word == "pull" && len(rest) > 0 && strings.HasPrefix(rest[0], "request") {
		return nil
	}
	var stems []string
	for part := range strings.SplitSeq(word, "-") {
		if part != "" && !isFiller(part) {
			stems = append(stems, synonym(english.Stem(part, true)))
		}
	}
	return stems
}

func synonym(stem string) string {
	switch stem {
	case "modifi", "chang", "touch":
		return "edit"
	case "hand":
		return "manual"
	case "dep":
		return "depend"
	case "doc":
		return "document"
	case "db":
		return "databas"
	case "dir", "directori":
		return "folder"
	case "pr", "prs":
		return "request"
	}
	return stem
}

func isFiller(word string) bool {
	switch word {
	case "before", "after", "up", "down", "off":
		return false
	case "uses", "using", "used", "run", "runs", "running", "please", "must", "rather", "instead", "sure", "ensure", "repo",
		"repository", "project", "codebase", "every", "ever", "also", "keep", "via", "remember", "need", "directly", "exclusively", "always":
		return true
	}
	return english.IsStopWord(word)
}
