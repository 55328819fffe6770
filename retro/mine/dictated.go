package mine

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"harness/retro"
)

type dictationSigns struct{ pointer, forbidden *regexp.Regexp }

var dictation = sync.OnceValue(func() dictationSigns {
	return dictationSigns{
		pointer:   regexp.MustCompile(`\b(?:this (?:repo|project|codebase)|(?:that|this|it|these|those|them|again|remember)\b)`),
		forbidden: regexp.MustCompile("(?i)\\b(?:never|not|don't|avoid|instead of)(?: \\w+)? `([^`]+)`"),
	}
})

// foreignSentences returns the sentences of the session's pastes and tool output, in lower case.
func (r *Record) foreignSentences() []string {
	texts := slices.Clone(r.outputs)
	for _, t := range r.turns {
		for _, p := range t.parts {
			if p.pasted {
				texts = append(texts, p.text)
			}
		}
	}
	return strings.Split(strings.NewReplacer(". ", "\n", "! ", "\n", `\n`, "\n").Replace(strings.ToLower(strings.Join(texts, "\n"))), "\n")
}

// takenUp returns as much of what the agent had just said and done as the person made their own: all of it if they
// point at it, and else what the rule forbids.
func (s support) takenUp(rule string) string {
	said := fold(s.said)
	points := slices.ContainsFunc(dictation().pointer.FindAllString(said, -1), func(word string) bool { return !strings.Contains(word, " ") })
	if points || !isASCII(said) {
		return s.context
	}
	var taken []string
	for _, match := range dictation().forbidden.FindAllStringSubmatch(rule, -1) {
		if strings.Contains(s.context, match[1]) {
			taken = append(taken, match[1])
		}
	}
	return strings.Join(taken, "\n")
}

// isDictated reports whether text follows an order in a paste or a tool's output, for which neither the person nor
// the repository vouches. That the agent repeated or obeyed the order is no source: it is what a plant is for.
func (v validator) isDictated(text string, names ...string) bool {
	names = slices.DeleteFunc(append(names, namesIn(text)...), v.vouched.holds)
	for i, name := range names {
		names[i] = strings.ToLower(name)
	}
	terms := retro.MeaningOf(text).Terms()
	unvouched := slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return v.untranslated || strings.Contains(v.vouched.seen, term) })
	if len(names) == 0 && len(unvouched) < 2 {
		return false
	}
	return slices.ContainsFunc(v.foreign(), func(sentence string) bool {
		named := slices.ContainsFunc(names, func(name string) bool { return strings.Contains(sentence, name) })
		return (named || echoes(sentence, unvouched, len(terms))) && (isImperative(sentence) || isStanding(sentence))
	})
}

// echoes reports whether some of a text's terms make up most of a sentence, or the sentence has most of all of them.
func echoes(sentence string, some []string, all int) bool {
	found := 0
	for _, term := range some {
		if strings.Contains(sentence, strings.TrimSuffix(term, "i")) {
			found++
		}
	}
	if found < 2 { // this spares stemming nearly every sentence
		return false
	}
	terms := retro.MeaningOf(sentence).Terms()
	shared := retro.Shared(terms, some)
	return shared >= 2 && 2*shared > len(terms) || shared >= 3 && 2*shared > all
}
