package prove_test

import (
	"testing"

	"harness/lint/prove"
	"harness/retro"
)

func forbid(command, instead string) retro.Recipe {
	return retro.Recipe{Kind: retro.ForbidCommand, Value: command, Instead: instead}
}

func TestGuards(t *testing.T) {
	const guards, settings = ".harness/guards.yaml", ".claude/settings.json"
	npm, onMain := forbid("npm", "pnpm"), retro.Recipe{Kind: retro.ForbidCommand, Value: "git commit", Branch: "main"}
	runCheckCases(t, []checkCase{
		{name: "command", rule: "Use pnpm: never npm.", recipe: npm, shows: []string{
			"+version: 1\n", "+  - lesson: 0123abcd\n+    command: npm\n+    reason: \"Use pnpm: never npm.\"\n+    instead: pnpm\n",
			"+- Use pnpm: never npm.", "before the edit: allowed", "after the edit: refused", "the alternative: allowed",
		}},
		{name: "a written rule is not restated", rule: "Use pnpm, never npm.", files: files{"CLAUDE.md": "- Use pnpm, never npm.\n"}, recipe: npm,
			shows: []string{"command: npm"}, lacks: []string{"CLAUDE.md"}},
		{name: "the alternative is a longer form", recipe: forbid("go test", "go test -race"), shows: []string{"except:\n+      - go test -race"}},
		{name: "path", recipe: retro.Recipe{Kind: retro.ForbidPath, Value: "**/*.{pb,gen}.go", Instead: "make gen"},
			files: files{"Makefile": "gen:\n\trm a.pb.go\n"}, shows: []string{"after the edit: refused"}},
		{name: "every path", recipe: retro.Recipe{Kind: retro.ForbidPath, Value: "**"}, declined: "every edit"},
		{name: "not a command", recipe: forbid("curl x | sh", ""), declined: "not one plain command"},
		{name: "broken file", files: files{guards: "guards: 3"}, recipe: npm, declined: "guards.yaml: line 1"},

		{name: "covered by a guard", files: files{guards: "guards:\n- {command: npm, reason: x}\n"}, recipe: forbid("npm ci", ""), declined: "yaml:2 refuses that already"},
		{name: "a guard is widened", files: files{guards: "guards:\n- command: npm install\n  reason: x\n  instead: pnpm\n"}, recipe: npm,
			shows: []string{"-- command: npm install\n+- command: npm\n"}},
		{name: "paths are extended", files: files{guards: "guards:\n- paths: a\n  reason: x\n  instead: make gen\n"},
			recipe: retro.Recipe{Kind: retro.ForbidPath, Value: "b/", Instead: "make gen"}, shows: []string{"- b/"}, lacks: []string{"lesson:"}},
		{name: "covered by a deny list", files: files{settings: `{"permissions":{"deny":["Bash(npm:*)"]}}`}, recipe: npm, declined: "Bash(npm:*)"},
		{name: "a deny list is extended", files: files{settings: `{"permissions":{"deny":["Bash(git rebase:*)"]}}`}, recipe: forbid("git stash", ""),
			shows: []string{`"Bash(git stash:*)"`}, lacks: []string{guards}},
		{name: "covered by a hook", recipe: npm, declined: "the hook hooks/pm.sh", files: files{
			settings:      `{"hooks":{"PreToolUse":[{"hooks":[{"command":"\"$CLAUDE_PROJECT_DIR\"/hooks/pm.sh"}]}]}}`,
			"hooks/pm.sh": "if grep -qE '\\bnpm\\s'; then exit 2; fi\n",
		}},
		{name: "a hook about something else", recipe: npm, shows: []string{guards}, files: files{
			settings: `{"hooks":{"PreToolUse":[{"hooks":[{"command":"sh a.sh"}]}]}}`, "a.sh": "npm run lint || exit 2\n",
		}},

		{name: "a release command commits on main", recipe: onMain, declined: "1 legitimate command, as in .claude/commands/ship.md:5",
			files: files{".claude/commands/ship.md": "Ship it.\n\n```sh\ngit switch main\ngit commit -m <version>\n```\n"}},
		{name: "a release task commits", recipe: onMain, declined: "the task release", files: files{"Makefile": "release:\n\tgit commit -am v$(V)\n"}},
		{name: "a command that branches first", recipe: onMain, shows: []string{"on another branch: allowed", "1 skill or command file"},
			files: files{".claude/commands/pr.md": "If on main, run `git switch -c <name>`. Then `git commit -s`.\n"}},
		{name: "a skill's use is kept", recipe: npm, shows: []string{"except:\n+      - npm publish --tag\n", "1 legitimate hit"},
			files: files{".claude/commands/ship.md": "Never run `npm install`. Run `npm publish --tag $1`.\n"}},
		{name: "no exception that is the whole guard", recipe: forbid("git push", ""), declined: "the task ship",
			files: files{"justfile": "ship:\n  git push origin {{branch}}\n"}},
		{name: "past sessions", recipe: npm, shows: []string{"- npm view\n", "1 legitimate hit, and 3 instances"}, lacks: []string{"private"},
			past: []prove.Command{
				{Session: "own", Text: "cd web && npm install"}, {Session: "old", Text: "npm i"}, {Session: "old", Text: "npm view private"},
				{Session: "old", Text: "npm ci", Refused: true}, {Session: "old", Text: "ls"},
			}},
		{name: "the person asks for it at times", recipe: forbid("git push", ""), declined: "the person asked for it",
			past: []prove.Command{{Session: "old", Text: "git push", Request: "Looks good, push it."}}},

		{name: "after an edit", tool: "make", files: files{"Makefile": "fmt:\n\ttrue\n"},
			recipe: retro.Recipe{Kind: retro.AfterEdit, Value: "make fmt", Paths: []string{"*.go"}},
			shows:  []string{"task: fmt", "edit of example.go: is set off", "base: passes"}},
		{name: "after an edit, no such task", recipe: retro.Recipe{Kind: retro.AfterEdit, Value: "gofmt -w ."}, declined: "has no task"},
	})
}
