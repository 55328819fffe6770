package prove_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"harness/lint/prove"
	"harness/retro"
	"harness/route"
)

func named(name, command string) retro.Recipe {
	return retro.Recipe{Kind: retro.AddTask, Name: name, Value: command, Succeeded: true}
}

func TestTasks(t *testing.T) {
	const race = "go test -race ./..."
	makefile := files{"Makefile": "test:\n\tgo test ./...\n"}
	runCheckCases(t, []checkCase{
		{name: "new, with a pointer", files: makefile, rule: "Run `" + race + "` before pushing.", recipe: named("", race),
			shows: []string{"+.PHONY: test-race\n+test-race:\n+\t" + race, "+- Run `make test-race` before pushing.", "succeeded in the session"}},
		{name: "its description", files: files{"Taskfile.yml": "version: '3'\n"}, rule: "Always test with `" + race + "`.", recipe: named("", race),
			shows: []string{"desc: Test with " + race + "\n"}},
		{name: "a written rule is reworded in place", rule: "Run `" + race + "` before pushing.", recipe: named("", race),
			files: files{"Makefile": "a:\n", "CLAUDE.md": "- Run `" + race + "` before pushing.\n"},
			shows: []string{"-- Run `" + race + "` before pushing.\n+- Run `make test-race` before pushing."}},
		{name: "the runner that the instructions use", recipe: named("", race), shows: []string{`+    "test:race": "go test`},
			files: files{"Makefile": "a:\n", "package.json": "{\n  \"scripts\": {\n    \"dev\": \"x\"\n  }\n}\n", "CLAUDE.md": "- Start with `npm run dev`.\n"}},
		{name: "an existing task is pointed to", files: files{"Makefile": "GO := go\nrace:\n\t@echo racing\n\t$(GO) test  -race ./...\n"},
			recipe: named("test-race", race), shows: []string{"(`make race`)"}, lacks: []string{"Makefile"}},
		{name: "a command gains an option", files: makefile, recipe: named("test", race), shows: []string{"-\tgo test ./...\n+\t" + race}},
		{name: "a task gains a command", files: makefile, rule: "Have `make test` vet the code too.", recipe: named("test", "go vet ./..."),
			shows: []string{" \tgo test ./...\n+\tgo vet ./..."}},
		{name: "a taken name is not overwritten", files: makefile, recipe: named("test", "pytest tests/e2e"), shows: []string{"+test-e2e:"}},
		{name: "an option gives the name", files: makefile, recipe: named("", "go test -count=1 -shuffle=on ./..."), shows: []string{"+test-shuffle:"}},
		{name: "no runner", files: files{"mise.toml": "[tools]\ngo = '1'\n"}, recipe: named("", race), declined: "no task runner"},
		{name: "broken file", files: files{"Taskfile.yml": "tasks: ["}, recipe: named("", race), declined: "does not parse"},
		{name: "bash in sh", files: makefile, recipe: named("", "source .env && go test"), declined: "needs bash"},
		{name: "two lines", files: makefile, recipe: named("", "a\nb:"), declined: "not one line"},
		{name: "one machine", files: makefile, recipe: named("", "GOBIN=/home/me/bin go install"), declined: "one person's machine"},
		{name: "no record", files: makefile, recipe: retro.Recipe{Kind: retro.AddTask, Value: race}, declined: "no record"},
	})
}

// Even a runner's dry run executes code, so consent to proofs is not enough.
func TestTaskRunsOnlyWhenConfirmed(t *testing.T) {
	needLinter(t, "make")
	mark := filepath.Join(t.TempDir(), "ran")
	c := checkCase{files: files{"Makefile": "X := $(shell touch " + mark + ")\n"}, recipe: retro.Recipe{Kind: retro.AddTask, Value: "ls Makefile", Typed: true}}
	for _, confirmed := range []bool{false, true} {
		_, _, shown, err := c.prove(t, func(p *prove.Prover) {
			p.Confirm = func(command string) bool { return confirmed && strings.Contains(command, "ls Makefile") }
		})
		if _, absent := os.Stat(mark); err != nil || (absent == nil) != confirmed || strings.Contains(shown, "after the edit: passes") != confirmed {
			t.Errorf("confirmed %t: %v, %v\n%s", confirmed, err, absent, shown)
		}
	}
}

func TestRunnersRunTheCommandAsWritten(t *testing.T) {
	const command = `A=1; printf '%s|' "$A" '{{.Name}}' '{% x %}' '$(B)' 'a: #b' "c\\d" "$(echo é)"`
	for tool, files := range map[string]files{
		"make": {"GNUmakefile": "all: ## All\r\n\t@true"},
		"just": {".justfile": "# All\nall:\n\ttrue"},
		"task": {"taskfile.dist.yaml": "version: '3'\ntasks:\n    all: 'true'"},
		"mise": {"mise.toml": "[tasks.all]\nrun = 'true'"},
		"npm":  {"package.json": `{"name":"a"}`},
	} {
		t.Run(tool, func(t *testing.T) {
			if _, err := exec.LookPath(tool); err != nil && tool == "mise" {
				t.Skip("mise is not installed")
			}
			needLinter(t, tool)
			c := checkCase{files: files, rule: "Print {{ .It }} for $5: it's #1.", recipe: named("show", command)}
			repo, change, _, err := c.prove(t, func(*prove.Prover) {})
			if err != nil {
				t.Fatal(err)
			}
			edited, dir := repo.With(change.Edits...), t.TempDir()
			if err := os.CopyFS(dir, edited); err != nil {
				t.Fatal(err)
			}
			task, _ := route.Tasks(edited).Named("show")
			run := exec.CommandContext(t.Context(), task.Argv[0], task.Argv[1:]...)
			run.Dir, run.Env = dir, append(os.Environ(), "HOME="+t.TempDir(), "npm_config_update_notifier=false", "MISE_OFFLINE=1", "MISE_TRUSTED_CONFIG_PATHS="+dir)
			if out, err := run.Output(); err != nil || !strings.Contains(string(out), `1|{{.Name}}|{% x %}|$(B)|a: #b|c\d|é|`) {
				t.Errorf("%v: %s\n%s", err, out, change.Edits[0].After)
			}
		})
	}
}
