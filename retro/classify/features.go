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
	ContextFamily Family = iota
	CueFamily
	PairFamily
	WordFamily
	BigramFamily
	LettersFamily
	ReplyFamily
	WholeWordFamily
	WholeCueFamily
	NearFamily
	ShareFamily
	MixedFamily
	WorkFamily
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
func (f *features) addCues(place string, cues Cue) {
	CueFamily, PairFamily := CueFamily, PairFamily
	if place != "sentence" { CueFamily, PairFamily = WholeCueFamily, WholeCueFamily }
	pair := damp(bits.OnesCount64(uint64(cues)))
	for rest := uint64(cues); rest != 0; rest &= rest - 1 {
		first := bits.TrailingZeros64(rest)
		f.add(CueFamily, 1, first, place)
		for others := rest & (rest - 1); others != 0; others &= others - 1 {
			f.add(PairFamily, pair, first<<6|bits.TrailingZeros64(others), place)
		}
	}
}

func wholeFeatures(message Message, sentences []Sentence) []Feature {
	var f features
	f.flag("bias", true)
	f.flag("first", message.First)
	f.flag("interrupt", message.AfterInterrupt)
	f.flag("rejection", message.Rejection)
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
		f.addCues("first", typed)
	} else {
		f.addCues("whole", typed)
	}
	if message.PrevTool != nil {
		f.add(ContextFamily, 1, 0, "tool", string(message.PrevTool.Verb))
	}
	// The end of a reply says whether the agent asked something or claimed to be done.
	const replyBytes = 130
	reply := wordsOf(message.PrevReply[max(0, len(message.PrevReply)-replyBytes):])
	f.flag("asked", strings.Contains(reply.text, "?"))
	for i := range reply.spans {
		f.add(ReplyFamily, damp(len(reply.spans)), 0, reply.at(i))
	}
	for _, s := range sentences {
		if !s.Pasted {
			for i := range s.words.spans {
				f.add(WholeWordFamily, damp(len(message.Text)/5+1), 0, s.words.at(i))
			}
		}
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
	f.addCues("sentence", sentence.Cues)
	each := func(c Cue, v func(int)) { for rest := uint64(c); rest != 0; rest &= rest - 1 { v(bits.TrailingZeros64(rest)) } }
	for i, s := range w.spans {
		each(s.cues, func(a int) {
			f.add(ShareFamily, value*value*2, a)
			if i > 0 { f.add(MixedFamily, value, a, "before", w.at(i-1)) }
			if i+1 < len(w.spans) { f.add(MixedFamily, value, a, "after", w.at(i+1)) }
			for j := i + 1; j < min(len(w.spans), i+7) && w.at(j) != ","; j++ {
				each(w.spans[j].cues, func(b int) { f.add(NearFamily, value, a<<6|b) })
			}
		})
	}
	work := sentence.Cues.Has(Work)
	kind := "none"
	switch prod := sentence.Cues.Has(Product); { case work && prod: kind = "both"; case work: kind = "work"; case prod: kind = "prod" }
	each(sentence.Cues&^Work, func(a int) { f.add(WorkFamily, 1, a, kind) })
	norm := sentence.Cues & (Standing|Never|Whenever|Here|Custom|Prefer|Prohibit|Must|Use|Remember|Reminder|Habit|Challenge|Contrast|Universal)
	f.add(WorkFamily, 1, min(3,bits.OnesCount64(uint64(norm))), "norm", kind)
	f.add(WorkFamily, 1, min(3,bits.OnesCount64(uint64(sentence.Cues&Work))), "works", kind)
	if norm != 0 { each(sentence.Cues, func(a int) { f.add(WorkFamily, .5, a, "normative") }) }
	previous := "^"
	for i := range w.spans {
		word := w.at(i)
		f.add(WordFamily, value, 0, word)
		f.add(BigramFamily, value, 0, previous, word)
		previous = word
		// Runs of letters carry over between inflections and typing slips.
		const run = 4
		for start := 0; start+run <= min(len(word), 12) && word[0] != '<'; start++ {
			f.add(LettersFamily, value, min(start, 1), word[start:start+run])
		}
	}
	f.add(BigramFamily, value, 0, previous, "$")
	return f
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
