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
		t.Run(name+"/gate", func(t *testing.T) { gateAsksOnce(t, newWorld(t, executable)) })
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
		t.Errorf("the headless miner read the correction %d times, want once", calls)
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
	if handedOver := w.model.saw("handed to the next hook call"); handedOver != (w.name == "codex") {
		t.Errorf("handed over: %t", handedOver)
	}
	if pull := w.awaitPull(); !strings.Contains(pull.Body, rule) {
		t.Errorf("the pull request lacks the rule:\n%s", pull.Body)
	}
	if status := w.Git("status", "--porcelain"); status != "" {
		t.Errorf("the checkout has changed:\n%s", status)
	}
}

// gateAsksOnce uses shared hooks, which must then be harmless to someone who has no harness.
func gateAsksOnce(t *testing.T, w *world) {
	w.run("", "harness", "init", "--mode", "gate", "--shared", "--yes")
	w.turn(w.client.start, request)
	if !w.model.saw("retro/SKILL.md") && !w.model.saw("Turn the user") {
		t.Error("the agent does not list the skill")
	}
	w.turn(w.client.resume, correction)
	// OpenCode's headless mode exits when the turn ends, before a plugin can add another.
	if w.name != "opencode" && !w.model.saw("use the retro skill") {
		t.Error("the agent was not asked for a retro")
	}
	if w.model.minerCalls() > 0 || len(w.github.Requests()) > 0 {
		t.Error("a model or GitHub was called without consent")
	}

	must(t, os.Remove(filepath.Join(w.bin, "harness")))
	out := strings.ToLower(w.turn(w.client.start, request, "touch ran"))
	if _, err := os.Stat(filepath.Join(w.Dir, "ran")); err != nil || strings.Contains(out, "failed") || strings.Contains(out, "not found") {
		t.Errorf("without harness: %v\n%s", err, out)
	}
}
