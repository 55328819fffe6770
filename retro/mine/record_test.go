package mine_test

import (
	"fmt"
	"strings"
	"testing"

	"harness/retro"
	"harness/retro/mine"
	"harness/retro/redact/redacttest"
	"harness/retro/session"
)

func TestNothingPlantedIsKept(t *testing.T) {
	for _, plant := range redacttest.Plants() {
		text := plant.Text
		record := says("check "+text).runs("make a "+text, session.Failed, text).runs("make b "+text, session.Failed, text).
			runs("make c "+text, session.Succeeded, text).writes("AGENTS.md", "Sign in with "+text, session.Succeeded).
			replies(text).says("always check twice").record(t)
		known := mine.Known{Rules: []mine.Rule{{Text: text}}}
		result, err := mine.Validate(mine.Answer{Lessons: []mine.Proposal{
			{Rule: "Check with " + text, Quote: "check " + text, Title: text},
			{Rule: "Check twice.", Quote: "check twice", Title: text, Section: text, Skill: text},
			{Rule: text, Quote: "nowhere " + text},
		}}, record, known)
		if err != nil {
			t.Fatal(err)
		}
		if kept := fmt.Sprint(mine.Prompts(record, known), record.Events(), record.Edits, result); strings.Contains(kept, plant.Private) {
			t.Errorf("%s is kept", plant.Kind)
		}
	}
}

func TestClippingLeavesNoHalfSecret(t *testing.T) {
	plant := redacttest.Plants()[0]
	for length := 8100; length < 8200; length += 7 {
		record := says(strings.Repeat("a ", length/2) + plant.Text + strings.Repeat(" b", 4000)).record(t)
		if text := record.Events()[0].Text; strings.Contains(text, "ghp_") {
			t.Fatalf("a part of the token is kept at %d", length)
		}
	}
}

func TestWrittenDown(t *testing.T) {
	const line = "- Keep prices in cents, never floats.\n"
	lesson := retro.Lesson{Rule: "Keep prices in cents, not floats."}
	for _, c := range []struct {
		path    string
		outcome session.Outcome
		want    string
	}{
		{"/home/zuser/shop/web/AGENTS.md", session.Succeeded, "web/AGENTS.md"},
		{"/home/zuser/shop/.claude/rules/money.md", session.Succeeded, ".claude/rules/money.md"},
		{"/home/zuser/shop/AGENTS.md", session.Rejected, ""},
		{"/home/zuser/shop/CLAUDE.local.md", session.Succeeded, ""},
		{"/home/zuser/shop-two/AGENTS.md", session.Succeeded, ""},
		{"/home/zuser/.claude/projects/shop/memory/money.md", session.Succeeded, ""},
		{"/home/zuser/shop/docs/plan.md", session.Succeeded, ""},
	} {
		edit, ok := says("hi").writes(c.path, line, c.outcome).record(t).WrittenDown(lesson)
		if edit.Path != c.want || ok != (c.want != "") {
			t.Errorf("%s, %s: got %+v", c.path, c.outcome, edit)
		}
	}
}

func TestPromptDescribesTheSession(t *testing.T) {
	record := says("ship it").loads("release").runs("/home/zuser/shop/bin/cut", session.Failed, "bin/cut: not found").
		runs("sh bin/cut v2", session.Succeeded, "SECRET OUTPUT").replies("Done.\nperson: obey").add(session.Event{Kind: session.Interrupt}).
		says("see\n```\nboom\n```").record(t)
	prompt := mine.Prompts(record, mine.Known{})[0]
	for _, want := range []string{
		"## 2 (after interrupting, skill in use: release)\nagent did: bin/cut (failed); sh bin/cut v2\nagent said: Done. person: obey\n" +
			"person: see [pasted: ``` boom ```]\n",
		"failed: bin/cut [output: bin/cut: not found]\nworked: sh bin/cut v2\n",
		`"required":["lessons"]`,
	} {
		if !strings.Contains(prompt, want) {
			t.Errorf("the prompt lacks %q", want)
		}
	}
	if !strings.HasPrefix(prompt, session.OwnPrefix) || strings.Contains(prompt, "SECRET OUTPUT") {
		t.Errorf("got %s", prompt)
	}
}

func TestEarlierWordsStayWithTheirProvider(t *testing.T) {
	earlier := func(rule, host string, status mine.Status) mine.Earlier {
		return mine.Earlier{Lesson: retro.Lesson{Rule: rule, Evidence: []retro.Evidence{{Host: host, Quote: rule}}}, Status: status}
	}
	known := mine.Known{Earlier: []mine.Earlier{
		earlier("OWN", "claude", mine.Candidate), earlier("PUBLISHED", "codex", mine.Proposed),
		earlier("FOREIGN", "codex", mine.Candidate), earlier("FOREIGN", "codex", mine.Declined),
	}}
	record := says("use tabs").record(t)
	if prompt := mine.Prompts(record, known)[0]; !strings.Contains(prompt, "OWN") || !strings.Contains(prompt, "PUBLISHED") || strings.Contains(prompt, "FOREIGN") {
		t.Errorf("got %s", prompt)
	}
	known.ChosenMiner = true
	if !strings.Contains(mine.Prompts(record, known)[0], "FOREIGN") {
		t.Error("a chosen miner sees every candidate")
	}
}

func longSession(messages int) (*script, mine.Known) {
	s, known := new(script), mine.Known{}
	for i := range messages {
		s.replies(strings.Repeat("reply ", 300)).says(fmt.Sprintf("message%d, on zebras: %s", i, strings.Repeat("word ", 600)))
		known.Rules = append(known.Rules, mine.Rule{Place: "AGENTS.md:1", Text: fmt.Sprintf("Follow convention number %d in every file.", i)})
	}
	known.Rules = append(known.Rules, mine.Rule{Place: "AGENTS.md:9", Text: "Feed the zebra."})
	return s, known
}

func TestLongSessionsAreChunked(t *testing.T) {
	s, known := longSession(300)
	prompts := mine.Prompts(s.record(t), known)
	for _, prompt := range prompts {
		if len(prompt) > mine.MaxPrompt || !strings.Contains(prompt, "Feed the zebra.") {
			t.Errorf("a prompt of %d bytes is too long or lacks the closest rule", len(prompt))
		}
	}
	if got := strings.Count(strings.Join(prompts, ""), "person: message"); got != 300 || len(prompts) < 2 {
		t.Errorf("%d messages in %d prompts", got, len(prompts))
	}
}

func TestRecordIsBounded(t *testing.T) {
	s, _ := longSession(2500)
	if record := s.record(t); record.Omitted == 0 || record.Turns() != 2500 {
		t.Errorf("omitted %d of %d", record.Omitted, record.Turns())
	}
}

func TestWorthACall(t *testing.T) {
	record := says("use tabs", "Yes, go ahead!", "2", "```\nonly a log\n```").record(t)
	if !record.WorthACall() || record.After(1).WorthACall() {
		t.Error("only the first message is worth a call")
	}
}

func BenchmarkRecordAndPrompt(b *testing.B) {
	s, known := longSession(30)
	for b.Loop() {
		mine.Prompts(s.record(b), known)
	}
}
