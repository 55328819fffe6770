package insight

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"harness/retro/ledger"
	"harness/retro/session"
)

func audit(in Input, sessions int, work func(*script)) *Audit {
	for n := range sessions {
		s := play(fmt.Sprint("s", n, "-"))
		work(s)
		in.Sessions = append(in.Sessions, s.Summary(unchanged))
	}
	in.Label = noLabel
	return NewAudit(in)
}

func TestRepeatedWorkFindsItsMechanism(t *testing.T) {
	brief := strings.Repeat("Compare each translation with its English source, list missing keys by language, and draft wording. ", 3)
	for want, work := range map[Type]func(*script){
		NewSkill:      func(s *script) { s.say("Open a draft pull request.").run("git commit", "git push", "gh pr create") },
		NewHook:       func(s *script) { s.say("Lint fails.").edit("a.go").run("make lint", "make test") },
		NewTemplate:   func(s *script) { s.say(brief).edit("a.go") },
		NewAgent:      func(s *script) { s.say("Review the branch for slow database queries.").delegate("a", search) },
		NewAutomation: func(s *script) { s.say("Any outdated packages?").run("npm outdated") },
		NewTask:       func(s *script) { s.say("Go ahead.").run("make fmt && make lint && make test") },
		"": func(s *script) {
			s.say("Add tests.").edit("a.go").run("make test").say("Approved, proceed.").run("git commit", "git push", "npm publish")
			s.say("Merged.").run("git checkout", "git pull", "git commit")
		},
	} {
		var got Type
		for _, p := range audit(Input{}, 3, work).Create {
			got += p.Type
		}
		if rare := audit(Input{}, 2, work).Create; got != want || rare != nil {
			t.Errorf("got %q from three sessions and %v from two, want %q and nothing", got, rare, want)
		}
	}
}

func TestOtherWorkThatEndsInACommitIsKeptApartAndMatchedToItsSkill(t *testing.T) {
	a := audit(Input{}, teaches, func(s *script) {
		answer := []string{"gh api repos/o/r/comments", "git add", "git commit", "git push"}
		s.say("Commit and push.").run(answer[1:]...).say("Answer the review comments.").run(answer...)
		s.say("Go on.").skill("review-replies", session.Injected).run(answer...)
	})
	if len(a.Create) != 2 || a.Create[0].Overlap != nil || !slices.Equal(a.Create[1].Overlap, []string{"review-replies"}) || !strings.Contains(a.Create[1].Action, "`gh api`,") {
		t.Errorf("got %+v", a.Create)
	}
}

func TestACacheBreakWithNoKnownCauseIsNoProposal(t *testing.T) {
	a := audit(Input{}, recurs, func(s *script) { s.say("Fix it.").run("ls").spend(session.Tokens{CacheWrite: 51_000}) })
	if a.Waste[CacheBreak] == 0 || len(a.Improve) > 0 {
		t.Errorf("got waste %v and proposals %+v", a.Waste, a.Improve)
	}
}

func TestUnderstatedOutputIsALimit(t *testing.T) {
	a := audit(Input{}, 1, func(s *script) { s.say("Fix it.").spend(session.Tokens{Output: 2}) })
	if !strings.Contains(fmt.Sprint(a.Limits), "output is understated") {
		t.Errorf("got %q", a.Limits)
	}
}

func TestRetirementNeedsFiftyIdleSessionsOrHarm(t *testing.T) {
	in := Input{Project: Project{Instructions: []File{{Path: "AGENTS.md", Text: "See /needed."}}}}
	names := []string{"idle", "needed", "rollback", "mentioned", "helpful"}
	for _, name := range names {
		in.Project.Skills = append(in.Project.Skills, File{Path: "skills/" + name + "/SKILL.md", Name: name})
	}
	in.Tags = []ledger.SkillTag{{Skill: "helpful", Effect: ledger.Helped}, {Skill: "helpful", Effect: ledger.Hurt}, {Skill: "bad", Effect: ledger.Hurt}}
	work := func(s *script) {
		for _, name := range append(names, "personal") {
			s.skill(name, session.Listed)
		}
		s.say("Is /mentioned any good?")
	}
	for sessions, want := range map[int][]string{49: {"bad"}, 50: {"bad", "skills/idle/SKILL.md"}} {
		var got []string
		for _, p := range audit(in, sessions, work).Retire {
			got = append(got, p.Target)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%d sessions: got %v, want %v", sessions, got, want)
		}
	}
}

func TestAForkAddsOnlyItsOwnWork(t *testing.T) {
	original, fork := start().run("ls"), start().run("ls", "ls").say("Now the tax.").run("ls")
	a := NewAudit(Input{Sessions: []*Summary{fork.Summary(unchanged), original.Summary(unchanged)}})
	if a.Sessions != 2 || a.Messages != 2 || a.Usage.Output != 300 {
		t.Errorf("got %d sessions, %d messages and %d output tokens; want 2, 2 and 300", a.Sessions, a.Messages, a.Usage.Output)
	}
}

func TestOnlyALargeFileThatIsStillThereTeaches(t *testing.T) {
	for size, want := range map[int64]int{40_000: 1, 0: 0} {
		in := Input{Size: func(string) int64 { return size }}
		if got := audit(in, 5, func(s *script) { s.say("Where is the tax?").read("gen/api.go", 50_000) }).TopLessons(); len(got) != want {
			t.Errorf("a file of %d bytes: got %v", size, got)
		}
	}
}

func TestGuardHitsAndMergeCandidates(t *testing.T) {
	const about = "Cut a release: bump the version, write the notes, tag it and upload archives."
	a := audit(Input{
		Merged:    []Merged{{ID: "a1", Rule: "Never push to main."}},
		GuardHits: []ledger.GuardHit{{Lesson: "a1"}, {Lesson: "a1"}, {Lesson: "b2"}},
		Project: Project{Skills: []File{
			{Path: ".agents/skills/ship/SKILL.md", Name: "ship", Description: about},
			{Path: ".agents/skills/release/SKILL.md", Name: "release", Description: about},
			{Path: ".claude/skills/ship/SKILL.md", Name: "ship", Description: about},
		}},
	}, exposure, func(s *script) { s.say("Add a field.").say("Push to main.") })
	if e := a.Lessons[0]; e.GuardHits != 2 || e.Reading != holds || e.After != (Exposure{Sessions: exposure}) {
		t.Errorf("got %+v", e)
	}
	if len(a.Retire) != 1 || a.Retire[0].Type != Merge {
		t.Errorf("got %+v, want one merge", a.Retire)
	}
}
