package prove_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"harness/lint"
	"harness/lint/prove"
	"harness/retro"
	"harness/retro/provenance"
	"harness/route"
	"harness/route/routetest"
)

type files = routetest.Files

// linterCase is a lesson for a repository, and how its proof ends.
type linterCase struct {
	name   string
	files  files
	recipe retro.Recipe
	// diff and proof hold text that a proved change must show; declined is the reason for any other.
	diff, proof, declined string
}

func ban(value string, paths ...string) retro.Recipe {
	return retro.Recipe{Kind: retro.ForbidImport, Value: value, Paths: paths}
}

func banCall(value string, paths ...string) retro.Recipe {
	return retro.Recipe{Kind: retro.ForbidCall, Value: value, Paths: paths}
}

func enable(value string, paths ...string) retro.Recipe {
	return retro.Recipe{Kind: retro.EnableRule, Value: value, Paths: paths}
}

func needLinter(t *testing.T, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		skipOrFail(t, name+" is not installed")
	}
}

func skipOrFail(t *testing.T, reason string) {
	t.Helper()
	if os.Getenv("HARNESS_TEST_TOOLS") == "1" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

func linterProver(repo route.Repo) prove.Prover {
	return prove.Prover{
		Export:  func(_ context.Context, dir string) error { return os.CopyFS(dir, repo) },
		Consent: func() bool { return true },
	}
}

func proveRecipe(t *testing.T, prover prove.Prover, repo route.Repo, recipe retro.Recipe) (route.Change, provenance.Proof, error) {
	t.Helper()
	lesson := retro.Lesson{
		ID: "0123abcd", Rule: `Use the "house" helper: it's 100% safe.`, Scope: retro.ScopeRepository, Action: retro.Add,
		Recipe: &recipe, Evidence: []retro.Evidence{{Session: "one", Verified: true}},
	}
	routing := route.Force(repo, lesson, retro.Linter)
	if len(routing.Options) == 0 || routing.Options[0].Target != retro.Linter {
		return route.Change{}, provenance.Proof{}, errors.New(strings.Join(routing.Declined, "; "))
	}
	return prover.Prove(t.Context(), repo, routing.Options[0])
}

func runLinterCases(t *testing.T, common files, cases []linterCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			all := maps.Clone(common)
			maps.Copy(all, c.files)
			repo := routetest.Repo(all)
			change, proof, err := proveRecipe(t, linterProver(repo), repo, c.recipe)
			if err != nil || c.declined != "" {
				if err == nil || c.declined == "" || !strings.Contains(err.Error(), c.declined) {
					t.Fatalf("got the error %v, want %q", err, c.declined)
				}
				return
			}
			diff, shown := route.Diff(change.Edits), strings.Join(proof.Notes, "\n")+"\n"
			for _, step := range proof.Steps {
				shown += step.Trial + ": " + step.Result + " <" + step.Command + ">\n"
			}
			t.Log(diff, shown)
			for _, want := range []string{"base commit, after the edit: passes", "before the edit: passes", "bad example, after the edit: fails", c.proof} {
				if !strings.Contains(shown, want) {
					t.Errorf("the proof lacks %q", want)
				}
			}
			if !strings.Contains(diff, c.diff) || strings.Contains(shown, "harness-proof-") {
				t.Errorf("the diff lacks %q, or the proof shows a local path", c.diff)
			}
			if problems := lint.Gate(repo, change); len(problems) > 0 {
				t.Errorf("the change is blocked: %v", problems)
			}
		})
	}
}

func goModule(config string) files {
	return files{"go.mod": "module example.com/shop\n\ngo 1.22\n", "shop.go": "package shop\n", "cart/cart.go": "package cart\n", ".golangci.yml": config}
}

const usesUTF8 = "package cart\n\nimport \"unicode/utf8\"\n\nvar _ = utf8.RuneLen(1)\n"

func golangciCases(head string) []linterCase {
	return []linterCase{
		{name: "import that is not downloaded", recipe: ban("example.com/errors/v2"), proof: `helper: it's 100% safe`},
		{name: "import with a baseline", files: files{"cart/old.go": usesUTF8}, recipe: ban("unicode/utf8"), diff: `^cart/old\.go$`, proof: "Baselined 1 file"},
		{name: "call", recipe: banCall("utf8.RuneLen"), proof: `forbidden because`},
		{name: "call in one folder", files: files{"cart/old.go": usesUTF8, "web/web.go": "package web\n"}, recipe: banCall("utf8.RuneLen", "web"), diff: "path-except: ^web/"},
		{name: "second module", files: files{"cart/go.mod": "module example.com/cart\ngo 1.22\n", "cart/old.go": usesUTF8}, recipe: banCall("utf8.RuneLen"), proof: "Baselined 1 file"},
		{name: "rule despite fix and new-only filters", files: files{".golangci.yml": head + "issues:\n  fix: true\n  new-from-rev: HEAD~1\n"}, recipe: enable("misspell"), proof: "--fix=false"},
		{name: "rule shown by the repository's own code", files: files{"cart/old.go": "package cart\n\n// the the cart\nconst _ = 1\n"}, recipe: enable("dupword"), proof: "Baselined 1 file"},
		{name: "rule without an example", recipe: enable("dupword"), declined: "no bad example"},
		{name: "unknown rule", recipe: enable("nosuchlinter"), declined: "nosuchlinter"},
	}
}

func TestGolangciLintProofs(t *testing.T) {
	needLinter(t, "golangci-lint")
	const head = "version: \"2\"\nlinters:\n  default: none\n  enable: [ineffassign]\n"
	report := filepath.Join(t.TempDir(), "report.html")
	runLinterCases(t, goModule(head), append(golangciCases(head),
		linterCase{name: "missing dependency", files: files{"cart/old.go": "package cart\n\nimport \"example.com/gone\"\n\nvar _ = gone.X\n"}, recipe: banCall("panic"), declined: "does not build"},
		linterCase{name: "TOML", files: files{".golangci.toml": "version = '2'\n"}, recipe: banCall("panic"), diff: "[linters.settings.forbidigo]"},
		linterCase{name: "report file", files: files{".golangci.yml": head + "output:\n  formats:\n    text: {}\n    html:\n      path: " + report + "\n"}, recipe: ban("unsafe")},
		linterCase{name: "excluded everywhere", files: files{".golangci.yml": head + "  exclusions:\n    paths: ['.*']\n"}, recipe: ban("unsafe"), declined: "does not fail on the bad example"},
	))
	if _, err := os.Stat(report); err == nil {
		t.Error("the proof wrote a report outside its scratch folder")
	}
}

// Version 1 needs a Go of its own time, so both come from one folder.
func TestGolangciLintV1Proofs(t *testing.T) {
	bin := os.Getenv("HARNESS_TEST_GOLANGCI_V1")
	if bin == "" {
		skipOrFail(t, "HARNESS_TEST_GOLANGCI_V1 does not name the folder of golangci-lint v1")
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("GOROOT", "")
	t.Setenv("CGO_ENABLED", "0")
	const head = "linters:\n  disable-all: true\n  enable: [ineffassign]\n"
	runLinterCases(t, goModule(head), append(golangciCases(head),
		linterCase{name: "file of version 2", files: files{".golangci.yml": "version: \"2\"\n"}, recipe: ban("unsafe"), declined: "another major version"},
	))
}

func TestRuffProofs(t *testing.T) {
	needLinter(t, "ruff")
	const oneBan = "[lint]\nselect = [\"TID\"]\n\n[lint.flake8-tidy-imports.banned-api]\n\"cgi\".msg = \"Gone.\"\n"
	runLinterCases(t, files{"pyproject.toml": "[tool.ruff]\nfix = true\nfix-only = true\n", "app/main.py": "", "web/main.py": ""}, []linterCase{
		{name: "import", recipe: ban("requests"), diff: `extend-select = ["TID251"]`, proof: "100% safe"},
		{name: "call with a baseline", files: files{"old.py": "import os\n\nos.system('ls')\n", "app/[id].py": "from os import system\n"}, recipe: banCall("os.system"), proof: "Baselined 2 files"},
		{name: "built-in in two folders", files: files{"cli.py": "print(1)\n"}, recipe: banCall("print", "app", "web"), diff: `"!{app/**,web/**}" = ["T201"]`},
		{name: "rule from its own documentation", recipe: enable("PTH109"), proof: "`os.getcwd()` should be"},
		{name: "ignored rule", files: files{"ruff.toml": "[lint]\nselect = [\"B\"]\nignore = [\"B006\"]\n"}, recipe: enable("B006"), diff: "+ignore = []"},
		{name: "no table yet", files: files{"pyproject.toml": "[dependency-groups]\ndev = [\"ruff\"]\n"}, recipe: ban("requests"), proof: "is `import requests`."},
		{name: "allowed folder", files: files{"web/get.py": "import requests\n"}, diff: `"web/**" = ["TID251"]`,
			recipe: retro.Recipe{Kind: retro.ForbidImport, Value: "requests", Except: []string{"web"}}},
		{name: "preview mode", files: files{"ruff.toml": "preview = true\n"}, recipe: ban("requests")},
		{name: "old keys", files: files{".ruff.toml": "select = [\"E\"]\n"}, recipe: ban("requests"), diff: `+select = ["E", "TID251"]`},
		{name: "nested file", files: files{"web/ruff.toml": "extend = \"../pyproject.toml\"\n"}, recipe: ban("requests", "web"), diff: "+++ b/web/ruff.toml"},
		{name: "beside an old violation", files: files{"ruff.toml": oneBan, "old.py": "import cgi\n"}, recipe: ban("requests"), proof: "unrelated rules report 1 finding"},
		{name: "baseline that would lift a ban", files: files{"ruff.toml": oneBan, "old.py": "import requests\n"}, recipe: ban("requests"), declined: "without lifting the others"},
		{name: "rule that is on by default", recipe: enable("F401"), declined: "catches the bad example already"},
	})
}

func TestESLintProofs(t *testing.T) {
	needLinter(t, "eslint")
	const shared = "import shared from './shared.js';\n\nexport default [...shared];\n"
	common := files{"package.json": `{"type": "module"}`, "src/a.js": "export const a = 1;\n", "src/b.js": "", "eslint.config.js": "export default [\n  { rules: { 'no-console': 'warn' } },\n];\n"}
	runLinterCases(t, common, []linterCase{
		{name: "import with a baseline", files: files{"src/[id].js": "import 'lodash';\n"}, recipe: ban("lodash"), diff: "ignores", proof: "100% safe"},
		{name: "subpaths", files: files{"old.js": "import 'lodash/fp/get';\n", "own.js": "import './lodash/a.js';\n"}, recipe: ban("lodash"), proof: "Baselined 1 file"},
		{name: "call", recipe: banCall("JSON.parse"), diff: "no-restricted-properties"},
		{name: "global in one folder", files: files{"api/get.js": "fetch('/');\n"}, recipe: banCall("fetch", "src"), diff: "files: ['src/**']"},
		{name: "long name", recipe: banCall("window.location.reload"), diff: "no-restricted-syntax"},
		{name: "warning becomes an error", recipe: enable("no-console"), diff: "+  { rules: { 'no-console': 'error' } },"},
		{name: "baseline beside other options", recipe: ban("lodash"), diff: "ImportDeclaration", files: files{
			"eslint.config.js": "export default [{ rules: { 'no-restricted-imports': ['error', 'moment'] } }];\n", "src/old.js": "import 'lodash';\n"}},
		{name: "options of a shared configuration", recipe: ban("lodash"), declined: "shared configuration", files: files{
			"eslint.config.js": shared, "shared.js": "export default [{ rules: { 'no-restricted-imports': ['error', 'moment'] } }];\n"}},
		{name: "layout rule on the configuration itself", recipe: banCall("JSON.parse"), diff: `"JSON"`, files: files{
			"eslint.config.js": "// Don't, won't, can't, isn't.\nexport default [{ rules: { quotes: 2 } }];\n"}},
		{name: "other rule on the configuration itself", recipe: ban("lodash"), declined: "max-lines would fail on eslint.config.js", files: files{
			"eslint.config.js": "export default [\n  { rules: { 'max-lines': [2, 5] } },\n];\n"}},
		{name: "missing plugin", files: files{"eslint.config.js": "import p from 'eslint-plugin-gone';\nexport default [p];\n"}, recipe: ban("lodash"), declined: "eslint-plugin-gone"},
	})
	runLinterCases(t, files{".eslintrc.json": "{\n  \"root\": true\n}\n", "lib/a.js": "module.exports = 1;\n", "lib/b.js": ""}, []linterCase{
		{name: "eslintrc and require", files: files{"old.js": "require('request');\n"}, recipe: ban("request"), diff: "excludedFiles"},
		{name: "eslintrc and a rule", recipe: enable("eqeqeq"), diff: `"eqeqeq": "error"`},
	})
}

func TestPrettierLaysOutTheEditOnlyInAFileThatFollowsIt(t *testing.T) {
	needLinter(t, "eslint")
	needLinter(t, "prettier")
	runLinterCases(t, files{"package.json": `{"type": "module", "devDependencies": {"prettier": "3"}}`, "a.js": ""}, []linterCase{
		{name: "follows", files: files{"eslint.config.js": "export default [{}];\n"}, recipe: ban("lodash"), diff: "+export default [\n+  {},\n"},
		{name: "does not", files: files{"eslint.config.js": "export default [{}]\n"}, recipe: ban("lodash"), diff: "+export default [{}, { rules"},
	})
}

func TestASecondCheckIsProvedOnTopOfTheFirst(t *testing.T) {
	needLinter(t, "biome")
	base := routetest.Repo(files{"biome.json": "{}\n", "a.ts": ""})
	repo := base
	for _, call := range []string{"JSON.parse", "Math.random"} {
		change, _, err := proveRecipe(t, linterProver(base), repo, banCall(call))
		if err != nil {
			t.Fatalf("%s: %v", call, err)
		}
		repo = repo.With(change.Edits...)
	}
}

func TestBiomeProofs(t *testing.T) {
	needLinter(t, "biome")
	runLinterCases(t, files{"biome.jsonc": "{\n\t// Ours.\n\t\"linter\": { \"enabled\": true }\n}\n", "src/a.ts": "export const a = 1;\n", "src/b.ts": ""}, []linterCase{
		{name: "import, in Biome's layout", recipe: ban("lodash"), diff: "\t\t\t\t\t\"level\": \"error\",\n", proof: "100% safe"},
		{name: "import with a baseline", files: files{"src/[id].ts": "import \"lodash\";\n"}, recipe: ban("lodash"), proof: "Baselined 1 file"},
		{name: "subpaths", recipe: ban("lodash"), proof: "Baselined 1 file", files: files{
			"package.json": `{"devDependencies": {"@biomejs/biome": "^2.2.0"}}`, "old.ts": "import \"lodash/fp/get\";\n", "own.ts": "import \"./lodash/a\";\n"}},
		{name: "global", recipe: banCall("fetch"), diff: "deniedGlobals"},
		{name: "call", recipe: banCall("JSON.parse"), diff: "+++ b/.biome/no-JSON-parse.grit", proof: "100% safe"},
		{name: "method with a baseline", files: files{"old.ts": "[1].reverse();\n"}, recipe: banCall(".reverse"), diff: "!old.ts"},
		{name: "rule", recipe: enable("noDefaultExport"), diff: `"noDefaultExport": "error"`},
		{name: "rule in one folder", files: files{"vite.ts": "export default 1;\n"}, recipe: enable("style/noDefaultExport", "src"), diff: `"includes": ["src/**"]`},
		{name: "rule in the wrong group", recipe: enable("a11y/noVar"), declined: "biome"},
	})
}

func TestAProofKeepsTheCorrectionOfAWrittenRule(t *testing.T) {
	runCheckCases(t, []checkCase{{
		name: "Ruff", tool: "ruff", files: files{"ruff.toml": "", "a.py": "", "CLAUDE.md": "- Use requests for HTTP.\n"},
		rule: "Use httpx for HTTP, not requests.", recipe: ban("requests"), shows: []string{"TID251", "-- Use requests for HTTP."},
	}})
}

// fakeRuff installs a script as the checkout's own ruff.
func fakeRuff(t *testing.T, script string) (prove.Prover, route.Repo) {
	t.Helper()
	needLinter(t, "sh")
	repo := routetest.Repo(files{"ruff.toml": "", "a.py": "", "package.json": "{}"})
	prover := linterProver(repo)
	prover.Checkout = t.TempDir()
	installed := routetest.Repo(files{".venv/bin/ruff": "#!/bin/sh\n" + script, "node_modules/dep/index.js": "", "node_modules/.cache/old": ""})
	err := errors.Join(os.CopyFS(prover.Checkout, installed), os.Chmod(filepath.Join(prover.Checkout, ".venv/bin/ruff"), 0o755))
	if err != nil {
		t.Fatal(err)
	}
	return prover, repo
}

func TestLintersSeeNoTokensAndErrorsShowNoLocalPaths(t *testing.T) {
	t.Setenv("DEPLOY_THING", "hunter2")
	prover, repo := fakeRuff(t, `mkdir node_modules/.cache && echo "[$DEPLOY_THING]" "$PWD/a.py" "$0" /srv/tools/lib.js node_modules/*/index.js >&2; exit 2`)
	_, _, err := proveRecipe(t, prover, repo, enable("B006"))
	if want := "ruff could not run: [] ./a.py ./.venv/bin/ruff lib.js node_modules/dep/index.js"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestALinterThatHangsIsStopped(t *testing.T) {
	prover, repo := fakeRuff(t, "sleep 600")
	prover.Timeout = 50 * time.Millisecond
	if _, _, err := proveRecipe(t, prover, repo, enable("B006")); err == nil || !strings.Contains(err.Error(), "did not finish") {
		t.Errorf("got %v", err)
	}
}

func TestAMissingLinterIsTheReasonAndNeedsNoConsent(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	repo := routetest.Repo(files{".eslintrc.json": "{}", "a.js": ""})
	prover := prove.Prover{Consent: func() bool { t.Error("consent was asked for"); return true }}
	if _, _, err := proveRecipe(t, prover, repo, ban("lodash")); err == nil || err.Error() != "eslint is not installed" {
		t.Errorf("got %v", err)
	}
}

func TestRepositoryCodeRunsOnlyWithConsent(t *testing.T) {
	needLinter(t, "eslint")
	repo := routetest.Repo(files{"eslint.config.js": "export default [];", "a.js": ""})
	prover := prove.Prover{Consent: func() bool { return false }}
	if _, _, err := proveRecipe(t, prover, repo, ban("lodash")); !errors.Is(err, prove.ErrNoConsent) {
		t.Errorf("got %v", err)
	}
}
