package session

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// keptEnd is how many bytes are kept of each end of a tool's output.
const keptEnd = 400

// Output is what is kept of a tool's output.
type Output struct {
	// Ends is the start and the end, where a failure is explained.
	Ends string
	// Bytes is the size of the whole; for a long output it is estimated from the stored form.
	Bytes int
	// whole is all of it, unless the middle was left undecoded.
	whole string
}

// text is as much of the output as was decoded.
func (o Output) text() string { return cmp.Or(o.whole, o.Ends) }

// Abridge returns what is kept of a tool's output.
func Abridge[T ~string](text T) Output {
	whole := string(text)
	if len(whole) <= 2*keptEnd {
		return Output{Ends: whole, Bytes: len(whole), whole: whole}
	}
	head, tail := whole[:keptEnd], whole[len(whole)-keptEnd:]
	// Part of a secret would get past redaction, so the words that were cut go too.
	head = head[:max(0, strings.LastIndexAny(head, " \n"))]
	tail = strings.TrimLeftFunc(tail, func(r rune) bool { return r != ' ' && r != '\n' })
	return Output{Ends: head + "\n…" + tail, Bytes: len(whole), whole: whole}
}

// abridgeJSON is Abridge for a JSON string. It leaves the middle of a long one undecoded: no escape holds a space, so
// the string can be cut at one.
func abridgeJSON(s *Scanner) Output {
	quoted := s.raw()
	if len(quoted) > 3*keptEnd && !s.wholeOutputs {
		head, tail := quoted[:keptEnd], quoted[len(quoted)-keptEnd:]
		if end, start := bytes.LastIndexByte(head, ' '), bytes.IndexByte(tail, ' '); end > keptEnd/2 && start >= 0 && start < keptEnd/2 {
			return Output{
				Ends:  Unquote(slices.Concat(head[:end], []byte(`\n…`), tail[start:])),
				Bytes: len(quoted) - len(`""`) - bytes.Count(quoted, []byte(`\`)),
			}
		}
	}
	return Abridge(Unquote(quoted))
}

// Scan implements Value, for the shapes of Text.
func (o *Output) Scan(s *Scanner) { *o = scanShapes(s, abridgeJSON, join) }

// UnmarshalJSON implements json.Unmarshaler.
func (o *Output) UnmarshalJSON(data []byte) error {
	var text Text
	err := Scan(data, &text)
	*o = Abridge(text)
	return err
}

func join(blocks []Output) Output {
	if len(blocks) == 1 {
		return blocks[0]
	}
	texts, size := make([]string, len(blocks)), max(0, len(blocks)-1)
	for i, block := range blocks {
		texts[i], size = block.text(), size+block.Bytes
	}
	joined := Abridge(strings.Join(texts, "\n"))
	joined.Bytes = size
	return joined
}
