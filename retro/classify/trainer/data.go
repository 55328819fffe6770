package main

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"harness/retro/classify"
	"harness/retro/session"
)

// row is one labelled message of the corpus.
type row struct {
	Owner          string         `json:"owner"`
	Turn           int            `json:"turn"`
	Text           string         `json:"text"`
	PrevReply      string         `json:"prev_assistant"`
	PrevTool       string         `json:"prev_tool"`
	AfterInterrupt bool           `json:"after_interrupt"`
	Rejection      bool           `json:"rejection"`
	Class          classify.Class `json:"class"`

	fold int
	bag  classify.Bag
}

// events returns the row as a session would give it, so that training and scoring derive context as the product does.
func (r row) events() []session.Event {
	events := []session.Event{{Kind: session.Reply, Text: r.PrevReply}}
	if r.PrevTool != "" {
		events = append(events, session.Event{Kind: session.ToolCall, Tool: &session.Tool{Name: r.PrevTool}})
	}
	if r.AfterInterrupt {
		events = append(events, session.Event{Kind: session.Interrupt})
	}
	human := session.Event{Kind: session.Human, Turn: r.Turn + 1, Text: r.Text, Via: session.Typed}
	if r.Rejection {
		human.Via = session.Rejection
	}
	return append(events, human)
}

func (r row) message() (message classify.Message) {
	var tracker classify.Tracker
	for _, event := range r.events() {
		message, _ = tracker.Observe(event)
	}
	return message
}

func readCorpus(path string) ([]row, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var rows []row
	for i, line := range bytes.Split(bytes.TrimPrefix(content, []byte("\ufeff")), []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var r row
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
		if r.Owner == "" || !r.Class.IsPushBack() && r.Class != classify.None {
			return nil, fmt.Errorf("%s:%d: a row needs an owner, and a class of lesson, oneoff or none", path, i+1)
		}
		r.bag = classify.Features(r.message())
		rows = append(rows, r)
	}
	return rows, assignFolds(rows)
}

// assignFolds keeps each owner in one fold, since people repeat their own wording, and evens out the folds' sizes.
func assignFolds(rows []row) error {
	sizes := map[string]int{}
	for _, r := range rows {
		sizes[r.Owner]++
	}
	if len(sizes) < folds {
		return fmt.Errorf("cross-validation needs at least %d owners, and the corpus has %d", folds, len(sizes))
	}
	owners := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b)) })
	foldOf, filled := map[string]int{}, make([]int, folds)
	for _, owner := range owners {
		foldOf[owner] = slices.Index(filled, slices.Min(filled))
		filled[foldOf[owner]] += sizes[owner]
	}
	for i := range rows {
		rows[i].fold = foldOf[rows[i].Owner]
	}
	return nil
}

// written holds model-written messages, one a line, in examples/CLASS/TOPIC.txt. They are trained on and never scored.
//
//go:embed examples
var written embed.FS

func readExamples() ([]row, error) {
	var rows []row
	err := fs.WalkDir(written, "examples", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := written.ReadFile(path)
		for line := range strings.Lines(string(content)) {
			if text := strings.ReplaceAll(strings.TrimSpace(line), `\n`, "\n"); text != "" {
				rows = append(rows, row{Turn: 1, Text: text, Class: classify.Class(strings.Split(path, "/")[1])})
			}
		}
		return err
	})
	return rows, err
}
