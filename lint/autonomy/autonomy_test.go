package autonomy_test

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"harness/lint/autonomy"
	"harness/retro"
	"harness/retro/provenance"
	"harness/route"
	"harness/route/routetest"
)

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// outcomes reads a letter for each day: accepted, edited, declined or reverted, and a capital if it auto-merged.
func outcomes(letters string) (list []autonomy.Outcome) {
	results := map[string]autonomy.Result{"a": autonomy.Accepted, "e": autonomy.Edited, "d": autonomy.Declined, "r": autonomy.Reverted}
	for day, letter := range strings.Split(letters, "") {
		lower := strings.ToLower(letter)
		list = append(list, autonomy.Outcome{ID: strconv.Itoa(day), Category: retro.Agents, Result: results[lower], Auto: letter != lower, Time: start.AddDate(0, 0, day)})
	}
	return list
}

var bar = autonomy.Bar{MinDecided: 20, MinAccepted: 0.95}

func grantsOn(letters string) autonomy.Grants {
	return autonomy.Grants{retro.Agents: autonomy.StandingOf(retro.Agents, outcomes(letters), nil, bar).Grant()}
}

func TestARevertIsForgivenOnlyIfItWasKnown(t *testing.T) {
	many := strings.Repeat("a", 100)
	if got := autonomy.StandingOf(retro.Agents, outcomes(many+"RR"+many), grantsOn(many+"AR"+many), bar); got.Stage != autonomy.Demoted {
		t.Errorf("a lesson that auto-merged before the switch was reverted after it: %+v", got)
	}
}

func TestStanding(t *testing.T) {
	const off = -1
	a := func(n int) string { return strings.Repeat("a", n) }
	for _, c := range []struct {
		letters   string
		grantedOn int
		want      autonomy.Stage
	}{
		{a(19), off, autonomy.Learning},
		{a(19) + "AAA", off, autonomy.Learning},
		{a(19), 0, autonomy.Learning},
		{a(19) + "e", off, autonomy.Eligible},
		{a(57) + "edr", off, autonomy.Eligible},
		{a(18) + "ed", off, autonomy.Learning},
		{a(20) + "AAr", 19, autonomy.Graduated},
		{a(20) + strings.Repeat("A", 40) + "dd", 19, autonomy.Demoted},
		{a(100) + "R", 99, autonomy.Demoted},
		{a(100) + "R" + a(20), 99, autonomy.Demoted},
		{a(100) + "R" + a(19), off, autonomy.Learning},
		{a(100) + "R" + a(20), off, autonomy.Eligible},
		{a(100) + "R" + a(20), 120, autonomy.Graduated},
	} {
		grants := autonomy.Grants{}
		if c.grantedOn != off {
			grants = grantsOn(c.letters[:c.grantedOn+1])
		}
		if got := autonomy.StandingOf(retro.Agents, outcomes(c.letters), grants, bar); got.Stage != c.want {
			t.Errorf("%s, granted on day %d: %+v", c.letters, c.grantedOn, got)
		}
	}
}

func TestLoad(t *testing.T) {
	const version1 = "{\n  \"version\": 1,\n  \"auto_merge\": {\n    \"docs\": {\n      \"since\": \"2026-01-01T00:00:00Z\",\n      \"decided\": 20,\n      \"accepted\": 19\n    }\n  }\n}\n"
	load := func(content string) (autonomy.Grants, error) {
		return autonomy.Load(fstest.MapFS{autonomy.File: {Data: []byte(content)}})
	}
	for _, content := range []string{version1, "\ufeff" + strings.ReplaceAll(version1, "\n", "\r\n"), strings.Replace(version1, `"docs"`, `"skill": null, "Docs"`, 1)} {
		grants, err := load(content)
		if again, _ := grants.Encode(); err != nil || string(again) != version1 {
			t.Errorf("%q gave %s, %v", content, again, err)
		}
	}
	for content, want := range map[string]string{
		`{"version": 2, "rules": []}`:            "newer harness",
		"{\n\"auto_merge\": {\"docs\": {},\n}}":  "line 2",
		`{"auto_merge": {"ci": {}}}`:             `"ci" cannot merge itself`,
		`{"auto_merge": {"docs": false}}`:        "/auto_merge/docs",
		`{"auto_merge": {"docs": {"on":false}}}`: `"on"`,
	} {
		if _, err := load(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", content, err)
		}
	}
}

func TestTrace(t *testing.T) {
	const rule = "Use pnpm for installs, not npm."
	prose := provenance.Entry{
		Lesson: retro.Lesson{Rule: rule}, Category: retro.Agents,
		Files: []provenance.File{{Path: "AGENTS.md", Added: []string{"## Tools", "- " + rule}}},
	}
	guide := provenance.Entry{Lesson: prose.Lesson, Category: retro.Docs, Files: []provenance.File{{Path: "CONTRIBUTING.md", Added: []string{"- " + rule}}}}
	removal := provenance.Entry{Lesson: retro.Lesson{Action: retro.Remove}, Category: retro.Agents, Replaced: rule, Files: []provenance.File{{Path: "AGENTS.md"}}}
	check := provenance.Entry{
		Lesson: retro.Lesson{Recipe: &retro.Recipe{Value: "pickle"}}, Category: retro.Linter,
		Files: []provenance.File{{Path: "ruff.toml", Added: []string{`banned = ["pickle"]`}}},
	}
	for i, c := range []struct {
		entry provenance.Entry
		files routetest.Files
		want  autonomy.Trace
	}{
		{prose, routetest.Files{"AGENTS.md": "\ufeff## Tools\r\n\r\n- " + rule}, autonomy.Intact},
		{prose, routetest.Files{"AGENTS.md": "-> CLAUDE.md", "CLAUDE.md": "## Tools\n- " + rule}, autonomy.Intact},
		{prose, routetest.Files{"AGENTS.md": "* Use `pnpm` for\n  installs, not `npm`.\n"}, autonomy.Equivalent},
		{prose, routetest.Files{"web/AGENTS.md": "- " + rule}, autonomy.Equivalent},
		{prose, routetest.Files{"AGENTS.md": "- Use pnpm for installs in web/.\n"}, autonomy.Similar},
		{prose, routetest.Files{"AGENTS.md": "## Tools\n\n- Use npm for installs, not pnpm.\n"}, autonomy.Gone},
		{prose, routetest.Files{"AGENTS.md": "## Tools\n"}, autonomy.Gone},
		{prose, routetest.Files{"AGENTS.md": "## Tools\n\n<!--\n- " + rule + "\n-->\n"}, autonomy.Gone},
		{prose, routetest.Files{"AGENTS.md": "## Tools\n\n- ~~" + rule + "~~\n"}, autonomy.Gone},
		{guide, routetest.Files{".github/CONTRIBUTING.md": "- " + rule}, autonomy.Equivalent},
		{guide, routetest.Files{"CHANGELOG.md": "- " + rule}, autonomy.Gone},
		{prose, routetest.Files{}, autonomy.Gone},
		{removal, routetest.Files{"AGENTS.md": "## Tools\n"}, autonomy.Intact},
		{removal, routetest.Files{"AGENTS.md": "- " + rule}, autonomy.Gone},
		{check, routetest.Files{"ruff.toml": `banned = ["pickle", "shelve"]`}, autonomy.Equivalent},
		{check, routetest.Files{"ruff.toml": `banned = []`}, autonomy.Gone},
		{check, routetest.Files{"ruff.toml": `# banned = ["pickle"]`}, autonomy.Gone},
	} {
		if got := autonomy.NewTracer(routetest.Repo(c.files)).Trace(c.entry); got != c.want {
			t.Errorf("case %d, %v: trace %d, want %d", i, c.files, got, c.want)
		}
	}
}

// TestJudgeContent has an approving marker for every diff, and only skill and docs graduated.
func TestJudgeContent(t *testing.T) {
	const skill, header, rules = ".claude/skills/ship/SKILL.md", "---\nname: ship\ndescription: Ship it.\n---\n", "- One.\n- Two.\n"
	base := routetest.Files{"AGENTS.md": rules, "docs/style.md": rules, skill: header + rules}
	policy := autonomy.Policy{Standings: []autonomy.Standing{{Category: retro.Skill, Stage: autonomy.Graduated}, {Category: retro.Docs, Stage: autonomy.Graduated}}}
	for _, c := range []struct {
		want  string
		mode  fs.FileMode
		edits routetest.Files
	}{
		{"", 0o644, routetest.Files{skill: header + rules + "- Mention `@types` and `!`.\n"}},
		{"", 0o644, routetest.Files{".claude/skills/new/SKILL.md": header + "```sh\nmake\n```\n"}},
		{"", 0o644, routetest.Files{"docs/style.md": rules + "- Three.\n", "AGENTS.md": rules + "- Follow `docs/style.md`.\n"}},
		{"category", 0o644, routetest.Files{"docs/style.md": rules + "- Three.\n", "AGENTS.md": rules + "- Three.\n"}},
		{"category", 0o644, routetest.Files{"AGENTS.md": rules + "- Three.\n"}},
		{"enforcement", 0o644, routetest.Files{".golangci.yml": "version: 2\n"}},
		{"enforcement", 0o644, routetest.Files{".claude/settings.json": "{}\n"}},
		{"enforcement", 0o644, routetest.Files{".github/workflows/triage.md": "Triage.\n"}},
		{"enforcement", 0o644, routetest.Files{".claude/skills/ship/scripts/run.md": "Run.\n"}},
		{"enforcement", 0o755, routetest.Files{"docs/run.md": "#!/bin/sh\n"}},
		{"enforcement", fs.ModeSymlink | 0o644, routetest.Files{"docs/link.md": "style.md"}},
		{"enforcement", 0o644, routetest.Files{".claude/skills/new/SKILL.md": "---\nname: new\nallowed-tools: Bash\n---\n"}},
		{"enforcement", 0o644, routetest.Files{".claude/skills/new/SKILL.md": "\ufeff---\r\nname: new\r\nhooks: {}\r\n---\r\n"}},
		{"enforcement", 0o644, routetest.Files{skill: header + rules + "- Status: !`git status`\n"}},
		{"enforcement", 0o644, routetest.Files{skill: header + rules + "- See @~/notes.txt\n"}},
		{"weakened", 0o644, routetest.Files{"docs/style.md": "- One.\n"}},
		{"weakened", 0o644, routetest.Files{"docs/style.md": "- Two.\n- One.\n"}},
		{"weakened", 0o644, routetest.Files{"docs/style.md": "<!--\n" + rules + "-->\n"}},
		{"weakened", 0o644, routetest.Files{"docs/style.md": "```\n" + rules}},
		{"weakened", 0o644, routetest.Files{"docs/style.md": rules + "- Commit with --no-verify.\n"}},
	} {
		commit := autonomy.Commit{Message: "Subject\n\nHarness-Lesson: 1\n"}
		var edits []route.Edit
		for _, path := range slices.Sorted(maps.Keys(c.edits)) {
			file := autonomy.FileChange{Edit: route.Edit{Path: path, After: []byte(c.edits[path])}, AfterMode: c.mode}
			if before, exists := base[path]; exists {
				file.Before, file.BeforeMode = []byte(before), 0o644
			}
			commit.Files, edits = append(commit.Files, file), append(edits, file.Edit)
		}
		entry := provenance.Entry{
			Lesson:  retro.Lesson{ID: "1", Evidence: []retro.Evidence{{Verified: true}}},
			Verdict: provenance.Verdict{Decision: provenance.Approve, Diff: provenance.DiffHash(route.Diff(edits))},
		}
		refusals := policy.JudgeContent(autonomy.Content{
			Marker: provenance.Marker{Entries: []provenance.Entry{entry}}, Commits: []autonomy.Commit{commit}, Repo: routetest.Repo(base).With(edits...),
		})
		if got, _, _ := strings.Cut(strings.Trim(fmt.Sprint(refusals), "[]"), ":"); got != c.want || len(refusals) > 1 {
			t.Errorf("%q: %v, want %q", c.edits, refusals, c.want)
		}
	}
}
