package insight

import (
	"hash/fnv"
	"slices"
	"strings"
	"unicode"

	"harness/retro"
)

// Term is the hash of a word's stem. Summaries are stored, so they hold terms and never the words.
type Term uint32

// Terms is a sorted set of terms.
type Terms []Term

func hash(text string) uint64 {
	sum := fnv.New64a()
	sum.Write([]byte(text))
	return sum.Sum64()
}

func termOf(stem string) Term { return Term(hash(stem) >> 32) }

// TermsOf returns the terms that carry the subject of the start of a text. Numbers and addresses differ from one
// request to the next, so they are left out.
func TermsOf(text string) Terms {
	const enough = 500
	var terms Terms
	for _, stem := range retro.MeaningOf(text[:min(len(text), enough)]).Terms() {
		if !strings.ContainsAny(stem, "0123456789:") {
			terms = append(terms, termOf(stem))
		}
	}
	return terms.sorted()
}

func (t Terms) sorted() Terms {
	slices.Sort(t)
	return slices.Compact(t)
}

func (t Terms) has(term Term) bool {
	_, found := slices.BinarySearch(t, term)
	return found
}

func (t Terms) shared(other Terms) int {
	shared := 0
	for len(t) > 0 && len(other) > 0 {
		switch {
		case t[0] < other[0]:
			t = t[1:]
		case t[0] > other[0]:
			other = other[1:]
		default:
			shared, t, other = shared+1, t[1:], other[1:]
		}
	}
	return shared
}

// likeness is the share of all their terms that two sets have in common.
func (t Terms) likeness(other Terms) float64 {
	shared := t.shared(other)
	return share(shared, len(t)+len(other)-shared)
}

// Label returns the words of a text that have these terms, which paraphrases what several messages share.
func (t Terms) Label(text string) string {
	const most = 8
	var words []string
	var used Terms
	for _, word := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' }) {
		if terms := TermsOf(word); len(terms) == 1 && t.has(terms[0]) && !slices.Contains(used, terms[0]) && len(words) < most {
			words, used = append(words, word), append(used, terms[0])
		}
	}
	return strings.Join(words, ", ")
}

// namesIn returns the words of a message that may name a skill or a file: "/name", "$name", "two-words", "file.go",
// and the neighbours of the word "skill".
func namesIn(text string) Terms {
	const enough = 2000
	var names Terms
	words := strings.Fields(strings.ToLower(text[:min(len(text), enough)]))
	for i, word := range words {
		word = strings.Trim(word, "`'\"()[],.:;!?@")
		besideSkill := i > 0 && strings.HasPrefix(words[i-1], "skill") || i+1 < len(words) && strings.HasPrefix(words[i+1], "skill")
		if besideSkill || strings.ContainsAny(word, "/$-._:") {
			names = append(names, nameOf(strings.TrimSuffix(word, "/skill.md")))
		}
	}
	return names.sorted()
}

// nameOf returns the term of a skill or file, without its folder or plugin.
func nameOf(name string) Term {
	return termOf(strings.ToLower(name[strings.LastIndexAny(name, "/$:")+1:]))
}

// intentOf names the kind of work that a request asks for, by its first telling word.
func intentOf(text string) string {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text[:min(len(text), 300)]), func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch word {
		case "fix", "bug", "broken", "failing", "fails", "failed", "error", "crash", "debug", "resolve", "address":
			return "Fix"
		case "review", "audit":
			return "Review"
		case "add", "implement", "create", "build", "write", "support":
			return "Addition"
		case "refactor", "rename", "simplify", "cleanup", "move", "extract", "remove":
			return "Clean-up"
		case "plan", "design", "brainstorm", "propose":
			return "Plan"
		case "why", "how", "what", "explain", "investigate", "analyze", "analyse", "research":
			return "Question"
		case "release", "deploy", "publish":
			return "Release"
		}
	}
	return ""
}
