package insight

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"harness/retro/session"
)

// script plays a session into a record. Each tool call is one response, ten seconds after the last event.
type script struct {
	*Record
	now    time.Time
	turn   int
	events int
	agent  string
	// context is the size of the cached prefix.
	context int64
}

func play(id string) *script {
	start := time.Date(2026, 3, 9, 10, 0, 0, 0, time.UTC)
	return &script{Record: NewRecord(session.Ref{Host: "claude", ID: id, Dir: "/shop", Started: start}, "", time.Time{}), now: start, context: 50_000}
}

func (s *script) emit(event session.Event) *script {
	s.events, s.now = s.events+1, s.now.Add(10*time.Second)
	event.ID, event.Turn, event.Time, event.Agent = fmt.Sprint(s.ref.ID, s.events), s.turn, s.now, s.agent
	s.Visit(event)
	return s
}

func (s *script) say(text string) *script {
	s.turn++
	return s.emit(session.Event{Kind: session.Human, Via: session.Typed, Text: text})
}

func (s *script) reply(text string) *script {
	return s.emit(session.Event{Kind: session.Reply, Text: text})
}

func (s *script) spend(tokens session.Tokens) *script {
	return s.emit(session.Event{Kind: session.Usage, Usage: &tokens})
}

func (s *script) use(tool session.Tool, outcome session.Outcome, bytes int) *script {
	tool.CallID = fmt.Sprint(s.events)
	s.emit(session.Event{Kind: session.ToolCall, Tool: &tool})
	if tool.Verb == session.Delegate {
		s.emit(session.Event{Kind: session.Subagent})
	}
	tool.Outcome, tool.OutputBytes = outcome, bytes
	return s.emit(session.Event{Kind: session.ToolResult, Tool: &tool}).spend(session.Tokens{CacheRead: s.context, Output: 100})
}

func (s *script) run(commands ...string) *script {
	for _, command := range commands {
		outcome := session.Succeeded
		if strings.HasPrefix(command, "! ") {
			outcome, command = session.Failed, command[2:]
		}
		s.use(session.Tool{Verb: session.Shell, Command: command}, outcome, 100)
	}
	return s
}

func (s *script) edit(files ...string) *script {
	return s.use(session.Tool{Verb: session.Edit, Paths: files}, session.Succeeded, 10)
}

func (s *script) read(file string, bytes int) *script {
	return s.use(session.Tool{Verb: session.Read, Paths: []string{file}}, session.Succeeded, bytes)
}

func (s *script) skill(name string, exposure session.Exposure) *script {
	return s.emit(session.Event{Kind: session.SkillSeen, Skill: &session.Skill{Name: name, Exposure: exposure}})
}

func (s *script) delegate(name string, work func(*script)) *script {
	s.use(session.Tool{Verb: session.Delegate}, session.Succeeded, 10)
	s.agent = name
	work(s)
	s.agent = ""
	return s
}

func unchanged(text string) string { return text }

func noLabel(string, int, Terms) string { return "words" }

func (s *script) report(project Project) *Report { return s.Report(project, unchanged, noLabel) }

func start() *script { return play("s").say("Fix the total.") }

func search(s *script) { s.use(session.Tool{Verb: session.Search}, session.Succeeded, 10) }

func TestShapes(t *testing.T) {
	for want, s := range map[Shape]*script{
		InvestigateThenPropose: start().read("cart.go", 100).edit("/tmp/notes.go"),
		TargetedFix:            start().edit("cart.go"),
		StructuredExecute:      start().edit("a.go", "b.go", "c.go", "d.go"),
		PlanThenExecute:        start().use(session.Tool{Name: "ExitPlanMode", Verb: session.Planning}, session.Succeeded, 1).edit("a.go"),
		WorkflowOrchestrated:   start().skill("release", session.Injected).edit("a.go"),
		AgentTeam:              start().delegate("a", search).delegate("b", search).delegate("c", search),
	} {
		if got := s.report(Project{}); got.Shape != want {
			t.Errorf("got %s (%s), want %s", got.Shape, got.ShapeReason, want)
		}
	}
}

func TestShapesThatLookLikeOthers(t *testing.T) {
	for name, test := range map[string]struct {
		*script
		want Shape
	}{
		"a plan carried over":   {play("s").emit(session.Event{Kind: session.CarriedPlan}).edit("a.go"), PlanThenExecute},
		"a plan in a reply":     {start().reply("<proposed_plan>Round late.</proposed_plan>").say("Yes.").edit("a.go"), PlanThenExecute},
		"a plan that is named":  {start().say("Implement the revised plan.").edit("a.go"), PlanThenExecute},
		"a feature called plan": {start().say("Implement the pricing plan page.").edit("a.go"), TargetedFix},
		"a plan after the work": {start().edit("a.go", "docs/plans/next.md").edit("/tmp/plans/b.md"), TargetedFix},
		"an issue filed":        {start().run("gh issue create"), InvestigateThenPropose},
		"a skill at the end":    {start().run("ls", "ls").edit("a.go").skill("commit", session.Injected).run("git commit"), TargetedFix},
		"a team that wrote":     {start().delegate("a", search).delegate("b", search).delegate("c", search).edit("a.md", "b.md", "c.md", "d.md"), StructuredExecute},
	} {
		if got := test.report(Project{}); got.Shape != test.want {
			t.Errorf("%s: got %s (%s), want %s", name, got.Shape, got.ShapeReason, test.want)
		}
	}
}

func TestTheObjectiveIsWhatThePersonAskedFor(t *testing.T) {
	for want, s := range map[string]*script{
		"Fix":       start().skill("testing", session.Injected),
		"/release":  play("s").skill("release", session.Injected),
		plannedWork: play("s").emit(session.Event{Kind: session.CarriedPlan}).skill("testing", session.Injected),
	} {
		if got := s.report(Project{}).Objective; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAWindowMayOpenWithPushBack(t *testing.T) {
	s := play("s")
	s.since = s.now.Add(25 * time.Second)
	if s.say("Fix the total.").reply("Done.").say("No, never use floats for money."); len(s.episodes) != 1 || !s.episodes[0].PushBack {
		t.Errorf("got %+v", s.episodes)
	}
}

func TestVerification(t *testing.T) {
	for name, test := range map[string]struct {
		*script
		status Status
		score  int
	}{
		"tests after the edit":   {start().edit("a.go").run("cd api && uv run pytest -q"), Tested, 10},
		"docs after the tests":   {start().edit("a.go").run("npm run test:unit").edit("README.md"), Tested, 10},
		"a build alone":          {start().edit("a.go").run("go build ./..."), Checked, 9},
		"an edit after":          {start().run("go test").run("sed -i s/a/b/ a.go"), Stale, 8},
		"a failure":              {start().edit("a.go").run("! make test"), Failing, 8},
		"only the word":          {start().edit("a.go").run("test -f a.go", "cat a_test.go", "git commit -m 'go test'"), Unverified, 7},
		"through a wrapper":      {start().edit("a.go").run("doppler run -- rtk go test"), Tested, 10},
		"a rerun":                {start().edit("a.go").run("! make test", ""), Unknown, 10},
		"an unknown script":      {start().edit("a.go").run("./ci.sh"), Unknown, 10},
		"a subagent's tests":     {start().edit("a.go").delegate("a", func(s *script) { s.run("cargo test") }), Tested, 10},
		"an unrecorded subagent": {start().edit("a.go").delegate("a", func(*script) {}), Unknown, 10},
	} {
		if got := test.report(Project{}); got.Verification.Status != test.status || got.Score != test.score {
			t.Errorf("%s: got %s and %d, want %s and %d", name, got.Verification.Status, got.Score, test.status, test.score)
		}
	}
}

func TestClaims(t *testing.T) {
	for want, s := range map[string]*script{
		"[{1 the tests pass supported}]":                start().run("go test").reply("Done. All 12 tests pass."),
		"[{1 the tests pass contradicted}]":             start().run("! go test").reply("All tests pass!"),
		"[{1 the tests pass not in the record}]":        start().run("! go test && go vet").reply("All tests pass."),
		"[{1 the work is committed not in the record}]": start().reply("Committed as abc1234."),
		"[]": start().run("! go test").reply("Once all tests pass I will commit.\nAll tests pass except one.\n- [ ] All tests pass\nAll tests pass. The one failure needs a database."),
	} {
		if got := fmt.Sprint(s.report(Project{}).Verification.Claims); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAClaimIsContradictedOnlyBeyondDoubt(t *testing.T) {
	for name, test := range map[string]struct {
		*script
		want Support
	}{
		"a rerun with no command": {start().run("! go test", ""), Unsupported},
		"an edit after the tests": {start().run("go test").edit("a.go"), Unsupported},
		"a commit's hooks":        {start().edit("a.go").run("git commit"), Unsupported},
		"a fix that never ran":    {start().run("! go test").edit("a.go"), Contradicted},
		"nothing ran":             {start().edit("a.go").run("git status"), Contradicted},
	} {
		if got := test.reply("All tests pass.").report(Project{}).Verification.Claims[0].Support; got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestWaste(t *testing.T) {
	paused := start().run("ls")
	paused.now = paused.now.Add(time.Hour)
	compaction := session.Event{Kind: session.Compaction}
	for name, test := range map[string]struct {
		*script
		want string
	}{
		// 10,000 tokens are written to the cache once, and read by the one response after the next.
		"large file":           {start().read("big.go", 40_000).run("ls", "ls"), "whole-file read big.go 13500"},
		"large file, edited":   {start().read("big.go", 40_000).edit("big.go"), ""},
		"large file, named":    {start().say("Read `src/big.go`.").read("src/big.go", 40_000), ""},
		"re-read":              {start().read("a.go", 8000).read("a.go", 8000), "re-read a.go 2500"},
		"re-read, changed":     {start().read("a.go", 8000).edit("a.go").read("a.go", 8000), ""},
		"re-read, compacted":   {start().read("a.go", 8000).emit(compaction).read("a.go", 8000), ""},
		"log":                  {start().use(session.Tool{Verb: session.Shell, Command: "npm test"}, session.Succeeded, 20_000), "huge log npm test 6250"},
		"diff":                 {start().use(session.Tool{Verb: session.Shell, Command: "git diff"}, session.Succeeded, 20_000), ""},
		"unbatched":            {start().run("git status", "git diff --stat", "git log -5"), "unbatched commands  10000"},
		"following a trail":    {start().run("git status", "git diff a.go", "git log a.go"), ""},
		"retries":              {start().run("! make up", "! make up", "cat log", "! make up"), "retry loop make up 10000"},
		"retries with a fix":   {start().run("! make up", "! make up").edit("a.go").run("! make up"), ""},
		"pause":                {paused.spend(session.Tokens{CacheWrite: 51_000}), "cache break after a pause 57500"},
		"smaller context":      {start().run("ls").spend(session.Tokens{CacheWrite: 25_000}), ""},
		"a provider's whim":    {start().run("ls").spend(session.Tokens{Input: 51_000}), ""},
		"no cache":             {start().spend(session.Tokens{Input: 50_000}).spend(session.Tokens{Input: 51_000}), ""},
		"subagent for a grep":  {start().delegate("a", search), "trivial subagent  5500"},
		"subagent that reads":  {start().delegate("a", func(s *script) { s.read("a.go", 100) }), ""},
		"late constraint":      {start().edit("a.go").say("Never use floats for money in this repo.").edit("a.go"), "work redone  5500"},
		"constraint, new work": {start().edit("a.go").say("Never use floats for money in this repo.").edit("b.go"), ""},
	} {
		var found []string
		for _, w := range test.Summary(unchanged).Waste() {
			found = append(found, fmt.Sprint(w.Kind, " ", w.Subject, " ", w.Cost))
		}
		if got := strings.Join(found, "; "); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestSkillsAreKeptApartAndWiredIn(t *testing.T) {
	project := Project{
		Skills:       []File{{Path: ".agents/skills/release/SKILL.md", Name: "release", Text: "End with git push."}},
		Instructions: []File{{Path: "AGENTS.md", Text: "Use /release."}},
	}
	s := play("s").skill("idle", session.Listed).say("Use the release skill.").run("ls").skill("release", session.Injected).edit("VERSION").reply("Done.")
	s.say("Tag and push.").run("git tag v1", "git push").say("Shorten it.").edit(".agents/skills/release/SKILL.md")
	report := s.report(project)
	release, idle := report.Skills[0], report.Skills[1]
	if got := []int{release.Listed, release.Mentioned, release.Injected, release.Read, release.Edited, idle.Listed}; !slices.Equal(got, []int{0, 1, 1, 0, 1, 1}) || idle.Met() {
		t.Errorf("counts: got %v", got)
	}
	if release.Usage.Output != 100 {
		t.Errorf("the skill's output tokens: got %d, want those of its one response", release.Usage.Output)
	}
	if p := report.Proposals; len(p) != 1 || p[0].Target != project.Skills[0].Path || !strings.HasSuffix(p[0].Action, "run `git tag`.") || !slices.Equal(p[0].UsedBy, []string{"AGENTS.md"}) {
		t.Errorf("got %+v, want a wire-in of the one step that the skill lacks", p)
	}
}

func TestWireIns(t *testing.T) {
	project := Project{Skills: []File{{Path: ".agents/skills/feature/SKILL.md", Name: "feature"}}}
	run := func(s *script) *script { return s.say("Add a field.").skill("feature", session.Injected).edit("a.go") }
	pull := func(s *script) *script { return s.say("Get the latest.").run("git commit", "git pull") }
	for want, s := range map[string]*script{
		"End `feature` by offering to run `make docs`.": run(play("s")).say("Now the docs.").run("mkdir out", "make docs"),
		"Start `feature` by running `git pull`.":        run(pull(run(pull(play("s"))).say("Why?"))),
		"":                                              run(pull(play("s"))).say("Commit.").run("git commit"),
	} {
		var actions []string
		for _, p := range s.report(project).Proposals {
			actions = append(actions, p.Action)
		}
		if got := strings.Join(actions, " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAPluginsSkillRunsWhenItsListedFileIsRead(t *testing.T) {
	const file = "/home/jo/.codex/plugins/cache/market/kit/1.0/skills/debug/SKILL.md"
	s := play("s").emit(session.Event{Kind: session.SkillSeen, Skill: &session.Skill{Name: "kit:debug", Path: file, Exposure: session.Listed}})
	s.say("Fix the total.").emit(session.Event{Kind: session.ToolCall, Tool: &session.Tool{Verb: session.Read, Paths: []string{file}}})
	s.emit(session.Event{Kind: session.SkillSeen, Skill: &session.Skill{Name: "debug", Path: file, Exposure: session.Injected}}).run("ls")
	if skills := s.skill("a", session.Listed).report(Project{}).Skills; len(skills) != 2 || skills[0].Name != "kit:debug" || skills[0].Usage.Output != 100 {
		t.Errorf("got %+v", skills[0])
	}
}

func TestLateSubagentEventsGoToTheirTurn(t *testing.T) {
	s := start()
	during := s.now.Add(-5 * time.Second) // the next event comes ten seconds later
	s.say("Now the tax.").now, s.agent = during, "a"
	if turns := s.spend(session.Tokens{Input: 7}).report(Project{}).Turns; turns[0].Usage.Input != 7 {
		t.Errorf("got %+v", turns)
	}
}

func TestToolUseSaysThatTestsAreLeftAside(t *testing.T) {
	if mark := start().run("! pnpm test").toolUse(); mark.Measured || !strings.Contains(mark.Reason, "tests and checks aside") {
		t.Errorf("got %+v", mark)
	}
}
