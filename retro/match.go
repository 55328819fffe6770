package retro

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Meaning is a rule reduced to what it asks for and what it forbids, for comparing wordings without a model. Its
// comparisons err towards "different": a missed match costs a reviewer one line, a false one loses a lesson or a rule.
type Meaning struct {
	wanted, forbidden []string
	// chosen is the term that the rule says to use, if any.
	chosen string
	// listed is true if the rule forbids several things side by side.
	listed bool
}

// Key is equal for rules that differ only in word order, inflection, markup and filler.
func Key(rule string) string {
	m := MeaningOf(rule)
	return strings.Join(m.wanted, " ") + "!" + strings.Join(m.forbidden, " ")
}

// Equal reports whether two rules have the same Key.
func (m Meaning) Equal(other Meaning) bool {
	return slices.Equal(m.wanted, other.wanted) && slices.Equal(m.forbidden, other.forbidden)
}

// Same reports whether two rules say the same thing.
func Same(a, b string) bool { return remembered(a).Same(remembered(b)) }

// meanings saves reducing a rule anew for each rule that it is compared with.
var meanings sync.Map

func remembered(rule string) Meaning {
	meaning, known := meanings.Load(rule)
	if !known {
		meaning = MeaningOf(rule)
		meanings.Store(rule, meaning)
	}
	return meaning.(Meaning)
}

// Same reports whether either rule covers the other.
func (m Meaning) Same(other Meaning) bool { return m.Covers(other) || other.Covers(m) }

// Covers reports whether m, which may say more, already says what other does.
func (m Meaning) Covers(other Meaning) bool {
	agreed := Shared(m.wanted, other.wanted) + Shared(m.forbidden, other.forbidden)
	if agreed == 0 || m.opposes(other) || other.opposes(m) {
		return false
	}
	lacksWanted, lacksForbidden := telling(other.wanted, m.Terms()), telling(other.forbidden, m.Terms())
	addsWanted, addsForbidden := telling(m.wanted, other.Terms()), telling(m.forbidden, other.Terms())
	sameChoice := m.chosen != "" && m.chosen == other.chosen
	if sameChoice && len(lacksForbidden) <= 2 && (len(m.forbidden) == 0 || len(lacksWanted)+len(addsWanted) == 0) {
		// "Use pnpm" covers "Use pnpm, not npm": the alternative that is ruled out adds little.
		lacksForbidden = nil
	}
	lacks := slices.Concat(lacksWanted, lacksForbidden)
	switch {
	case len(lacks) > 0:
		// A long rule may gain a word, but one word in the place of another makes it a different rule.
		return len(addsWanted)+len(addsForbidden) == 0 && 5*len(lacks) <= agreed && !slices.ContainsFunc(lacks, isLiteral)
	case len(other.wanted) == 0:
		// "Never force-push to main" is narrower than "Never push to main", and so is a rule with a condition.
		isOneOfList := m.listed && len(addsForbidden) <= 3 && len(telling(other.forbidden, nil)) > 1
		offersAlternative := len(addsWanted) <= 3 && (m.chosen != "" || agreed > 2)
		return (len(addsForbidden) == 0 || isOneOfList) && (len(addsWanted) == 0 || offersAlternative)
	case len(other.forbidden) > 0 && len(m.forbidden) == 0 && !sameChoice:
		return false
	case len(telling(other.Terms(), nil)) == 0:
		return len(addsWanted)+len(addsForbidden) == 0 && agreed == len(other.Terms())
	}
	return len(addsWanted) < agreed && (len(addsWanted) <= 1 || 2*len(addsWanted) <= agreed)
}

// Contradicts reports whether the two rules cannot both be followed, and are about nothing else.
func (m Meaning) Contradicts(other Meaning) bool {
	return m.reverses(other) || m.rejectsChoiceOf(other) || other.rejectsChoiceOf(m) || m.differsInValue(other)
}

// reverses is true for "Commit the lockfile" and "Never commit the lockfile".
func (m Meaning) reverses(other Meaning) bool {
	return !m.Equal(other) && slices.Equal(m.wanted, other.forbidden) && slices.Equal(m.forbidden, other.wanted)
}

// rejectsChoiceOf is true for "Use pnpm, not npm" and "Use npm to install packages".
func (m Meaning) rejectsChoiceOf(other Meaning) bool {
	return slices.Contains(m.forbidden, other.chosen) && !slices.Contains(m.wanted, other.chosen) &&
		(m.listed && rivals(other.chosen) != 0 || len(telling(except(m.forbidden, m.wanted), other.wanted)) == 0) &&
		!slices.Contains(other.wanted, m.chosen) && len(telling(other.Terms(), m.Terms())) == 0 && len(telling(m.wanted, other.Terms())) <= 1
}

// differsInValue is true for two rules that are the same but for a number, or for one of several rival tools.
func (m Meaning) differsInValue(other Meaning) bool {
	if !slices.Equal(m.forbidden, other.forbidden) || rivals(m.chosen) == 0 && !slices.ContainsFunc(m.wanted, isNumber) {
		return false
	}
	mine, theirs := telling(m.wanted, other.wanted), telling(other.wanted, m.wanted)
	if len(mine) != 1 || len(theirs) != 1 {
		return false
	}
	if isNumber(mine[0]) && isNumber(theirs[0]) {
		return len(m.wanted) > 1 && len(m.wanted) == len(other.wanted)
	}
	return mine[0] == m.chosen && theirs[0] == other.chosen && rivals(mine[0]) != 0 && rivals(mine[0]) == rivals(theirs[0])
}

// Terms lists the stemmed words that carry the rule's subject.
func (m Meaning) Terms() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(m.wanted, m.forbidden))))
}

// AsksFor reports whether the rule wants all of what phrase names.
func (m Meaning) AsksFor(phrase string) bool {
	return len(except(MeaningOf(phrase).Terms(), m.wanted)) == 0
}

// opposes reports whether m asks for something that other only forbids.
func (m Meaning) opposes(other Meaning) bool {
	return Shared(except(m.wanted, m.forbidden), except(other.forbidden, other.wanted)) > 0
}

// Shared counts the terms of a that b has too.
func Shared(a, b []string) int {
	shared := 0
	for _, term := range a {
		if slices.Contains(b, term) {
			shared++
		}
	}
	return shared
}

func except(terms, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return slices.Contains(unwanted, term) })
}

// telling returns the terms that known lacks, without those that only say what a choice is for.
func telling(terms, known []string) []string {
	return slices.DeleteFunc(except(terms, known), func(term string) bool {
		switch term {
		case "instal", "packag", "depend", "manag", "script", "command", "indent", "file", "folder", "code", "manual", "new":
			return true
		}
		return false
	})
}

// rivals numbers the groups of tools of which a project uses one.
func rivals(term string) int {
	switch term {
	case "npm", "pnpm", "yarn", "bun":
		return 1
	case "pip", "uv", "poetri", "pipenv":
		return 2
	case "jest", "vitest", "mocha":
		return 3
	case "tab", "space":
		return 4
	}
	return 0
}

func isNumber(term string) bool { return strings.Trim(term, "0123456789.") == "" }

// isLiteral reports whether a term is a path, a number or an identifier, for which no other word can stand.
func isLiteral(term string) bool {
	return strings.ContainsFunc(term, func(r rune) bool { return !unicode.IsLetter(r) })
}
