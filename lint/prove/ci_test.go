package prove_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"harness/lint/prove"
	"harness/retro"
	"harness/route/routetest"
)

const (
	workflowPath = ".github/workflows/ci.yml"
	pinned       = "actions/checkout@0123456789012345678901234567890123456789 # v4.9.9"
	workflow     = `on: [push, pull_request]
jobs:
  ship:
    runs-on: ubuntu-22.04
    permissions: write-all
    steps:
    - uses: ` + pinned + `
  test:
    runs-on: ${{ matrix.os }}
    strategy: {matrix: {os: [ubuntu-latest, windows-latest]}}
    steps:
    - uses: ` + pinned + `
    - name: Test
      run: make test
`
)

func withWorkflow(more files) files {
	all := files{workflowPath: workflow, "src/a.go": "package a\n"}
	maps.Copy(all, more)
	return all
}

func merge(added string, paths ...string) []prove.Merge {
	var m prove.Merge
	for _, path := range paths {
		m.Files = append(m.Files, prove.ChangedFile{Path: path, Added: []string{added}})
	}
	return []prove.Merge{m}
}

func TestDiffChecks(t *testing.T) {
	only := retro.Recipe{Kind: retro.ForbidPattern, Value: ".only("}
	changelog := retro.Recipe{Kind: retro.RequireCompanion, Value: "CHANGELOG.md"}
	kept := slices.Repeat(merge("", "src/a.go", "CHANGELOG.md"), 4)
	runCheckCases(t, []checkCase{
		{name: "pattern", tool: "actionlint", files: withWorkflow(nil), recipe: only, shows: []string{
			"+  forbid-only:\n+    if: github.event_name == 'pull_request'\n+    runs-on: ubuntu-22.04\n+    permissions:\n+      contents: read\n",
			"+    - uses: " + pinned, "fetch-depth: 2", "no new finding", "src/a.go: fails with the rule", "below it: passes", "this pull request: passes",
		}},
		{name: "text stays text", tool: "bash", files: withWorkflow(nil), rule: "Never write `$(exit 3)`, \"${{ github.token }}\" or it's #1.",
			recipe: retro.Recipe{Kind: retro.ForbidPattern, Value: `'"$(exit 3)\n: [*`, Paths: []string{"src/**/*.{go,ts}"}},
			shows:  []string{"fails with the rule", ":(glob)src/**/*.ts"}, lacks: []string{"${{ github.token"}},
		{name: "an expression", files: withWorkflow(nil), recipe: retro.Recipe{Kind: retro.ForbidPattern, Value: "${{ secrets"}, declined: "would evaluate"},
		{name: "a pattern about workflows spares its own", tool: "bash", files: withWorkflow(files{".github/workflows/b.yml": ""}), shows: []string{":!" + workflowPath},
			recipe: retro.Recipe{Kind: retro.ForbidPattern, Value: "@master", Paths: []string{"*.yml"}}},
		{name: "a filtered workflow gets a neighbour", tool: "bash", recipe: only, shows: []string{"+++ b/.github/workflows/forbid-only.yml", "+on: pull_request"},
			files: files{workflowPath: "on: {pull_request: {paths: [a]}}\njobs: {a: {runs-on: macos-14, steps: [run: x]}}\n"}},
		{name: "no workflows", recipe: only, declined: "no GitHub Actions workflow"},
		{name: "lines that stand narrow it", tool: "bash", files: withWorkflow(files{"src/a_test.go": "x.only(1)\n"}), recipe: only,
			merges: slices.Concat(merge("x.only(1)", "src/a_test.go"), merge("y.only(2)", "src/a.go")),
			shows:  []string{":!*_test.go", "2 merges: 1 added the text and it still stands; 1 added it and it was removed"}},
		{name: "too many lines stand", files: withWorkflow(files{"a": ".only(", "b": ".only(", "c": ".only(", "d": ".only("}), recipe: only,
			merges: merge(".only(", "a", "b", "c", "d"), declined: "1 of the last 1 merge added that text"},

		{name: "companion", tool: "actionlint", files: withWorkflow(nil), recipe: changelog, merges: slices.Concat(kept, merge("", "src/a.go"), merge("", "README.md")),
			shows: []string{"fetch-depth: 0", "alone: fails with the rule", "changes too: passes", "[no changelog] in a commit message: passes", "1 would need the opt-out"}},
		{name: "changeset", tool: "bash", files: withWorkflow(nil), recipe: retro.Recipe{Kind: retro.RequireCompanion, Value: ".changeset/*.md", Paths: []string{"src"}},
			shows: []string{"[no changeset]", "PATHS: src\n", "Not replayed"}},
		{name: "parts that change alone are left out", tool: "bash", files: withWorkflow(nil), recipe: changelog,
			merges: slices.Concat(kept, slices.Repeat(merge("", "go.mod", "go.sum"), 3)), shows: []string{":!go.mod :!go.sum", "3 had no such change, and 0 would"}},
		{name: "the team does not do it", files: withWorkflow(nil), recipe: changelog,
			merges: slices.Concat(kept, slices.Repeat(merge("", "src/a.go"), 5)), declined: "5 of the last 9 merges"},
	})
}

func TestTaskSteps(t *testing.T) {
	lint, fresh := retro.Recipe{Kind: retro.RunTask, Value: "lint"}, retro.Recipe{Kind: retro.RequireFresh, Value: "gen"}
	makefile := func(rules string) files { return withWorkflow(files{"Makefile": rules, "in": "1\n", "out": "1\n"}) }
	plain := "on: pull_request\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: actions/checkout@v4\n"
	runCheckCases(t, []checkCase{
		{name: "make", tool: "make actionlint", files: makefile("lint:\n\ttest -f in\n"), recipe: lint,
			shows: []string{"make test\n+    - name: Run lint\n+      if: runner.os == 'Linux'\n+      run: make lint\n", "base: passes", "made to fail: fails"}},
		{name: "task is set up", tool: "task actionlint", files: files{workflowPath: plain, "Taskfile.yml": "version: '3'\ntasks:\n  lint: 'true'\n"}, recipe: lint,
			shows: []string{"+      - uses: go-task/setup-task@v2\n", "run: task lint", "made to fail: fails"}},
		{name: "just is set up as elsewhere", tool: "just", recipe: lint, shows: []string{"+      - uses: extractions/setup-just@v2 # kept\n"}, files: files{
			workflowPath: plain, "justfile": "lint:\n  true\n",
			".github/workflows/b.yml": "on: push\njobs:\n  a:\n    steps:\n      - uses: extractions/setup-just@v2 # kept\n",
		}},
		{name: "no unpinned action among pinned ones", files: withWorkflow(files{"justfile": "lint:\n  true\n"}), recipe: lint, declined: "no job sets up just"},
		{name: "a workflow with its own purpose", recipe: lint, declined: "no general-purpose job",
			files: files{".github/workflows/codeql.yml": plain, ".github/workflows/docs.yml": plain, "Makefile": "lint:\n"}},
		{name: "a tool is missing in CI", files: makefile("lint:\n\tstaticcheck ./...\n"), recipe: lint, declined: "no job sets up staticcheck"},
		{name: "CI runs it already", files: makefile("test: lint\nlint:\n"), recipe: lint, declined: "checks that already"},
		{name: "the base fails", tool: "make", files: makefile("lint:\n\tfalse\n"), recipe: lint, declined: "does not pass on the base"},
		{name: "errors are ignored", tool: "make", files: makefile("lint:\n\t-test -f in\n"), recipe: lint, declined: "passes even when"},
		{name: "it publishes", files: makefile("lint:\n\tdocker push x\n"), recipe: lint, declined: "publish or deploy"},

		{name: "fresh", tool: "make actionlint", files: makefile("gen:\n\tcp in out\n"), recipe: fresh,
			shows: []string{pinned + "\n+    - name: Check that generated", "base: passes", "out is stale: fails"}},
		{name: "the base is stale", tool: "make", files: makefile("gen:\n\techo 2 > out\n"), recipe: fresh, declined: "M out"},
		{name: "make skips the file", tool: "make", files: makefile("gen: out\nout: in\n\tcp in out\n"), recipe: fresh, declined: "writes no tracked file"},
	})
}

func TestOnlyTaskStepsNeedConsent(t *testing.T) {
	needLinter(t, "make")
	for kind, want := range map[retro.RecipeKind]error{
		retro.RunTask: prove.ErrNoConsent, retro.RequireFresh: prove.ErrNoConsent, retro.AfterEdit: prove.ErrNoConsent, retro.ForbidPattern: nil,
	} {
		c := checkCase{files: withWorkflow(files{"Makefile": "lint:\n"}), recipe: retro.Recipe{Kind: kind, Value: "lint"}}
		if _, _, _, err := c.prove(t, func(p *prove.Prover) { p.Consent = nil }); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", kind, err, want)
		}
	}
}

func TestATaskFromTheSamePlanRunsOnlyWhenConfirmed(t *testing.T) {
	needLinter(t, "make")
	mark := filepath.Join(t.TempDir(), "ran")
	base := routetest.Repo(withWorkflow(files{"Makefile": "lint: mark\n\ttrue\nmark:\n\ttrue\n"}))
	c := checkCase{files: withWorkflow(files{"Makefile": "lint: mark\n\ttrue\nmark:\n\ttouch " + mark + "\n"}), recipe: retro.Recipe{Kind: retro.RunTask, Value: "lint"}}
	for _, confirmed := range []bool{false, true} {
		_, _, _, err := c.prove(t, func(p *prove.Prover) {
			p.Export = linterProver(base).Export
			p.Confirm = func(command string) bool { return confirmed && strings.Contains(command, mark) }
		})
		if _, absent := os.Stat(mark); (err == nil) != confirmed || (absent == nil) != confirmed {
			t.Errorf("confirmed %t: %v, %v", confirmed, err, absent)
		}
	}
}

func TestAFailedReplayShowsNoLocalPath(t *testing.T) {
	c := checkCase{files: withWorkflow(nil), recipe: retro.Recipe{Kind: retro.ForbidPattern, Value: "x"}}
	_, _, _, err := c.prove(t, func(p *prove.Prover) {
		p.Merges = func(context.Context) ([]prove.Merge, error) { return nil, errors.New("'/srv/git/shop' is gone\nfatal") }
	})
	if want := "the last merges cannot be replayed: 'shop' is gone fatal"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
