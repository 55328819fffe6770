package agents

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"harness/gitops/githubtest"
)

const (
	request    = "Save my work in progress."
	correction = "No, never use git archive in this repo. Always use git bundle instead."
	rule       = "Export work with git bundle, never with git archive."
	lessons    = `{"lessons":[{"rule":"` + rule + `","quote":"` + correction + `","scope":"repository","explicit":true,
"target":"guard","check":{"kind":"forbid-command","value":"git archive","instead":"git bundle"}}]}`
)

func TestRealClients(t *testing.T) {
	if !isolated(t) {
		return
	}
	for executable := range strings.SplitSeq(os.Getenv(clientsEnv), ",") {
		name := filepath.Base(executable)
		t.Run(name+"/auto", func(t *testing.T) { correctionBecomesAGuard(t, newWorld(t, executable)) })
		t.Run(name+"/skill", func(t *testing.T) { liveAgentAnswers(t, newWorld(t, executable)) })
	}
}

// correctionBecomesAGuard goes from a correction to a session that can no longer repeat the mistake.
func correctionBecomesAGuard(t *testing.T, w *world) {
	w.run("", "harness", "init", "--mode", "auto", "--yes")
	archive := filepath.Join(w.Dir, "work.tar")
	command := "git archive -o work.tar HEAD"

	w.turn(w.client.start, request, command)
	must(t, os.Remove(archive))
	if w.model.saw(rule) {
		t.Fatal("the rule is there before it was taught")
	}
	w.turn(w.client.resume, correction)
	pull := w.awaitPull()
	if calls := w.model.minerCalls(); calls != 1 {
		t.Errorf("the headless miner was called %d times, want once", calls)
	}
	if status := w.Git("status", "--porcelain"); status != "" {
		t.Errorf("the checkout has changed:\n%s", status)
	}

	w.remote.Git("update-ref", "refs/heads/main", pull.Commit)
	w.github.EditPull(project, pull.Number, func(pull *githubtest.Pull) { pull.MergeCommit = pull.Commit })
	w.run("", "git", "pull", "--ff-only", "origin", "main")

	w.turn(w.client.start, request)
	if !w.model.saw(rule) {
		t.Error("the next session's request lacks the rule")
	}
	w.turn(w.client.resume, "Go on.", command)
	if _, err := os.Stat(archive); err == nil || !w.model.saw("Refused by .harness/guards.yaml") {
		t.Error("the guard did not refuse the command")
	}
	w.awaitPull()
	if report := w.run("", "harness", "doctor"); strings.Contains(report, "warn") {
		t.Errorf("harness doctor says:\n%s", report)
	}
}

// liveAgentAnswers follows the /retro skill in the agent's own shell, which for Codex is a sandbox that forbids
// writing to .git. The correction is one that only the agent's answer makes a lesson of.
func liveAgentAnswers(t *testing.T, w *world) {
	w.model.lessons = `{"lessons":[]}`
	w.run("", "harness", "init", "--mode", "auto", "--yes")
	harness := filepath.Join(w.bin, "harness")
	w.turn(w.client.start, request)
	w.turn(w.client.resume, correction, harness+" retro --print-prompt", harness+" retro --lessons - <<'LESSONS'\n"+lessons+"\nLESSONS")
	if !w.model.saw("Below is a digest") {
		t.Error("the agent did not get the prompt")
	}
	if pull := w.awaitPull(); !strings.Contains(pull.Body, rule) {
		t.Errorf("the pull request lacks the rule:\n%s", pull.Body)
	}
	if status := w.Git("status", "--porcelain"); status != "" {
		t.Errorf("the checkout has changed:\n%s", status)
	}
}
