package model_test

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"harness/retro/model"
)

type note struct {
	Text string `json:"text"`
}

func (n note) Complete() error {
	if n.Text == "" {
		return errors.New("no text")
	}
	return nil
}

func TestDecodeAsSaved(t *testing.T) {
	const plain = "{\n  \"text\": \"é {x}\"\n}"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{
		plain, wide, "\ufeff" + plain, strings.ReplaceAll(plain, "\n", "\r\n\r\n"), strings.Replace(plain, "text", "TEXT", 1),
		"Here is {my} answer:\n```json\n" + plain + "\n```\nAnything else?",
	} {
		if got, err := model.Decode[note]([]byte(saved)); err != nil || got.Text != "é {x}" {
			t.Errorf("%q: got %q, %v", saved, got.Text, err)
		}
	}
}

func TestDecodeNamesTheCause(t *testing.T) {
	for _, c := range []struct{ saved, want string }{
		{"", "no JSON object"},
		{"\n{\n\"text\": oops}", "line 3: invalid JSON"},
		{"{\n\"text\": \"cut", "line 2: invalid JSON"},
		{"{\n\"text\": 7}", "line 2: /text has the wrong type"},
		{"{}", "no text"},
		{`{"text":"a"} {"text":"b"}`, "more than one"},
		{`{"a":` + strings.Repeat("[", 20000), "depth"},
		{strings.Repeat(" ", model.MaxAnswer+1), "larger than"},
	} {
		if _, err := model.Decode[note]([]byte(c.saved)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30q: got %v, want %q", c.saved, err, c.want)
		}
	}
}
