package main

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"harness/gitops/gittest"
	"harness/retro/mine"
	"harness/retro/provenance"
	"harness/retro/redact/redacttest"
)

// plantedSession has each plant in a message, a command and its output, and returns an answer that repeats it in
// every field.
func plantedSession(t *testing.T, plants []redacttest.Plant) (transcript string, answer []byte) {
	var rows strings.Builder
	add := func(role string, block sessionBlock) {
		row := sessionRow{Type: role, UUID: fmt.Sprint(rows.Len()), SessionID: "s1"}
		row.Message.Role, row.Message.Content = role, []sessionBlock{block}
		if err := json.MarshalWrite(&rows, row); err != nil {
			t.Fatal(err)
		}
		rows.WriteString("\n")
	}
	rules := []string{"Never log customer addresses.", "Never commit generated protobuf files."}
	var lessons []mine.Proposal
	for i, plant := range plants {
		rule, call := rules[i%len(rules)], fmt.Sprint("call", i)
		add("assistant", sessionBlock{Type: "tool_use", ID: call, Name: "Bash", Input: map[string]string{"command": plant.Text}})
		add("user", sessionBlock{Type: "tool_result", CallID: call, Content: plant.Text, IsError: true})
		add("assistant", sessionBlock{Type: "text", Text: plant.Text})
		add("user", sessionBlock{Type: "text", Text: rule + " " + plant.Text})
		lessons = append(lessons,
			mine.Proposal{Rule: rule, Quote: rule + " " + plant.Text, Title: plant.Text, Section: plant.Text, Skill: plant.Text},
			mine.Proposal{Rule: "Handlers take " + plant.Text, Quote: plant.Text, Scope: "task", Steps: []string{plant.Text}},
			mine.Proposal{Rule: rule, Quote: rule, Target: plant.Text, Check: mine.Check{Kind: "task", Value: plant.Text}})
	}
	answer, err := json.Marshal(mine.Answer{Lessons: lessons})
	if err != nil {
		t.Fatal(err)
	}
	return rows.String(), answer
}

func TestNoPlantedSecretGetsOut(t *testing.T) {
	gittest.Isolate(t)
	plants := redacttest.Plants()
	transcript, answer := plantedSession(t, plants)
	for _, miner := range []string{"--miner=embedded", "--miner=api", "--lessons=-"} {
		t.Run(miner, func(t *testing.T) {
			t.Parallel()
			prompts := make(chan []byte, 10)
			model := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
				prompt, _ := io.ReadAll(request.Body)
				prompts <- prompt
				fmt.Fprintf(reply, `{"choices":[{"message":{"content":%q}}]}`, answer)
			}))
			defer model.Close()
			w := newRetroWorld(t)
			w.files.Commit("Publish quotes", map[string]string{".harness/config.yaml": "provenance: {quotes: true}\n"})
			w.files.Git("push", "--quiet", w.bare.Dir, "HEAD:main")
			w.files.Write(map[string]string{"s1.jsonl": transcript, "harness/config.yaml": "api: {format: openai, model: m, url: " + model.URL + "}\n"})

			command := w.command(w.clone, "dev", "retro", "--yes", "--json", "--transcript", filepath.Join(w.files.Dir, "s1.jsonl"), miner)
			command.Env, command.Stdin = append(command.Env, "XDG_CONFIG_HOME="+w.files.Dir), strings.NewReader(string(answer))
			output, err := command.CombinedOutput()
			pulls := w.fake.Pulls(scriptRepo)
			if err != nil || len(pulls) != 1 || (len(prompts) > 0) != (miner == "--miner=api") {
				t.Fatalf("%d pull requests, %d prompts, %v:\n%.2000s", len(pulls), len(prompts), err, output)
			}
			marker, _ := provenance.ParseMarker(pulls[0].Body)
			places := filesUnder(t, filepath.Join(w.clone.Dir, ".git", "harness"))
			places["output"], places["history"] = string(output), w.bare.Git("log", "--all", "--patch", "--decorate")
			places["pull request"] = fmt.Sprint(pulls[0].Title, pulls[0].Body, marker)
			for len(prompts) > 0 {
				places["prompts"] += string(<-prompts)
			}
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
