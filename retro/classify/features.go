package classify

import (
	"math"
	"math/bits"
	"strings"
	"unicode"
)

// Family is a kind of feature. The trainer trusts some families more than others.
type Family uint8

// The families.
const (
	// ContextFamily is the shape of a message and what led up to it.
	ContextFamily Family = iota
	// CueFamily is the cues of a sentence, alone, in pairs and in order.
	CueFamily
	// SummaryFamily is the cues of the whole message, alone and in pairs.
	SummaryFamily
	// WordFamily is words, and cues with the word beside them.
	WordFamily
	BigramFamily
	// LettersFamily is runs of letters, which carry over between inflections and typing slips.
	LettersFamily
	Families
)

// SlotBits sizes the table of weights. Features are hashed into it, so it holds no text.
const SlotBits = 18

// Feature is one fact about a message or a sentence.
type Feature struct {
	Slot   uint32
	Family Family
	Value  float32
}

// Bag is what the model sees of a message: facts about the whole, and about each sentence.
type Bag struct {
	Whole     []Feature
	Sentences [][]Feature
}

// Features returns the model's view of a message.
func Features(message Message) Bag { return bagOf(message, split(message.Text)) }

func bagOf(message Message, sentences []Sentence) Bag {
	bag := Bag{Whole: wholeFeatures(message, sentences)}
	for i, sentence := range sentences {
		bag.Sentences = append(bag.Sentences, sentenceFeatures(sentence, i == 0))
	}
	return bag
}

type features []Feature

// add hashes a feature's name, given in parts, with FNV-1a.
func (f *features) add(family Family, value float32, number int, parts ...string) {
	const prime = 1099511628211
	hash := (14695981039346656037 ^ uint64(number)<<8 ^ uint64(family)) * prime
	for _, part := range parts {
		for i := range len(part) {
			hash = (hash ^ uint64(part[i])) * prime
		}
		hash *= prime
	}
	*f = append(*f, Feature{uint32(hash * 0x9e3779b97f4a7c15 >> (64 - SlotBits)), family, value})
}

func (f *features) flag(name string, set bool) {
	if set {
		f.add(ContextFamily, 1, 0, name)
	}
}

// addCues adds each cue, and each pair of them.
func (f *features) addCues(family Family, place string, cues Cue) {
	pair := damp(bits.OnesCount64(uint64(cues)))
	for first := range cues.bits {
		f.add(family, 1, first, place)
		for second := range (cues &^ (2<<first - 1)).bits {
			f.add(family, pair, first<<6|second, place, "pair")
		}
	}
}

func wholeFeatures(message Message, sentences []Sentence) []Feature {
	var f features
	f.flag("bias", true)
	f.flag("first", message.First)
	f.flag("interrupt", message.AfterInterrupt)
	f.flag("rejection", message.Rejection)
	f.flag("asked", strings.HasSuffix(strings.TrimSpace(message.PrevReply), "?"))
	f.flag("only talked", message.PrevReply != "" && message.PrevTool == nil)
	// The corpus holds only the ends of messages over 1,000 characters, so all longer ones count alike.
	f.add(ContextFamily, 1, min(bits.Len(uint(len(message.Text))), 11), "length")
	var typed Cue
	pasted := 0
	for _, sentence := range sentences {
		if sentence.Pasted {
			pasted++
		} else {
			typed |= sentence.Cues
		}
	}
	f.add(ContextFamily, 1, bits.Len(uint(pasted)), "pasted")
	f.add(ContextFamily, 1, bits.Len(uint(len(sentences)-pasted)), "typed")
	if message.First {
		f.addCues(SummaryFamily, "first", typed)
	} else {
		f.addCues(SummaryFamily, "later", typed)
	}
	return f
}

func sentenceFeatures(sentence Sentence, opening bool) []Feature {
	w := sentence.words
	f := make(features, 0, 8*len(w.spans)+16)
	value := damp(len(w.spans))
	if sentence.Pasted {
		f.flag("pasted line", true)
		for i := range w.spans {
			f.add(WordFamily, value, 0, "pasted", w.at(i))
		}
		return f
	}
	f.flag("opening", opening)
	f.flag("shouted", isShouted(sentence.Text))
	f.flag("work", sentence.Cues.Has(Work))
	f.add(ContextFamily, 1, bits.Len(uint(len(w.spans))), "words")
	f.addCues(CueFamily, "sentence", sentence.Cues)
	previous := "^"
	for i := range w.spans {
		word := w.at(i)
		f.add(WordFamily, value, 0, word)
		f.add(BigramFamily, value, 0, previous, word)
		const run, longest = 4, 12
		for start := 0; start+run <= min(len(word), longest) && word[0] != '<'; start++ {
			f.add(LettersFamily, value, min(start, 1), word[start:start+run])
		}
		for cue := range w.spans[i].cues.bits {
			f.add(WordFamily, value, cue, "after", previous)
			f.addFollowers(value, cue, w, i)
		}
		previous = word
	}
	f.add(BigramFamily, value, 0, previous, "$")
	return f
}

// addFollowers pairs the cue at word i with the next word, and with the cues that soon follow in its clause. So
// "never" before a tool differs from "never" before a button.
func (f *features) addFollowers(value float32, cue int, w words, i int) {
	const reach = 6
	for next := i + 1; next < len(w.spans) && next <= i+reach && w.at(next) != ","; next++ {
		if next == i+1 {
			f.add(WordFamily, value, cue, "before", w.at(next))
		}
		for follower := range w.spans[next].cues.bits {
			f.add(CueFamily, value, cue<<6|follower, "order")
		}
	}
}

// isShouted reports whether a word of command is in capitals. Other words in capitals are mostly acronyms.
func isShouted(text string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch word {
		case "NOT", "NO", "NEVER", "ALWAYS", "DON", "DONT", "STOP", "MUST", "ONLY", "ALL", "EVERY":
			return true
		}
	}
	return false
}

// damp is the value of each of n features of a kind, so that length alone adds no weight.
func damp(n int) float32 { return float32(2 / math.Sqrt(float64(n+3))) }
