package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"harness/retro/classify"
)

func writeCorpus(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "turns.jsonl")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// smallCorpus gives each owner lessons that only a word of that owner's own sets apart.
func smallCorpus(t *testing.T) []row {
	lines := []string{"\ufeff"}
	for _, word := range []string{"quark", "vixen", "jumbo", "fjord", "glyph", "waltz"} {
		lines = append(lines, strings.Repeat(fmt.Sprintf(`{"owner":%q,"turn":1,"text":%[1]q,"class":"lesson"}`+"\r\n\r\n", word), 10))
		lines = append(lines, strings.Repeat(fmt.Sprintf(`{"owner":%q,"turn":1,"text":"onward","class":"none"}`+"\n", word), 10))
	}
	corpus, err := readCorpus(writeCorpus(t, strings.Join(lines, "")))
	if err != nil {
		t.Fatal(err)
	}
	return corpus
}

func TestAFoldNeverLearnsFromItself(t *testing.T) {
	corpus, examples := smallCorpus(t), []row{{Turn: 1, Text: "never guess", Class: classify.Lesson}}
	honest := newStudy(corpus, examples)
	for i := range corpus {
		if corpus[i].fold == 0 && corpus[i].Class == classify.Lesson {
			corpus[i].Text = "something else"
			corpus[i].bag = classify.Features(corpus[i].message())
		}
	}
	altered := newStudy(corpus, examples)
	if honest.tuned(1) != altered.tuned(1) {
		t.Error("the weights or thresholds that score a fold depend on that fold")
	}
	if honest.tuned(0) == altered.tuned(0) {
		t.Error("the final model does not depend on the first fold")
	}
}

func TestTrainingSeparatesTheClasses(t *testing.T) {
	model := newStudy(smallCorpus(t), nil).without(0)
	if lesson, none := model.Score(classify.Message{Text: "quark"}), model.Score(classify.Message{Text: "onward"}); lesson.Score < 0.6 || none.Score > 0.4 {
		t.Errorf("a lesson scores %.2f and another message %.2f", lesson.Score, none.Score)
	}
}

func TestBadCorpus(t *testing.T) {
	for content, want := range map[string]string{
		"\n{":                            "turns.jsonl:2",
		`{"owner":"a","class":"praise"}`: "a class of",
		`{"owner":"a","class":"none"}`:   "at least 5 owners",
	} {
		if _, err := readCorpus(writeCorpus(t, content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

// The weights mean nothing once the features change, so this fails until they are written again.
func TestShippedWeightsKnowTheExamples(t *testing.T) {
	examples, err := readExamples()
	if err != nil {
		t.Fatal(err)
	}
	var lessons tally
	for _, example := range examples {
		lessons.add(classify.Score(example.message()).Class == classify.Lesson, example.Class == classify.Lesson)
	}
	if lessons.f1() < 0.9 {
		t.Errorf("on the examples that it was trained on: %v", lessons)
	}
}
