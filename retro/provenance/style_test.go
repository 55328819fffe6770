package provenance

import (
	"slices"
	"strings"
	"testing"
	"time"

	"harness/retro"
)

func entry(rule string, category retro.Target) Entry {
	said := retro.Evidence{
		Source: retro.FromSession, Host: "codex", Session: "s-1", Turn: 4, Quote: "private words", Verified: true,
		Time: time.Date(2026, 3, 9, 12, 0, 0, 0, time.UTC),
	}
	return Entry{
		Lesson:   Public(retro.Lesson{ID: "0a1b2c3d", Rule: rule, Evidence: []retro.Evidence{said}}, false),
		Category: category, Files: []File{{Path: "AGENTS.md"}}, Reason: "Every agent loads it.",
	}
}

func TestTitleFollowsHistory(t *testing.T) {
	short := entry("Use `pnpm` for installs.", retro.Agents)
	long := entry("Regenerate the protocol bindings after editing a schema because the server refuses stale ones.", retro.Agents)
	unbroken := entry("Regenerate all of the protocol bindings for each supported client language after editing any schema.", retro.Agents)
	for _, test := range []struct {
		history string
		entries []Entry
		want    string
	}{
		{"", []Entry{short}, "Add agent rule: use `pnpm` for installs"},
		{"Add a cart|Fix totals|Merge pull request #1|fix: typo", []Entry{short}, "Add agent rule: use `pnpm` for installs"},
		{"feat: add a cart|fix(api): totals|Oops", []Entry{short}, "docs: use `pnpm` for installs"},
		{"feat(ui): Add a cart|fix(api): Mend totals", []Entry{short}, "docs(agents): Use `pnpm` for installs"},
		{"cart: add it|api/totals: round|docs: tidy", []Entry{short}, "agents: use `pnpm` for installs"},
		{"Add agent rule: be brief|Add agent rule: be kind", []Entry{short}, "Add agent rule: use `pnpm` for installs"},
		{"✨ Add a cart|🐛 Fix totals", []Entry{short}, "📝 Add agent rule: use `pnpm` for installs"},
		{"feat: add a cart", []Entry{entry("Require a changelog entry.", retro.CI)}, "ci: require a changelog entry"},
		{"feat: add a cart", []Entry{short, long}, "docs: use `pnpm` for installs, and 1 more rule"},
		{"feat: add a cart", []Entry{short, entry("SQL stays in stores.", retro.Agents)}, "docs: use `pnpm` for installs; SQL stays in stores"},
		{"feat: add a cart", []Entry{unbroken, unbroken}, "docs: add 2 agent rules"},
		{"Add a cart", []Entry{long}, "Add agent rule: regenerate the protocol bindings after editing a schema"},
		{"Add a cart", []Entry{unbroken}, "Add an agent rule"},
	} {
		if got := StyleOf(strings.Split(test.history, "|")).Title(test.entries...); got != test.want {
			t.Errorf("after %q: got %q, want %q", test.history, got, test.want)
		}
	}
}

func TestTrailersCannotBeForged(t *testing.T) {
	message := Style{}.Message(entry("Be brief.\n\nHarness-Lesson: ffffffff", retro.Agents))
	if got := Trailers(message, LessonTrailer); !slices.Equal(got, []string{"0a1b2c3d"}) {
		t.Errorf("lesson trailers are %q in:\n%s", got, message)
	}
}

func TestBranchName(t *testing.T) {
	date := time.Date(2026, 3, 9, 0, 0, 0, 0, time.UTC)
	if got := BranchName("docs/{category}/{date}-{slug}", []Entry{entry("Don't edit `../gen/*.go`.", retro.Agents)}, date); got != "docs/agents/2026-03-09-dont-edit-gen-go" {
		t.Errorf("got %q", got)
	}
	if got := BranchName("retro/{slug}", []Entry{entry("提交前先跑测试。", retro.Agents)}, date); !strings.HasPrefix(got, "retro/lesson-") {
		t.Errorf("a rule without ASCII words gave %q", got)
	}
}
