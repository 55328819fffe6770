package mining_test

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"harness/cmd/internal/mining"
)

// FuzzReadAnswer wants each file refused with advice, or read to lessons that survive being saved again.
func FuzzReadAnswer(f *testing.F) {
	f.Add([]byte(answer))
	f.Add([]byte("\ufeffHere:\r\n```json\r\n" + answer + "\r\n```"))
	f.Add([]byte(`{"Lessons":[null,{"rule":"\ud800","explicit":true,"steps":["a"],"check":{"kind":"x","paths":7}}]}`))
	f.Add([]byte("\xff\xfe{\x00}\x00"))
	f.Fuzz(func(t *testing.T, content []byte) {
		read, err := mining.ReadAnswer(content)
		if err != nil {
			if text := err.Error(); !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\x1b") || !strings.Contains(text, "--print-prompt") {
				t.Fatalf("unfit for a terminal, or without advice: %q", text)
			}
			return
		}
		saved, err := json.Marshal(read)
		if err != nil || read.Lessons == nil {
			t.Fatalf("accepted %+v: %v", read, err)
		}
		again, err := mining.ReadAnswer(saved)
		if resaved, _ := json.Marshal(again); err != nil || !bytes.Equal(resaved, saved) {
			t.Fatalf("%s is read back as %s: %v", saved, resaved, err)
		}
	})
}
