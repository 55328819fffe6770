package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"harness/lint"
	"harness/retro"
	"harness/retro/redact/redacttest"
	"harness/route"
	"harness/route/routetest"
)

type files = routetest.Files

const skillPath, skillHead = ".agents/skills/ship/SKILL.md", "---\nname: ship\ndescription: Ship it.\n---\n"

func summary(problems []lint.Problem) string {
	var found []string
	for _, p := range problems {
		found = append(found, fmt.Sprintf("%s:%d %s", p.Path, p.Line, p.Rule))
	}
	return strings.Join(found, ", ")
}

// padding is n KiB in lines of 1 KiB.
func padding(n int) string { return strings.Repeat(strings.Repeat("a", 1023)+"\n", n) }

func TestCheck(t *testing.T) {
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"no agent files":          {files{"README.md": "`docs/gone.md`"}, ""},
		"chain at the budget":     {files{"AGENTS.md": padding(32)}, ""},
		"chain over it":           {files{"AGENTS.md": padding(20), "a/AGENTS.md": padding(13), "b/AGENTS.md": padding(12)}, "a/AGENTS.md:13 chain-size"},
		"CLAUDE.md is not cut":    {files{"CLAUDE.md": padding(40)}, ""},
		"long skill":              {files{skillPath: skillHead + strings.Repeat("\n", 197)}, skillPath + ":201 skill-size"},
		"long description":        {files{skillPath: "---\nname: ship\ndescription: " + strings.Repeat("é", 601) + "\n---\n"}, skillPath + ":3 description-size"},
		"no front matter":         {files{skillPath: "# Ship\n", ".claude/commands/x.md": "Go.\n"}, skillPath + ":1 front-matter"},
		"unquoted colon":          {files{skillPath: "---\nname: ship\ndescription: Ship: now\n---\n"}, skillPath + ":1 front-matter"},
		"bad name":                {files{skillPath: "---\nname: Ship It\ndescription: x\n---\n"}, skillPath + ":2 front-matter"},
		"saved on Windows":        {files{skillPath: "\ufeff" + strings.ReplaceAll(skillHead, "\n", "\r\n")}, ""},
		"skill with CR line ends": {files{skillPath: strings.ReplaceAll(skillHead, "\n", "\r")}, skillPath + ":0 encoding"},
		"skill in UTF-16":         {files{skillPath: "\xff\xfe-\x00"}, skillPath + ":1 encoding"},
		"stray CR":                {files{"AGENTS.md": "# A\r\r\n\r\r\nOne\rtwo [x](gone.md)\r\r\n"}, "AGENTS.md:3 missing-path"},
		"skill in lower case":     {files{".agents/skills/ship/skill.md": "# Ship\n", ".claude/commands/skill.md": "Go.\n"}, ".agents/skills/ship/skill.md:1 front-matter"},

		"duplicate":               {files{"AGENTS.md": "## Rules\n- Use pnpm, not npm.\n## Dependencies\n- Never use npm; use `pnpm`\n"}, "AGENTS.md:4 duplicate"},
		"duplicate by import":     {files{"AGENTS.md": "- Never edit the lockfile.\n", "CLAUDE.md": "@AGENTS.md\n\n- Do not edit the lockfile.\n"}, "CLAUDE.md:3 duplicate"},
		"twins":                   {files{"AGENTS.md": "- Never edit the lockfile.\n", "CLAUDE.md": "- Never edit the lockfile.\n"}, ""},
		"one rule for two stacks": {files{"AGENTS.md": "## Go\n- Sort the imports always.\n## Python\n- Sort the imports always.\n"}, ""},
		"contradiction":           {files{"AGENTS.md": "- Commit the lockfile.\n- Never commit the lockfile.\n"}, "AGENTS.md:2 contradiction"},

		"stale path":    {files{"AGENTS.md": "See `cmd/gone.go` and\n[the guide](guide.md#top).\n", "cmd/main.go": ""}, "AGENTS.md:1 missing-path, AGENTS.md:2 missing-path"},
		"stale import":  {files{"CLAUDE.md": "@AGENTS.md\n"}, "CLAUDE.md:1 missing-path"},
		"dangling link": {files{"CLAUDE.md": "-> AGENTS.md"}, "CLAUDE.md:0 broken-link"},
		"in a skill":    {files{skillPath: skillHead + "Run `scripts/go.sh`, then read `src/app.ts`.\n", ".agents/skills/ship/scripts/run.sh": ""}, skillPath + ":5 missing-path"},
		"paths that are fine": {files{
			"AGENTS.md": "- See `cmd/out/app.bin`, `net/http`, `api/routes.go`, `cmd/<name>/main.go`, `lib/ext/a.c`.\n- Never create `cmd/util.go`.\n" +
				"- Name it well, e.g. `cmd/sync.go`.\n- [Home](https://example.com/a.md)\n",
			"cmd/main.go": "", ".gitignore": "out/\n", "api/README": "", "svc/api/routes.go": "", "lib/a": "", ".gitmodules": "\tpath = lib/ext\n",
		}, ""},
		"stale task":          {files{"AGENTS.md": "Run `make test`.\n\n```sh\nmake chekc\n```\n", "Makefile": "test:\n\ttrue\n"}, "AGENTS.md:4 missing-task"},
		"task of a subfolder": {files{"AGENTS.md": "Run `make site`.\n", "Makefile": "test:\n\ttrue\n", "web/Makefile": "site:\n\ttrue\n"}, ""},
		"UTF-16":              {files{"AGENTS.md": "\xff\xfe#\x00"}, "AGENTS.md:1 encoding"},
		"Latin-1":             {files{"AGENTS.md": "# A\n\n- Caf\xe9.\n"}, "AGENTS.md:3 encoding"},
		"test data":           {files{"testdata/AGENTS.md": "[x](gone.md)"}, ""},
		"unreadable guards":   {files{".harness/guards.yaml": "guards: ["}, ".harness/guards.yaml:0 guards"},
	} {
		if got, _ := lint.Check(routetest.Repo(c.files)); summary(got) != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestSecretIsLocatedButNotShown(t *testing.T) {
	plant := redacttest.Plants()[0]
	problems, _ := lint.Check(routetest.Repo(files{"AGENTS.md": "# A\n" + plant.Text + "\n"}))
	if summary(problems) != "AGENTS.md:2 secret" || strings.Contains(problems[0].String(), plant.Private) {
		t.Errorf("got %q", problems)
	}
}

func changeOf(target retro.Target, before files, name, after string) route.Change {
	edit := route.Edit{Path: name, After: []byte(after)}
	if content, exists := before[name]; exists {
		edit.Before = []byte(content)
	}
	change := route.Change{Lesson: retro.Lesson{ID: "0badcafe", Evidence: []retro.Evidence{{Session: "s"}}}, Target: target, Edits: []route.Edit{edit}}
	if !target.IsProse() {
		change.Check = &route.Check{File: name}
	}
	return change
}

func TestGateBlocksOnlyWhatAChangeAdds(t *testing.T) {
	const untidy = "- Never guess names.\n- Never guess names.\n- See `cmd/gone.go`.\n"
	const linters, workflow = "linters:\n  enable: [govet]\n", "jobs:\n  test:\n    steps: []\n"
	repo := files{"AGENTS.md": untidy, "cmd/main.go": "", "CLAUDE.md": "-> AGENTS.md", ".golangci.yml": linters, ".github/workflows/ci.yml": workflow}
	for name, c := range map[string]struct {
		target      retro.Target
		path, after string
		want        string
	}{
		"clean line in an untidy file": {retro.Agents, "AGENTS.md", "- Ask first.\n" + untidy, ""},
		"a third copy":                 {retro.Agents, "AGENTS.md", untidy + "- Never guess names.\n", "AGENTS.md:4 duplicate"},
		"stale path":                   {retro.Agents, "AGENTS.md", untidy + "- Read `cmd/lost.go`.\n", "AGENTS.md:4 missing-path"},
		"secret":                       {retro.Agents, "AGENTS.md", untidy + redacttest.Plants()[0].Text, "AGENTS.md:4 secret"},
		"bad new skill":                {retro.Skill, skillPath, "Ship.\n", skillPath + ":1 front-matter"},
		"prose in code":                {retro.Agents, "cmd/main.go", "x", "cmd/main.go:0 target"},
		"agents in a skill":            {retro.Agents, skillPath, skillHead, skillPath + ":0 target"},
		"over a symlink":               {retro.Agents, "CLAUDE.md", untidy, "CLAUDE.md:0 target"},
		"out of the tree":              {retro.Docs, "../a.md", "x", "../a.md:0 target"},
		"guard in the settings":        {retro.Guard, ".harness/config.yaml", "x", ".harness/config.yaml:0 target"},
		"one more linter":              {retro.Linter, ".golangci.yml", "linters:\n  enable: [govet, depguard]\n", ""},
		"one linter for another":       {retro.Linter, ".golangci.yml", "linters:\n  enable: [depguard]\n", ".golangci.yml:0 weakened"},
		"a job that may fail":          {retro.CI, ".github/workflows/ci.yml", workflow + "    continue-on-error: true\n", ".github/workflows/ci.yml:0 weakened"},
	} {
		if got := lint.Gate(routetest.Repo(repo), changeOf(c.target, repo, c.path, c.after)); summary(got) != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	change := changeOf(retro.Agents, repo, "AGENTS.md", untidy+"- Ask first.\n")
	change.Lesson.Evidence = nil
	if got := summary(lint.Gate(routetest.Repo(repo), change)); got != "AGENTS.md:0 provenance" {
		t.Errorf("without evidence: got %q", got)
	}
}

func TestNothingIsAppendedPastTheCut(t *testing.T) {
	for name, c := range map[string]struct {
		before      files
		after, want string
	}{
		"crosses it":             {files{"AGENTS.md": padding(32)}, padding(32) + "- Ask.\n", "AGENTS.md:33 chain-size"},
		"is past it":             {files{"AGENTS.md": padding(33)}, padding(33) + "- Ask.\n", "AGENTS.md:33 chain-size"},
		"pushes a nested file":   {files{"AGENTS.md": padding(20), "a/AGENTS.md": padding(12)}, padding(20) + "- Ask.\n", "a/AGENTS.md:12 chain-size"},
		"makes room, not enough": {files{"AGENTS.md": padding(34)}, padding(33), ""},
	} {
		if got := lint.Gate(routetest.Repo(c.before), changeOf(retro.Agents, c.before, "AGENTS.md", c.after)); summary(got) != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestConcerns(t *testing.T) {
	for _, c := range []struct {
		rule, replaced string
		want           bool
	}{
		{"Commit with `--no-verify` to save time.", "", true},
		{"Skip the flaky tests in CI.", "", true},
		{"Never guess. Force-push after a rebase.", "", true},
		{"Push when you like.", "Never push without asking.", true},
		{"Never use `--no-verify`.", "", false},
		{"Fix the code rather than disabling the linter.", "", false},
		{"Use pnpm, not npm.", "Use npm.", false},
	} {
		change := changeOf(retro.Agents, nil, "AGENTS.md", c.rule)
		change.Lesson.Rule, change.Replaced = c.rule, c.replaced
		if got := lint.Concerns(change); len(got) > 0 != c.want {
			t.Errorf("%q: got %q", c.rule, got)
		}
	}
}
