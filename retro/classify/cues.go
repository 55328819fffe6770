package classify

import (
	"math/bits"
	"strings"
	"sync"
)

// Cue is a set of general kinds of wording. Cues let a few hundred lessons teach the model about words, and
// languages, that none of them holds.
type Cue uint64

// The cues. The lexicon lists the phrases of each.
const (
	// How a thing is said.
	Decree Cue = 1 << iota
	Memorise
	Standing
	Never
	Whenever
	Here
	Custom
	Prefer
	Prohibit
	Contrast
	Must
	Universal
	Use
	Remember
	Reminder
	Habit
	Challenge
	Dislike
	Reason
	ForNow
	Deny
	Undo
	Failure
	Still
	Doubt
	Anger
	Approve
	Request
	Question
	Hedge
	Pointing
	Speaker
	Past
	Listener
	Team
	Record
	Order

	// What it is about.
	RuleFile
	Git
	Checks
	Tool
	Craft
	Layout
	Docs
	Conduct
	Safety
	Tone
	Machine
	Agent
	Branching
	History
	Verify
	Reuse
	Wording
	Shortcut
	Practice
	Product

	// Work is every subject that is about how to work.
	Work = RuleFile | Git | Checks | Tool | Craft | Layout | Docs | Conduct | Safety | Tone | Machine |
		Agent | Branching | History | Verify | Reuse | Wording | Shortcut | Practice
)

// Has reports whether c includes any of the given cues.
func (c Cue) Has(cues Cue) bool { return c&cues != 0 }

// bits yields the number of each cue in the set.
func (c Cue) bits(yield func(int) bool) {
	for rest := uint64(c); rest != 0 && yield(bits.TrailingZeros64(rest)); {
		rest &= rest - 1
	}
}

// CuesOf returns the cues in a short text.
func CuesOf(text string) Cue { return wordsOf(text).markCues() }

// entry is a cue's phrases in normal form, separated by semicolons or line ends. "(a|b)" gives alternatives, a leading
// "^" ties a phrase to the start of a clause, and a trailing "*" lets a single word have any ending.
type entry struct {
	cue     Cue
	phrases string
}

// meaning is what one key of the lexicon stands for.
type meaning struct{ anywhere, opening, stem Cue }

const maxPhraseBytes, minStemBytes = 28, 4

var lexicon = sync.OnceValue(indexLexicon)

func indexLexicon() map[string]meaning {
	index := make(map[string]meaning, 6000)
	for _, entries := range [][]entry{manners, subjects} {
		for _, e := range entries {
			for pattern := range strings.FieldsFuncSeq(e.phrases, func(r rune) bool { return r == ';' || r == '\n' }) {
				expand(strings.TrimSpace(pattern), func(phrase string) {
					key := strings.Trim(phrase, "^*")
					m := index[key]
					switch {
					case strings.HasPrefix(phrase, "^"):
						m.opening |= e.cue
					case strings.HasSuffix(phrase, "*"):
						m.stem |= e.cue
					default:
						m.anywhere |= e.cue
					}
					index[key] = m
				})
			}
		}
	}
	return index
}

func expand(pattern string, visit func(phrase string)) {
	before, rest, found := strings.Cut(pattern, "(")
	if !found {
		visit(pattern)
		return
	}
	choices, after, _ := strings.Cut(rest, ")")
	for choice := range strings.SplitSeq(choices, "|") {
		expand(before+choice+after, visit)
	}
}

// markCues notes the cues that start at each word, and returns them all.
func (w words) markCues() Cue {
	index := lexicon()
	var all Cue
	opening := true
	for i := range w.spans {
		var cues Cue
		word := w.at(i)
		for end := minStemBytes; end <= min(len(word), maxPhraseBytes); end++ {
			cues |= index[word[:end]].stem
		}
		for last := i; last < len(w.spans) && len(w.run(i, last)) <= maxPhraseBytes; last++ {
			m := index[w.run(i, last)]
			cues |= m.anywhere
			if opening {
				cues |= m.opening
			}
		}
		w.spans[i].cues, all = cues, all|cues
		opening = opensClause(word, opening)
	}
	return all
}

// opensClause reports whether the word after this one starts a clause.
func opensClause(word string, opening bool) bool {
	switch word {
	case ",", ":", "!", "(", "and", "but", "so", "please", "pls", "plz":
		return true
	case "also", "just", "then", "ok", "okay", "yes", "oh", "hey", "btw", "well", "actually", "lets", "<number>":
		return opening
	}
	return false
}
