package classify

import (
	_ "embed"
	"encoding/binary"
	"math"
)

// Model is a table of weights that is read in place, so that loading it costs nothing. It is a list of 16-bit
// fixed-point numbers: the Thresholds, then a weight for each slot and Head.
type Model string

//go:embed weights.bin
var weights string

// Trained returns the model that ships in the binary.
func Trained() Model { return Model(weights) }

// Head is one of the two questions that the model answers.
type Head int

// The heads.
const (
	LessonHead Head = iota
	PushBackHead
	Heads
)

// Thresholds are the log-odds at which a message counts as a lesson, as push-back, and as a lesson sure enough to propose.
type Thresholds struct{ Lesson, PushBack, Sure float64 }

const headerNumbers, unit = 3, 1024

// NewModel packs a weight for each head and slot. Its thresholds are zero.
func NewModel(weights [Heads][]float32) Model {
	packed := make([]byte, 2*headerNumbers)
	for slot := range 1 << SlotBits {
		for head := range Heads {
			packed = pack(packed, float64(weights[head][slot]))
		}
	}
	return Model(packed)
}

// With returns a copy of the model that has the given thresholds.
func (m Model) With(t Thresholds) Model {
	return Model(pack(nil, t.Lesson, t.PushBack, t.Sure)) + m[2*headerNumbers:]
}

func pack(packed []byte, numbers ...float64) []byte {
	for _, number := range numbers {
		fixed := max(math.MinInt16, min(math.MaxInt16, math.Round(number*unit)))
		packed = binary.LittleEndian.AppendUint16(packed, uint16(int16(fixed)))
	}
	return packed
}

func (m Model) number(i int) float64 {
	return float64(int16(uint16(m[2*i])|uint16(m[2*i+1])<<8)) / unit
}

func (m Model) thresholds() Thresholds { return Thresholds{m.number(0), m.number(1), m.number(2)} }

func (m Model) sum(head Head, features []Feature) float64 {
	total := 0.0
	for _, f := range features {
		total += float64(f.Value) * m.number(headerNumbers+int(f.Slot)*int(Heads)+int(head))
	}
	return total
}

// Odds returns the odds that a head gives each sentence in its context. One sentence is enough to make a lesson, so
// the message's odds are their total.
func (m Model) Odds(head Head, bag Bag) (sentences []float64, total float64) {
	whole := m.sum(head, bag.Whole)
	for _, features := range bag.Sentences {
		odds := math.Exp(whole + m.sum(head, features))
		sentences, total = append(sentences, odds), total+odds
	}
	return sentences, total
}
