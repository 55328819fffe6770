package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"harness/gitops/gittest"
	"harness/retro/mine"
	"harness/retro/provenance"
	"harness/retro/redact/redacttest"
)

// plantedSession has each plant in a message, a command and its output, and returns an answer that repeats it in
// every field.
func plantedSession(plants []redacttest.Plant) (string, mine.Answer) {
	var session transcript
	rules := []string{"Never log customer addresses.", "Never commit generated protobuf files."}
	var lessons []mine.Proposal
	for i, plant := range plants {
		rule := rules[i%len(rules)]
		session.ran(plant.Text, plant.Text, true).replied(plant.Text).typed(rule + " " + plant.Text)
		lessons = append(lessons,
			mine.Proposal{Rule: rule, Quote: rule + " " + plant.Text, Title: plant.Text, Section: plant.Text, Skill: plant.Text},
			mine.Proposal{Rule: "Handlers take " + plant.Text, Quote: plant.Text, Scope: "task", Steps: []string{plant.Text}},
			mine.Proposal{Rule: rule, Quote: rule, Target: plant.Text, Check: mine.Check{Kind: "task", Value: plant.Text}})
	}
	return session.String(), mine.Answer{Lessons: lessons}
}

func TestNoPlantedSecretGetsOut(t *testing.T) {
	gittest.Isolate(t)
	plants := redacttest.Plants()
	transcript, answer := plantedSession(plants)
	for _, miner := range []string{"--miner=embedded", "--miner=api", "--lessons=-"} {
		t.Run(miner, func(t *testing.T) {
			t.Parallel()
			w := newRetroWorld(t)
			w.files.Commit("Publish quotes", map[string]string{".harness/config.yaml": "provenance: {quotes: true}\n"})
			w.files.Git("push", "--quiet", w.bare.Dir, "HEAD:main")
			w.files.Write(map[string]string{"s1.jsonl": transcript})

			output, prompts := w.retroWithModel(answer, "--transcript", filepath.Join(w.files.Dir, "s1.jsonl"), miner)
			pulls := w.fake.Pulls(scriptRepo)
			if len(pulls) != 1 || (prompts != "") != (miner == "--miner=api") {
				t.Fatalf("%d pull requests, %d bytes of prompts:\n%.2000s", len(pulls), len(prompts), output)
			}
			marker, _ := provenance.ParseMarker(pulls[0].Body)
			places := filesUnder(t, filepath.Join(w.clone.Dir, ".git", "harness"))
			places["output"], places["history"] = output, w.bare.Git("log", "--all", "--patch", "--decorate")
			places["pull request"] = fmt.Sprint(pulls[0].Title, pulls[0].Body, marker)
			places["prompts"] = prompts
			for place, text := range places {
				for _, plant := range plants {
					if at := strings.Index(text, plant.Private); at >= 0 {
						t.Errorf("%s is in %s: %s", plant.Kind, place, text[max(at-100, 0):at+len(plant.Private)])
					}
				}
			}
		})
	}
}

func filesUnder(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		files[path] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
