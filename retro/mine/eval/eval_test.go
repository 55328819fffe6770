package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"harness/retro/host/registry"
	"harness/retro/session"
)

var sample = labelled{"s1", []message{
	{Text: "add a basket page"},
	{Text: "never import moment", Class: "lesson", PrevTool: "Edit: basket.ts", PrevReply: "Done.", AfterInterrupt: true},
	{Text: "answer in French", Class: "lesson", PrevTool: "Bash: make", Rejection: true},
	{Text: "rebase, don't merge", Class: "lesson"},
}}

func TestTranscriptIsReadBackWithoutLabels(t *testing.T) {
	transcript, err := sample.transcript("/srv/shop")
	if err != nil || strings.Contains(string(transcript), "lesson") {
		t.Fatalf("%v: %s", err, transcript)
	}
	file := filepath.Join(t.TempDir(), "s1.jsonl")
	if err := os.WriteFile(file, transcript, 0o600); err != nil {
		t.Fatal(err)
	}
	ref, err := registry.Open(file, "")
	if err != nil {
		t.Fatal(err)
	}
	var said []string
	_, err = registry.Read(ref, session.Query{Kinds: session.Human}, func(e session.Event) { said = append(said, string(e.Via)+": "+e.Text) })
	want := []string{"typed: add a basket page", "typed: never import moment", "rejection: answer in French", "typed: rebase, don't merge"}
	if err != nil || !slices.Equal(said, want) {
		t.Errorf("got %q, %v", said, err)
	}
}

func TestOnlyScopeAndCapCountAsFound(t *testing.T) {
	var p plan
	err := json.Unmarshal([]byte(`{"lessons":[{"evidence":[{"quote":"never import moment"},{"quote":"a basket page"}]}],
		"dropped":[{"quote":"in French","reason":"scope: person"},{"quote":"rebase","reason":"the rule is a question"}]}`), &p)
	if err != nil {
		t.Fatal(err)
	}
	got, refused := p.compare(sample, strings.Clone)
	if want := (tally{found: 3, labelled: 3, right: 2}); got != want || len(refused) != 1 {
		t.Errorf("got %+v and %v, want %+v", got, refused, want)
	}
}
