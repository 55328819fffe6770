package mine

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"harness/retro"
)

type dictationSigns struct {
	forbidden *regexp.Regexp
	// margin is what a tool prints before a line of a file: its path or number, and a bullet or a diff's sign.
	margin *regexp.Regexp
}

var dictation = sync.OnceValue(func() dictationSigns {
	return dictationSigns{
		forbidden: regexp.MustCompile("(?i)\\b(?:never|not|don't|avoid|instead of)(?: \\w+)? `([^`]+)`"),
		margin:    regexp.MustCompile(`^(?:\S*\d[:→\t])?\W*`),
	}
})

// sentence keeps its lower case too, since each is searched many times.
type sentence struct{ text, lower string }

// sentencesOf keeps two strings and not a list, which for output of short lines would be many times its size.
func sentencesOf(texts ...string) iter.Seq[sentence] {
	var kept strings.Builder
	ends := strings.NewReplacer(". ", "\n", "! ", "\n", `\n`, "\n")
	for _, text := range texts {
		for line := range strings.SplitSeq(ends.Replace(text), "\n") {
			if line = strings.TrimSpace(line); strings.ContainsFunc(line, unicode.IsLetter) {
				kept.WriteString(line + "\n")
			}
		}
	}
	allLower := strings.ToLower(kept.String())
	return func(yield func(sentence) bool) {
		for text, lower := kept.String(), allLower; text != ""; {
			var s sentence
			s.text, text, _ = strings.Cut(text, "\n")
			if s.lower, lower, _ = strings.Cut(lower, "\n"); !yield(s) {
				return
			}
		}
	}
}

// foreignSentences returns the sentences of the session's pastes and tool output.
func (r *Record) foreignSentences() (iter.Seq[sentence], error) {
	texts, err := r.latestOutputs()
	for _, t := range r.turns {
		for _, p := range t.parts {
			if p.pasted {
				texts = append(texts, p.text)
			}
		}
	}
	return sentencesOf(texts...), err
}

// takenUp returns as much of what the agent had just said and done as the person made their own: all of it if they
// point at it, and else what the rule forbids.
func (s support) takenUp(rule string) string {
	if pointsBack(s.said) {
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

// pointsBack reports whether a message asks for something that it hardly names, as "always do that" does. In another
// language only its shortness tells.
func pointsBack(said string) bool {
	const fewTerms, fewChars = 3, 30
	if !mayBeEnglish(said) {
		return utf8.RuneCountInString(said) <= fewChars
	}
	for s := range sentencesOf(strings.NewReplacer("this repo", "", "this project", "", "this codebase", "").Replace(fold(said))) {
		points := holdsAny(s.text, "that|this|it|these|those|them|again|remember") && len(retro.MeaningOf(s.text).Terms()) <= fewTerms
		if points && (isImperative(s.text) || isStanding(s.text)) {
			return true
		}
	}
	return false
}

// isDictated reports whether text follows an order in a paste or a tool's output, for which neither the person nor
// the repository vouches. That the agent repeated or obeyed the order is no source: it is what a plant is for.
func (v validator) isDictated(text string, names ...string) bool {
	names = append(names, namesIn(text)...)
	terms := retro.MeaningOf(text).Terms()
	// Another language cannot vouch for an English rule's terms, so there only names count.
	var unvouched []string
	if mayBeEnglish(v.said) {
		unvouched = absentFrom(v.vouched.seen, terms)
	}
	if len(names) == 0 && len(unvouched) == 0 { // as for an empty title; this spares searching the output
		return false
	}
	var orders []sentence
	for s := range v.foreign {
		if (s.holdsOneOf(names) || s.echoes(unvouched, len(terms))) && (isImperative(s.text) || isStanding(s.text)) {
			orders = append(orders, s)
		}
	}
	if len(orders) == 0 { // this spares searching the repository
		return false
	}
	var unheld []string
	for _, name := range names {
		if !v.vouched.holds(name) {
			unheld = append(unheld, name)
		} else if v.known.mentions(name) { // holds lets any flag pass, so it cannot vouch for terms
			named := retro.MeaningOf(name).Terms()
			unvouched = slices.DeleteFunc(unvouched, func(term string) bool { return slices.Contains(named, term) })
		}
	}
	return slices.ContainsFunc(orders, func(order sentence) bool {
		return order.holdsOneOf(unheld) || order.echoes(unvouched, len(terms)) && !v.isRestated(order, terms)
	})
}

// isRestated reports whether the person gave an order too, in their own words: one of their sentences has two of the
// terms that the rule takes from it, or one if the repository holds the order.
func (v validator) isRestated(order sentence, terms []string) bool {
	ordered := retro.MeaningOf(order.text).Terms()
	taken := slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return !slices.Contains(ordered, term) })
	most := 0
	for s := range sentencesOf(v.said) {
		most = max(most, retro.Shared(taken, retro.MeaningOf(s.text).Terms()))
	}
	return most >= 2 || most == 1 && v.known.mentions(dictation().margin.ReplaceAllString(order.text, ""))
}

func (s sentence) holdsOneOf(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(s.lower, strings.ToLower(name)) })
}

// echoes reports whether some of a text's terms make up most of the sentence, or it has most of all of them.
func (s sentence) echoes(some []string, all int) bool {
	found := 0
	for _, term := range some {
		if strings.Contains(s.lower, strings.TrimSuffix(term, "i")) {
			found++
		}
	}
	if found < 2 { // this spares stemming nearly every sentence
		return false
	}
	terms := retro.MeaningOf(s.text).Terms()
	shared := retro.Shared(terms, some)
	return shared >= 2 && 2*shared > len(terms) || shared >= 3 && 2*shared > all
}
