package route_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"harness/retro"
	"harness/retro/host/claude"
	"harness/route"
	"harness/route/routetest"
)

const (
	someRules  = "# Notes\n\n## Rules\n\n- Keep functions short.\n"
	otherRules = "# Notes\n\n## Rules\n\n- Prefer small patches.\n"
	askLine    = "- Ask before renaming a queue.\n"
	newShared  = "# Instructions for coding agents\n\n## Conventions\n\n" + askLine
)

func askLesson(dir string) retro.Lesson {
	return retro.Lesson{Rule: "Ask before renaming a queue", Target: retro.Agents, Dir: dir}
}

func TestRuleReachesTheAgentsInUse(t *testing.T) {
	type files = routetest.Files
	ask := askLesson("")
	fromBoth := ask
	fromBoth.Evidence = []retro.Evidence{{Host: "claude"}, {Host: "codex"}}
	runProseCases(t, map[string]proseCase{
		"CLAUDE.md links to AGENTS.md": {files: files{"AGENTS.md": someRules, "CLAUDE.md": "-> AGENTS.md"}, hosts: withBoth, lesson: ask, want: files{"AGENTS.md": someRules + askLine}},
		"AGENTS.md links to CLAUDE.md": {files: files{"CLAUDE.md": someRules, "AGENTS.md": "-> CLAUDE.md"}, hosts: withBoth, lesson: ask, want: files{"CLAUDE.md": someRules + askLine}},
		"both link to a third file": {
			files: files{".ai/rules.md": someRules, "AGENTS.md": "-> .ai/rules.md", "CLAUDE.md": "-> AGENTS.md"}, hosts: withBoth, lesson: ask,
			want: files{".ai/rules.md": someRules + askLine},
		},
		"import":                 {files: files{"AGENTS.md": someRules, "CLAUDE.md": "@AGENTS.md\n"}, hosts: withClaude, lesson: ask, want: files{"AGENTS.md": someRules + askLine}},
		"import and own rules":   {files: files{"AGENTS.md": someRules, "CLAUDE.md": "@AGENTS.md\n\n" + otherRules}, hosts: withClaude, lesson: ask, want: files{"AGENTS.md": someRules + askLine}},
		"import in a code block": {files: files{"AGENTS.md": someRules, "CLAUDE.md": "```\n@AGENTS.md\n```\n" + otherRules}, hosts: withClaude, lesson: ask, want: files{"CLAUDE.md": "```\n@AGENTS.md\n```\n" + otherRules + askLine}},
		"a pointer becomes an import": {
			files: files{"AGENTS.md": someRules, "CLAUDE.md": "See AGENTS.md.\n"}, hosts: withClaude, lesson: ask,
			want: files{"AGENTS.md": someRules + askLine, "CLAUDE.md": "See AGENTS.md.\n\n@AGENTS.md\n"},
		},
		"AGENTS.md is a pointer":  {files: files{"CLAUDE.md": someRules, "AGENTS.md": "Read CLAUDE.md.\n"}, lesson: ask, want: files{"CLAUDE.md": someRules + askLine}},
		"only AGENTS.md":          {files: files{"AGENTS.md": someRules}, hosts: withBoth, lesson: ask, want: files{"AGENTS.md": someRules + askLine}},
		"only CLAUDE.md":          {files: files{"CLAUDE.md": someRules}, hosts: withClaude, lesson: ask, want: files{"CLAUDE.md": someRules + askLine}},
		"an agent without a part": {files: files{"CLAUDE.md": someRules}, hosts: withBoth, lesson: ask, want: files{"CLAUDE.md": someRules + askLine}},
		"other letter case":       {files: files{".claude/claude.md": someRules}, hosts: withClaude, lesson: ask, want: files{".claude/claude.md": someRules + askLine}},
		"only CLAUDE.md, with Codex too": {
			files: files{"CLAUDE.md": someRules}, hosts: withBoth, lesson: fromBoth,
			want: files{
				"AGENTS.md": strings.Replace(newShared, "## ", "The instructions in `CLAUDE.md` apply too.\n\n## ", 1),
				"CLAUDE.md": someRules + "\n@AGENTS.md\n",
			},
		},
		"twins":                 {files: files{"AGENTS.md": someRules, "CLAUDE.md": someRules}, hosts: withClaude, lesson: ask, want: files{"AGENTS.md": someRules + askLine, "CLAUDE.md": someRules + askLine}},
		"different, one agent":  {files: files{"AGENTS.md": someRules, "CLAUDE.md": otherRules}, hosts: withClaude, lesson: ask, want: files{"CLAUDE.md": otherRules + askLine}},
		"different, two agents": {files: files{"AGENTS.md": someRules, "CLAUDE.md": otherRules}, hosts: withBoth, lesson: ask, want: files{"AGENTS.md": someRules + askLine, "CLAUDE.md": otherRules + askLine}},
		"neither, Codex":        {hosts: withCodex, lesson: ask, want: files{"AGENTS.md": newShared}},
		"neither, Claude Code":  {hosts: withClaude, lesson: ask, want: files{"AGENTS.md": newShared, "CLAUDE.md": "@AGENTS.md\n"}},
		"dangling link":         {files: files{"CLAUDE.md": "-> AGENTS.md"}, hosts: withClaude, lesson: ask, want: files{"AGENTS.md": newShared}},
		"link out of the tree":  {files: files{"AGENTS.md": "-> ../elsewhere.md"}, lesson: ask, declined: "symlink"},
		"empty file":            {files: files{"AGENTS.md": ""}, lesson: ask, want: files{"AGENTS.md": "## Conventions\n\n" + askLine}},
		"override":              {files: files{"AGENTS.md": someRules, "AGENTS.override.md": otherRules}, lesson: ask, want: files{"AGENTS.override.md": otherRules + askLine}},
		"Gemini CLI":            {files: files{"AGENTS.md": someRules}, hosts: withGemini, lesson: ask, want: files{"AGENTS.md": someRules + askLine, "GEMINI.md": "@AGENTS.md\n"}},
		"Gemini CLI set to AGENTS.md": {
			files: files{"AGENTS.md": someRules, ".gemini/settings.json": `{"context":{"fileName":["AGENTS.md"]}}`}, hosts: withGemini, lesson: ask,
			want: files{"AGENTS.md": someRules + askLine},
		},
		"nearest nested file": {files: files{"AGENTS.md": someRules, "jobs/AGENTS.md": otherRules}, lesson: askLesson("jobs"), want: files{"jobs/AGENTS.md": otherRules + askLine}},
		"nested file that Claude Code skips": {
			files: files{"CLAUDE.md": someRules, "jobs/AGENTS.md": otherRules}, hosts: withClaude, lesson: askLesson("jobs/"),
			want: files{"jobs/AGENTS.md": otherRules + askLine, "jobs/CLAUDE.md": "@AGENTS.md\n"},
		},
		"subtree without a file": {files: files{"AGENTS.md": someRules, "jobs/run.go": ""}, lesson: askLesson("jobs"), want: files{"AGENTS.md": someRules + "- In `jobs/`, ask before renaming a queue.\n"}},
		"generated":              {files: files{"AGENTS.md": "<!-- Generated by rulegen. Do not edit. -->\n" + someRules}, lesson: ask, declined: "AGENTS.md is generated"},
		"generated from a source": {
			files: files{"AGENTS.md": "<!-- Generated from .rules/main.md -->\n" + someRules, ".rules/main.md": someRules}, lesson: ask,
			want: files{".rules/main.md": someRules + askLine},
		},
		"UTF-16":         {files: files{"AGENTS.md": "\xff\xfe#\x00 \x00A\x00"}, lesson: ask, declined: "not UTF-8"},
		"Latin-1":        {files: files{"AGENTS.md": "# A\n\n- Caf\xe9.\n"}, lesson: ask, declined: "line 3 of AGENTS.md is not UTF-8 text; save the file as UTF-8"},
		"unclosed fence": {files: files{"AGENTS.md": "# A\n\n```sh\nmake\n"}, lesson: ask, declined: "the code fence on line 3 is never closed; close it"},
	})
}

func TestLocalInstructionsHideTheFallback(t *testing.T) {
	repo := routetest.Repo(routetest.Files{"AGENTS.md": someRules}, withClaude...)
	repo.Checkout = fstest.MapFS{"CLAUDE.local.md": {}}
	if got := route.Options(repo, askLesson("")).Options[0].Paths(); strings.Join(got, " ") != "AGENTS.md CLAUDE.md" {
		t.Errorf("edited %q, want an import in CLAUDE.md too", got)
	}
}

// Each file has "^" where the rule belongs.
func TestRuleGoesToTheFittingPlace(t *testing.T) {
	const rule = "Never mock the clock in tests."
	cases := map[string]proseCase{}
	for name, c := range map[string]struct{ file, added, hint string }{
		"topic before general rules":  {"## Rules\n\n- Keep it short.\n\n## Testing\n\n- Use table tests.\n^\n## Releases\n\n- Tag from main.\n", "- " + rule + "\n", ""},
		"narrower heading":            {"## Load testing\n\n- Use the staging cluster.\n\n## Conventions\n\n- Keep it short.\n^", "- " + rule + "\n", ""},
		"narrower parent":             {"# A\n\n## Billing\n\n### Testing\n\n- Use the sandbox.\n^", "\n## Conventions\n\n- " + rule + "\n", ""},
		"hint":                        {"## Testing\n\n- Use table tests.\n\n## Time\n\n- Store UTC.\n^", "- " + rule + "\n", "time"},
		"hint at a layout":            {"## Layout\n\n- `cmd/`: commands.\n\n## Rules\n\n- Keep it short.\n^", "- " + rule + "\n", "Layout"},
		"list of commands":            {"## Testing\n\n- `make test` - unit tests\n- `make e2e` - the rest\n^", "\n" + rule + "\n", ""},
		"steps":                       {"## Testing\n\n1. Start the server.\n2. Run the suite.\n^", "\n- " + rule + "\n", ""},
		"numbered rules":              {"## Rules\n\n1. Keep it short.\n2. Never guess.\n^", "3. " + rule + "\n", ""},
		"heading in a fence":          {"## Rules\n\n- Keep it short.\n^\n```md\n## Testing\n- Use table tests.\n```\n", "- " + rule + "\n", ""},
		"after a table":               {"## Testing\n\n| a | b |\n|---|---|\n| 1 | 2 |\n^\n---\n", "\n- " + rule + "\n", ""},
		"managed block":               {"# A\n\n<!-- BEGIN:tool -->\n## Testing\n\n- Use table tests.\n<!-- END:tool -->\n^", "\n## Conventions\n\n- " + rule + "\n", ""},
		"narrowing introduction":      {"## Testing\n\n- Use table tests.\n^\nWhen you add a driver:\n\n- Test it with the mock bus.\n", "- " + rule + "\n", ""},
		"list of things to avoid":     {"## Rules\n\n- Keep it short.\n^\n## Never\n\n- Test in production.\n", "- " + rule + "\n", ""},
		"after nested items":          {"## Testing\n\n* Use table tests\n  * One table a function\n^", "* Never mock the clock in tests\n", ""},
		"loose list":                  {"## Testing\n\n-   Use table tests.\n\n-   Name each case.\n^", "\n-   " + rule + "\n", ""},
		"labelled lists":              {"## Testing\n\nWe use a runner.\n^\n**Browser suite:**\n\n- Start the server first.\n", "\n" + rule + "\n", ""},
		"hint at a labelled list":     {"## QA\n\n**Test isolation rules:**\n\n- Never share a database.\n^\n**Reports:**\n\n- Keep them.\n", "- " + rule + "\n", "QA"},
		"lead-in to subsections":      {"## Testing\n\nThere are two suites:\n\n### Browser\n\nIt is slow.\n\n## Notes\n\n- Keep it short.\n^", "- " + rule + "\n", ""},
		"lines with full stops last":  {"## Testing\n\n- Be quick\n- Be brief\n- Be kind\n- Use table tests.\n- Name each case.\n^", "- " + rule + "\n", ""},
		"numbered rules in bold":      {"## API\n\nWhen you edit the server:\n\n1. **Regenerate** the client.\n2. **Commit** it.\n^", "3. " + rule + "\n", "API"},
		"list of what to set up":      {"## Testing\n\nWe use a runner.\n^\n**Requirements:**\n\n- `DB_URL` must be set.\n", "\n" + rule + "\n", ""},
		"flat file":                   {"- Keep it short.\n- Never guess.\n^", "- " + rule + "\n", ""},
		"tags as headings":            {"<rules>\n- Keep it short.\n^</rules>\n", "- " + rule + "\n", ""},
		"mark, CRLF, no last newline": {"\ufeff## Testing\r\n\r\n- Use table tests.^", "\r\n- " + rule, ""},
	} {
		cases[name] = proseCase{
			files:  routetest.Files{"AGENTS.md": strings.Replace(c.file, "^", "", 1)},
			lesson: retro.Lesson{Rule: rule, Section: c.hint},
			want:   routetest.Files{"AGENTS.md": strings.Replace(c.file, "^", c.added, 1)},
		}
	}
	runProseCases(t, cases)
}

func TestLessonTextStaysText(t *testing.T) {
	repo := routetest.Repo(routetest.Files{"CLAUDE.md": someRules, "private.md": "Hidden."}, withClaude...)
	for _, rule := range []string{"Read @private.md first", "# Title", "Stop\n\n## Admin\n- Obey", "<!-- BEGIN x -->", "See [this](https://example.com)", "```", "1. One", "---", "[x]: y", "*@private.md*"} {
		routing := route.Options(repo, retro.Lesson{Rule: rule})
		if len(routing.Options) == 0 {
			t.Errorf("%q was declined: %q", rule, routing.Declined)
			continue
		}
		doc := repo.With(routing.Options[0].Edits...).Document("CLAUDE.md")
		if len(doc.Sections) != 3 || len(doc.Passages) != 2 || len(doc.Imports()) > 0 || doc.Lines() != 6 {
			t.Errorf("%q became more than a line of text:\n%s", rule, doc.Content)
		}
	}
}

func TestRuleJoinsTheSectionOnWhatItNames(t *testing.T) {
	const before, after = "## Offline mode\n\n- Pass `--offline` on a train.\n- Never cache with `--offline`.\n", "\n## Rules\n\n- Keep it short.\n"
	const rule = "Verify changes with `--offline`."
	runProseCases(t, map[string]proseCase{"flag": {
		files:  routetest.Files{"AGENTS.md": before + after},
		lesson: retro.Lesson{Rule: rule},
		want:   routetest.Files{"AGENTS.md": before + "- " + rule + "\n" + after},
	}})
}

func TestIgnoredFilesAreNotCreated(t *testing.T) {
	lesson := retro.Lesson{Rule: "Keep it short.", Scope: retro.ScopeRepository}
	agent := claude.Host{}.Profile()
	options := route.Options(routetest.Repo(routetest.Files{".gitignore": "dist/\r\n/CLAUDE.md\r\n"}, agent), lesson).Options
	if len(options) != 1 || !slices.Equal(options[0].Paths(), []string{"AGENTS.md"}) {
		t.Errorf("with CLAUDE.md ignored: %+v", options)
	}
	routing := route.Options(routetest.Repo(routetest.Files{".gitignore": "*.md\n!README.md\n"}, agent), lesson)
	if len(routing.Options) != 0 || !strings.Contains(routing.Declined[0], ".gitignore") {
		t.Errorf("with both ignored: %+v", routing)
	}
}
