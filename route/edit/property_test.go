package edit

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
)

// hostile is text that means something in one of the formats.
func hostile(r *rand.Rand) string {
	pieces := []string{
		"a", "b c", "é", "🙂", " ", "\t", "\n", "\r", "\x00", "\u0085", "\u2028", "\uFEFF", `\`, `"`, "'", "`", "#", " #", ": ", "- ",
		",", "[", "]", "{", "}", "&x", "*x", "!", "|", ">", "%", "@", "=", ".", "//", "/*", "${x}", "---", "<<", "no", "null", "1", "1e3", "~",
	}
	var text strings.Builder
	for range r.IntN(4) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

func randomValue(r *rand.Rand, depth int) any {
	switch n := r.IntN(8); {
	case n == 0:
		return r.IntN(9)
	case n == 1:
		return Commented{hostile(r), hostile(r)}
	case n == 2 && depth > 0:
		return []any{randomValue(r, depth-1), randomValue(r, depth-1)}
	case n == 3 && depth > 0:
		return Map{{"a" + hostile(r), randomValue(r, depth-1)}, {"b", randomValue(r, depth-1)}}
	}
	return hostile(r)
}

func isSubsequence(short, long []byte) bool {
	for _, b := range long {
		if len(short) > 0 && short[0] == b {
			short = short[1:]
		}
	}
	return len(short) == 0
}

// Each edit confirms its own result, so what is left to show is that none is refused, and that none takes a byte away.
func TestAnyValueCanBeAddedAndNothingIsLost(t *testing.T) {
	starts := map[Format][]string{
		YAML: {"# c\nm:\n    k: &x 1 # c\n\nl:\n- *x\n", "m: {k: 1}\r\nl: [\r\n  1, # c\r\n]"},
		TOML: {"l = [\n  1, # c\n]\n\n[m] # c\nk = 1\n", "m.k = 1\r\nl = [1]"},
		JSON: {"{\n\t\"m\": {}, // c\n\t\"l\": [\n\t\t1\n\t]\n}\n"},
		JS:   {"export default {\n  m: { ...k }, /* c */\n  l: [\n    f(/]/),\n  ],\n};\n"},
	}
	for format, texts := range starts {
		for seed := range uint64(300) {
			r := rand.New(rand.NewPCG(seed, 0))
			src := []byte(texts[r.IntN(len(texts))])
			for step := range 4 {
				c := set(randomValue(r, 2), "m", hostile(r)+string(rune('p'+step)))
				if r.IntN(2) == 0 {
					c = addAt(r.IntN(4), c.value, "l")
				}
				edited, err := format.apply(src, c)
				if err != nil || !isSubsequence(src, edited) {
					t.Fatalf("%s, seed %d: %#v\non %q\ngave %q, %v", format, seed, c, src, edited, err)
				}
				src = edited
			}
		}
	}
}

func FuzzEdit(f *testing.F) {
	for _, e := range examples() {
		f.Add(string(e.format), e.src, "a", "b", "text")
	}
	f.Fuzz(func(t *testing.T, format, src, first, second, text string) {
		changes := []change{set(text, first, second), add(text, first), addAt(0, Map{{second, text}}), set(text, 0, first), drop(0, first), drop(1, first)}
		for _, c := range changes {
			given := []byte(src)
			edited, err := Format(format).apply(given, c)
			if string(given) != src {
				t.Fatal("the input was overwritten")
			}
			if err == nil && bytes.HasPrefix(edited, []byte(bom)) != strings.HasPrefix(src, bom) {
				t.Errorf("the byte order mark changed: %q", edited)
			}
			if err == nil && Format(format).Decode(edited, new(any)) != nil && Format(format).Decode(given, new(any)) == nil {
				t.Errorf("the result no longer decodes: %q", edited)
			}
		}
	})
}
