package retro

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// Meaning is a rule reduced to what it asks for and what it forbids, for comparing wordings without a model.
type Meaning struct {
	wanted, forbidden []string
}

// MeaningOf reduces a rule to stemmed terms, each on the side of the negation that governs it.
func MeaningOf(rule string) Meaning {
	var m Meaning
	negated := false
	for _, word := range words(rule) {
		switch word {
		case "never", "not", "no", "don't", "dont", "avoid", "stop", "mustn't", "shouldn't", "cannot", "can't", "than", "over":
			negated = true
		case "without":
			// "Never push without testing" asks for testing.
			negated = !negated
		case "instead":
			negated = true
		case ";", "but", "always", "prefer":
			negated = false
		case ",":
			// A comma ends a negation unless it separates the items of a list, which come one word at a time.
			negated = negated && len(m.forbidden) < 2 && len(m.wanted) > 0
		default:
			side := &m.wanted
			if negated {
				side = &m.forbidden
			}
			if !isFiller(word) {
				*side = append(*side, stem(word))
			}
		}
	}
	slices.Sort(m.wanted)
	slices.Sort(m.forbidden)
	return Meaning{slices.Compact(m.wanted), slices.Compact(m.forbidden)}
}

// Key is equal for rules that differ only in word order, inflection, markup and filler.
func Key(rule string) string {
	m := MeaningOf(rule)
	return strings.Join(m.wanted, " ") + "!" + strings.Join(m.forbidden, " ")
}

// Same reports whether two rules say the same thing.
func Same(a, b string) bool { return MeaningOf(a).Same(MeaningOf(b)) }

// Same reports whether either rule covers the other and they are of about one size.
func (m Meaning) Same(other Meaning) bool {
	return (m.Covers(other) || other.Covers(m)) && 2*m.agreed(other) >= max(m.size(), other.size())
}

// Covers reports whether m, which may say more, already says what other does.
func (m Meaning) Covers(other Meaning) bool {
	agreed := m.agreed(other)
	if agreed == 0 || m.opposed(other) > 0 {
		return false
	}
	// "Use pnpm" covers "Use pnpm, not npm": the alternative that is ruled out adds little.
	if len(other.wanted) > 0 && len(other.forbidden) <= 2 && len(m.forbidden) == 0 &&
		common(m.wanted, other.wanted) == len(other.wanted) && len(m.wanted) <= len(other.wanted)+3 {
		return true
	}
	if other.size() == 1 {
		return m.size() <= 4
	}
	return 5*agreed >= 4*other.size()
}

// Contradicts reports whether one rule asks for the very thing that the other forbids.
func (m Meaning) Contradicts(other Meaning) bool {
	opposed := m.opposed(other)
	shared := opposed + m.agreed(other)
	return opposed > 0 && 5*shared >= 4*min(m.size(), other.size()) && 5*shared >= 2*max(m.size(), other.size()) &&
		(m.reverses(other) || other.reverses(m))
}

// Terms lists the stemmed words that carry the rule's subject.
func (m Meaning) Terms() []string {
	terms := slices.Concat(m.wanted, m.forbidden)
	slices.Sort(terms)
	return slices.Compact(terms)
}

func (m Meaning) size() int { return len(m.wanted) + len(m.forbidden) }

func (m Meaning) agreed(other Meaning) int {
	return common(m.wanted, other.wanted) + common(m.forbidden, other.forbidden)
}

func (m Meaning) opposed(other Meaning) int {
	return common(except(m.wanted, m.forbidden), except(other.forbidden, other.wanted)) +
		common(except(m.forbidden, m.wanted), except(other.wanted, other.forbidden))
}

// reverses reports whether other asks for all that m forbids.
func (m Meaning) reverses(other Meaning) bool {
	return len(m.forbidden) > 0 && common(m.forbidden, other.wanted) == len(m.forbidden)
}

func common(a, b []string) int { return len(a) - len(except(a, b)) }

func except(terms, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return slices.Contains(unwanted, term) })
}

// words splits a rule into lower-case words and clause marks. Paths and flags stay whole, and text without
// spaces between words is split into characters.
func words(rule string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(rule) + " " {
		switch {
		case r == '’':
			spaced.WriteByte('\'')
		case strings.ContainsRune(",，、", r):
			spaced.WriteString(" , ")
		case strings.ContainsRune(";；。!()—", r):
			spaced.WriteString(" ; ")
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("./-_':@", r):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	clauses := strings.NewReplacer(". ", " ; ", ": ", " ; ", " instead . ", " ; ", " instead. ", " ; ", " instead ;", " ;").Replace(spaced.String())
	var result []string
	for word := range strings.FieldsSeq(clauses) {
		if word = strings.Trim(word, "./-_':"); word != "" {
			result = append(result, word)
		}
	}
	return result
}

func stem(word string) string {
	if strings.ContainsAny(word, "./-_:@") {
		return word
	}
	return english.Stem(word, false)
}

func isFiller(word string) bool {
	switch word {
	case "before", "after":
		return false
	case "use", "uses", "using", "used", "run", "running", "please", "must", "rather", "sure", "ensure", "repo",
		"repository", "project", "codebase", "every", "ever", "also", "keep", "via", "remember", "need", "directly":
		return true
	}
	return english.IsStopWord(word)
}

// Wanted lists the terms of what the rule asks for.
func (m Meaning) Wanted() []string { return m.wanted }

// Equal reports whether two rules have the same Key.
func (m Meaning) Equal(other Meaning) bool {
	return slices.Equal(m.wanted, other.wanted) && slices.Equal(m.forbidden, other.forbidden)
}
