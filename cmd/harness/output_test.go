package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"harness/gitops/githubtest"
	"harness/gitops/gittest"
	"harness/retro"
	"harness/retro/redact/redacttest"
)

// TestNoCommandPassesOnWhatWasPlanted does for the other commands what TestNoPlantedSecretGetsOut does for a retro,
// and adds text that would drive a terminal or a browser.
func TestNoCommandPassesOnWhatWasPlanted(t *testing.T) {
	gittest.Isolate(t)
	const active = "\x1b]0;title\a \u009b2J \u202e <script>x()</script>"
	secrets := redacttest.Plants()
	transcript, _ := plantedSession(append([]redacttest.Plant{{Text: active + " " + secrets[0].Text}}, secrets...))
	w := newRetroWorld(t)
	w.onMain(map[string]string{"AGENTS.md": "- Run `scripts/gone\x1b[2J.sh` " + active + "\n", ".claude/skills/x\x1b[2J/SKILL.md": active})
	w.clone.Git("checkout", "--", ".")
	w.clone.Git("pull", "--quiet", w.bare.Dir, "main")
	w.propose(worldRules[0])
	w.fake.EditPull(scriptRepo, 1, func(pull *githubtest.Pull) { pull.Title = active })
	w.fake.AddComment(scriptRepo, 1, githubtest.Comment{Author: "mate", Body: "/harness " + active})
	w.fake.AddPull(scriptRepo, githubtest.Pull{Author: "dev", Title: active})
	history, out := gittest.At(t, t.TempDir()), t.TempDir()
	for _, id := range []string{"s1", "s2", "s3"} { // three, so that the audit finds what recurs
		content := strings.NewReplacer(`"s1"`, `"`+id+`"`, `"uuid":"`, `"uuid":"`+id, `"cwd":""`, `"cwd":"`+filepath.ToSlash(w.clone.Dir)+`"`).Replace(transcript)
		history.Write(map[string]string{"projects/shop/" + id + ".jsonl": content})
	}
	note := active
	for _, secret := range secrets {
		w.fake.AddComment(scriptRepo, 2, githubtest.Comment{Author: "mate", Body: "From now on, never log customer addresses. " + secret.Text + active})
		if len(note+secret.Text) < 900 {
			note += "\n" + secret.Text
		}
	}

	places := map[string]string{}
	for _, args := range [][]string{
		{"predict", note, "--session=s1"},
		{"skill-fired", "release", "--outcome=hurt", "--session=s1", "--note", note}, {"retro-done", "add", "s3", "--note", note},
		{"corrections", "add", "Never log customer addresses. " + note},
		{"stats"}, {"retro-done", "list"}, {"corrections", "list", "--all"}, {"sessions"}, {"sessions", "--session=s1"},
		{"report"}, {"report", "--session=s1"}, {"report", "--session=s1", "--handoff-dir", out},
		{"audit"}, {"audit", "--out", out}, {"audit", "--propose", "--dry-run"}, {"lint"}, {"doctor"},
		{"retro", "--pr=2", "--print-prompt"}, {"retro", "--pr=2", "--miner=embedded", "--yes"},
		{"retro", "--backlog", "--miner=embedded", "--dry-run"}, {"sync"}, {"status"}, {"why", retro.NewID(worldRules[0])}, {"why", "AGENTS.md:1"},
	} {
		for _, args := range [][]string{args, append(args, "--json")} {
			command := w.command(w.clone, "dev", args...)
			command.Env = append(command.Env, "CLAUDE_CONFIG_DIR="+history.Dir)
			output, err := command.CombinedOutput()
			name := retro.Clip(strings.Join(args, " "), 40)
			places[name] += string(output)
			// These find fault with the repository, or list the sessions to choose from.
			if err != nil && !slices.Contains([]string{"lint", "doctor", "report"}, strings.TrimSuffix(name, " --json")) {
				t.Errorf("%q: %v: %q", name, err, output)
			}
			if at := strings.IndexAny(string(output), "\x1b\a\u009b\u202e"); at >= 0 {
				t.Errorf("%q prints a control character: %q", name, output[max(at-80, 0):at+3])
			}
		}
	}
	for _, dir := range []string{out, filepath.Join(w.clone.Dir, ".git", "harness")} {
		for name, content := range filesUnder(t, dir) {
			places[name] = content
			if dir == out && strings.Contains(strings.ReplaceAll(content, `\<`, ""), "<script>x") {
				t.Errorf("%s holds a planted script", name)
			}
		}
	}
	for _, pull := range w.fake.Pulls(scriptRepo)[2:] {
		places["pull requests"] += pull.Title + pull.Body
	}
	for place, text := range places {
		for _, plant := range secrets {
			if at := strings.Index(text, plant.Private); at >= 0 {
				t.Errorf("%s is in %q: %q", plant.Kind, place, text[max(at-60, 0):at+len(plant.Private)])
				break
			}
		}
	}
}
