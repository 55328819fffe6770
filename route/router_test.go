package route_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"harness/retro"
	"harness/route"
	"harness/route/routetest"
)

func TestWrittenRulesAreNotRestated(t *testing.T) {
	type files = routetest.Files
	pnpm := retro.Lesson{Rule: "Use pnpm, not npm."}
	const has = "## Rules\n\n- Always use `pnpm` instead of `npm`.\n"
	runProseCases(t, map[string]proseCase{
		"reworded":            {files: files{"AGENTS.md": has}, lesson: pnpm, written: "AGENTS.md:3"},
		"in a paragraph":      {files: files{"AGENTS.md": "This is a shop.\nUse pnpm, never npm. It is faster.\n"}, lesson: pnpm, written: "AGENTS.md:1"},
		"in an imported file": {files: files{"CLAUDE.md": "@docs/js.md\n", "docs/js.md": has}, hosts: withClaude, lesson: pnpm, written: "docs/js.md:3"},
		"in a rules folder":   {files: files{".claude/rules/js.md": has}, hosts: withClaude, lesson: pnpm, written: ".claude/rules/js.md:3"},
		"under Never":         {files: files{"AGENTS.md": "## Never\n\n- Commit the lockfile\n"}, lesson: retro.Lesson{Rule: "Do not commit the lockfile."}, written: "AGENTS.md:3"},
		"under a condition":   {files: files{"AGENTS.md": "Before committing:\n\n- Run `make vet`.\n"}, lesson: retro.Lesson{Rule: "Run make vet before each commit."}, written: "AGENTS.md:3"},
		"matched by a model":  {files: files{"AGENTS.md": someRules}, lesson: retro.Lesson{Rule: "Split long routines.", Repeats: "Keep functions short."}, written: "AGENTS.md:5"},
		"a model's match that is not there": {
			files: files{"AGENTS.md": someRules}, lesson: retro.Lesson{Rule: "Ask before renaming a queue.", Repeats: "Leave queues alone."},
			want: files{"AGENTS.md": someRules + askLine},
		},
		"hidden from Claude Code": {
			files: files{"AGENTS.md": has, "CLAUDE.md": someRules}, hosts: withClaude, lesson: pnpm, written: "AGENTS.md:3",
			want: files{"CLAUDE.md": someRules + "\n@AGENTS.md\n"},
		},
		"hidden from Codex": {
			files: files{"CLAUDE.md": has, "AGENTS.md": someRules}, lesson: pnpm, written: "CLAUDE.md:3",
			want: files{"AGENTS.md": someRules + "- Use pnpm, not npm.\n"},
		},
		"in a guide that no agent loads": {
			files: files{"CONTRIBUTING.md": has, "AGENTS.md": someRules}, lesson: pnpm, written: "CONTRIBUTING.md:3",
			want: files{"AGENTS.md": someRules + "- Follow the section \"Rules\" of `CONTRIBUTING.md`.\n"},
		},
		"in a guide that agents are sent to": {files: files{"CONTRIBUTING.md": has, "AGENTS.md": "- Read CONTRIBUTING.md.\n"}, lesson: pnpm, written: "CONTRIBUTING.md:3"},
	})
}

func TestOlderRulesMakeWay(t *testing.T) {
	type files = routetest.Files
	pnpm := retro.Lesson{Rule: "Use pnpm, not npm."}
	const old, fresh = "- Use npm to install packages.\n- Never guess.\n", "- Use pnpm, not npm.\n- Never guess.\n"
	runProseCases(t, map[string]proseCase{
		"contradicted": {files: files{"AGENTS.md": old}, lesson: pnpm, want: files{"AGENTS.md": fresh}, replaced: "Use npm to install packages."},
		"in twins":     {files: files{"AGENTS.md": old, "CLAUDE.md": old}, lesson: pnpm, want: files{"AGENTS.md": fresh, "CLAUDE.md": fresh}, replaced: "Use npm to install packages."},
		"one sentence of several": {
			files: files{"AGENTS.md": "- **Tools**: Use npm. Node is\n  pinned.\n"}, lesson: pnpm,
			want: files{"AGENTS.md": "- **Tools**: Use pnpm, not npm. Node is\n  pinned.\n"}, replaced: "**Tools**: Use npm.",
		},
		"named by a model": {
			files: files{"AGENTS.md": someRules}, lesson: retro.Lesson{Rule: "Keep a function whole.", Action: retro.Replace, Old: "- keep functions short", Repeats: "Keep functions short."},
			want: files{"AGENTS.md": "# Notes\n\n## Rules\n\n- Keep a function whole.\n"}, replaced: "Keep functions short.",
		},
		"two sentences": {
			files: files{"AGENTS.md": "Be brief. Tag by hand. Then push. Be kind.\n"}, lesson: retro.Lesson{Rule: "Let CI tag.", Action: retro.Replace, Old: "Tag by hand. Then push."},
			want: files{"AGENTS.md": "Be brief. Let CI tag. Be kind.\n"}, replaced: "Tag by hand. Then push.",
		},
		"replaced already": {files: files{"AGENTS.md": fresh}, lesson: retro.Lesson{Rule: pnpm.Rule, Action: retro.Replace, Old: "Use npm."}, written: "AGENTS.md:1"},
		"an exception for a subtree": {
			files: files{"AGENTS.md": old, "web/a.js": ""}, lesson: retro.Lesson{Rule: pnpm.Rule, Dir: "web"},
			want: files{"AGENTS.md": old + "- In `web/`, use pnpm, not npm.\n"},
		},
		"the older rule is for a subtree": {
			files: files{"AGENTS.md": "- Never guess.\n\n## Legacy\n\n- Use npm.\n", "legacy/a.js": ""}, lesson: pnpm,
			want: files{"AGENTS.md": "- Never guess.\n\n## Legacy\n\n- Use npm.\n\n## Conventions\n\n- Use pnpm, not npm.\n"},
		},
		"in a managed block": {files: files{"AGENTS.md": "<!-- tool:start -->\n" + old + "<!-- tool:end -->\n"}, lesson: pnpm, declined: "cannot be edited safely"},
		"removed":            {files: files{"AGENTS.md": old}, lesson: retro.Lesson{Rule: "Guessing is fine now.", Action: retro.Remove, Old: "Never guess."}, want: files{"AGENTS.md": "- Use npm to install packages.\n"}, replaced: "Never guess."},
		"nothing to remove":  {files: files{"AGENTS.md": old}, lesson: retro.Lesson{Rule: "Sign commits.", Action: retro.Remove}, declined: "not written"},
	})
}

func targetsOf(routing route.Routing) string {
	var targets []retro.Target
	for _, change := range routing.Options {
		targets = append(targets, change.Target)
	}
	return fmt.Sprint(targets)
}

func TestOneRemarkIsNotTeamLaw(t *testing.T) {
	remark := retro.Lesson{ID: "0badcafe", Rule: "Use pnpm, not npm.", Target: retro.Guard, Recipe: &retro.Recipe{Kind: retro.ForbidCommand, Value: "npm", Instead: "pnpm"}}
	for name, c := range map[string]struct {
		adjust       func(*retro.Lesson)
		agents       string
		want, reason string
	}{
		"one remark":    {func(*retro.Lesson) {}, someRules, "[agents]", "AGENTS.md"},
		"standing rule": {func(l *retro.Lesson) { l.Explicit = true }, someRules, "[guard agents]", "standing rule"},
		"two sessions":  {func(l *retro.Lesson) { l.Evidence = []retro.Evidence{{Session: "a"}, {Session: "b"}} }, someRules, "[guard agents]", "2 sessions"},
		"ignored rule":  {func(*retro.Lesson) {}, "- Use pnpm, never npm.\n", "[guard]", "AGENTS.md:1"},
		"a person's":    {func(l *retro.Lesson) { l.Explicit, l.Scope = true, retro.ScopePerson }, someRules, "[user]", "personal"},
		"a machine's":   {func(l *retro.Lesson) { l.Explicit, l.Scope = true, retro.ScopeMachine }, someRules, "[user]", "machine"},
	} {
		lesson := remark
		c.adjust(&lesson)
		routing := route.Options(routetest.Repo(routetest.Files{"AGENTS.md": c.agents}), lesson)
		if got := targetsOf(routing); got != c.want || !strings.Contains(routing.Options[0].Reason, c.reason) {
			t.Errorf("%s: got %s, want %s because of %q: %+v", name, got, c.want, c.reason, routing)
		}
	}

	repo := routetest.Repo(routetest.Files{"AGENTS.md": someRules})
	for target, want := range map[retro.Target]string{retro.Guard: "[guard]", retro.Agents: "[agents]", retro.User: "[user]", retro.Linter: "[]", retro.Docs: "[]"} {
		if routing := route.Force(repo, remark, target); targetsOf(routing) != want || want == "[]" && len(routing.Declined) == 0 {
			t.Errorf("forced to %s: %+v, want %s", target, routing, want)
		}
	}

	remark.Explicit = true
	check := route.Options(routetest.Repo(routetest.Files{"AGENTS.md": "- Use npm.\n"}), remark).Options[0]
	if check.Target != retro.Guard || check.Replaced != "Use npm." || !slices.Contains(check.Paths(), "AGENTS.md") {
		t.Errorf("the check leaves the rule that it contradicts: %+v", check)
	}
}

func TestDocsTarget(t *testing.T) {
	type files = routetest.Files
	const guide, template = "# Contributing\n\n## Commits\n\n- Keep subjects short.\n", "## Type\n\n- [ ] Fix\n\n## Checklist\n\n- [ ] Tests pass\n"
	commits := retro.Lesson{Rule: "Sign each commit.", Target: retro.Docs}
	runProseCases(t, map[string]proseCase{
		"guide and pointer": {
			files: files{"CONTRIBUTING.md": guide, "AGENTS.md": someRules}, lesson: commits,
			want: files{"CONTRIBUTING.md": guide + "- Sign each commit.\n", "AGENTS.md": someRules + "- Follow the section \"Commits\" of `CONTRIBUTING.md`.\n"},
		},
		"page on the subject": {
			files: files{"docs/commits.md": "# Commits\n\n- Keep subjects short.\n", "AGENTS.md": "- Read docs/commits.md.\n"}, lesson: commits,
			want: files{"docs/commits.md": "# Commits\n\n- Keep subjects short.\n- Sign each commit.\n"},
		},
		"template": {
			files: files{".github/PULL_REQUEST_TEMPLATE.md": template}, lesson: retro.Lesson{Rule: "Include a screenshot in the pull request.", Target: retro.Docs},
			want: files{".github/PULL_REQUEST_TEMPLATE.md": template + "- [ ] Include a screenshot in the pull request\n"},
		},
		"a page for users": {files: files{"AGENTS.md": someRules, "docs/commits.md": guide}, lesson: commits, want: files{"AGENTS.md": someRules + "- Sign each commit.\n"}, declined: "docs: no"},
		"no such place":    {files: files{"AGENTS.md": someRules, "docs/api.md": guide}, lesson: commits, want: files{"AGENTS.md": someRules + "- Sign each commit.\n"}, declined: "docs: no"},
	})
}

// unlisted fails a test that reads every path.
type unlisted struct {
	route.Tree
	testing.TB
}

func (u unlisted) Paths() []string {
	u.Error("all paths were listed")
	return nil
}

func TestRoutingReadsOnlyKnownFolders(t *testing.T) {
	repo := routetest.Repo(routetest.Files{"AGENTS.md": someRules, ".agents/skills/release/SKILL.md": releaseSkill}, withBoth...)
	repo.Tree = unlisted{repo.Tree, t}
	for _, target := range []retro.Target{retro.Agents, retro.Skill, retro.Docs} {
		route.Options(repo, retro.Lesson{Rule: "Announce each release.", Target: target})
	}
	if rules, skills := route.Rules(route.InstructionFiles(repo)), route.Skills(repo); len(rules) != 1 || rules[0].Heading != "Rules" || rules[0].Line != 5 || len(skills) != 1 || skills[0].Name != "release" {
		t.Errorf("inventory: %+v %+v", rules, skills)
	}
}

func BenchmarkOptions(b *testing.B) {
	var file strings.Builder
	for i := 0; file.Len() < 30<<10; i++ {
		fmt.Fprintf(&file, "## Area %d\n\n%s\n", i, strings.Repeat("- Keep the handlers of this area small, and never call `store.Open` from them.\n", 8))
	}
	repo := routetest.Repo(routetest.Files{"AGENTS.md": file.String(), "CLAUDE.md": "@AGENTS.md\n"}, withBoth...)
	for b.Loop() {
		route.Options(repo, askLesson(""))
	}
}
