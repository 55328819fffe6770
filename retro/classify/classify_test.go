package classify

import (
	"slices"
	"strings"
	"testing"

	"harness/retro/session"
)

func TestClasses(t *testing.T) {
	for want, texts := range map[Class][]string{
		Lesson: {
			"/srv/conf is generated, never edit it by hand",
			"no default exports in this repo",
			"不要用 npm，这个项目一律用 pnpm",
			"ＡＬＷＡＹＳ ｒｕｎ ｔｈｅ ｌｉｎｔｅｒ！",
			"we use ruff, not flake8",
			"# always vendor the fonts",
			"Don’t commit to main",
			"Никогда не удаляй миграции",
		},
		OneOff: {"no, I meant the second table", "that still doesn't work, same error", "revert it, the page is broken now"},
		None: {
			"", " \n", "👍", "\xff\xfe",
			"no, it passes now, thanks",
			"No worries, 続けてください",
			"add an undo button", "stop the dev server", "what's wrong with this regex?",
			"The logo should always link to the home page.",
		},
	} {
		for _, text := range texts {
			if got := Score(Message{Text: text}); got.Class != want || got.Score < 0 || got.Score > 1 {
				t.Errorf("%q is %s with score %.2f, want %s", text, got.Class, got.Score, want)
			}
		}
	}
}

func TestPastedRulesAreNotLessons(t *testing.T) {
	for _, text := range []string{
		"summarise:\n```\nAlways run the linter before committing.\n```",
		"> Never push to main.",
		"# Release plan\n\nNever push to main.",
		"You are a release manager. Always sign your commits.",
	} {
		if Score(Message{Text: text}).Class == Lesson {
			t.Errorf("%q is a lesson", text)
		}
	}
}

func TestContextTipsAnUnclearMessage(t *testing.T) {
	const text = "the file in the lib folder"
	if got := Score(Message{Text: text, First: true}).Class; got != None {
		t.Errorf("as the first message it is %s", got)
	}
	if got := Score(Message{Text: text, Rejection: true, AfterInterrupt: true}).Class; !got.IsPushBack() {
		t.Errorf("as feedback on a rejected call it is %s", got)
	}
}

func TestRemember(t *testing.T) {
	for text, want := range map[string]bool{
		"remember this: the seed job needs redis": true,
		"ok. Save that to your memory":            true,
		"记住，测试要在容器里跑":                             true,
		"add a remember me checkbox":              false,
		"remember that bug from Monday?":          false,
		"I don't remember the flag":               false,
		"> Remember to rotate your keys":          false,
	} {
		if got := Score(Message{Text: text}).Remember; got != want {
			t.Errorf("Remember(%q) = %v", text, got)
		}
	}
}

func TestSentencesPointIntoTheMessage(t *testing.T) {
	const rule = "Always run `git add . ` first, e.g. before a commit."
	for _, text := range []string{
		"  ok. " + rule + " Thanks!\r\n",
		rule + "\n" + strings.Repeat("12:00:01 worker[3] tick=é\n", 40000),
		"```\n" + strings.Repeat("x := 1 // é\n", 40000) + "```\n" + rule,
	} {
		found := false
		for _, s := range Score(Message{Text: text}).Sentences {
			if !strings.HasPrefix(text[s.Start:], s.Text) {
				t.Errorf("%q is not at byte %d", s.Text, s.Start)
			}
			found = found || s.Text == rule && !s.Pasted
		}
		if !found {
			t.Errorf("the rule is not a typed sentence of %.40q", text)
		}
	}
}

func TestTracker(t *testing.T) {
	var tracker Tracker
	var got []Message
	shell := &session.Tool{Verb: session.Shell}
	for _, event := range []session.Event{
		{Kind: session.Human, Turn: 1, Text: "a"},
		{Kind: session.Reply, Text: "On it."},
		{Kind: session.ToolCall, Tool: shell},
		{Kind: session.Human, Agent: "explore", Text: "a subagent's prompt"},
		{Kind: session.Reply, Agent: "explore", Text: "a subagent's reply"},
		{Kind: session.Interrupt},
		{Kind: session.Human, Turn: 2, Text: "b"},
		{Kind: session.Human, Turn: 3, Text: "c", Via: session.Rejection},
	} {
		if message, ok := tracker.Observe(event); ok {
			got = append(got, message)
		}
	}
	want := []Message{
		{Text: "a", First: true},
		{Text: "b", PrevReply: "On it.", PrevTool: shell, AfterInterrupt: true},
		{Text: "c", PrevReply: "On it.", PrevTool: shell, Rejection: true},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// A phrase that is not in normal form, or is too long, would never match.
func TestEveryPhraseOfTheLexiconMatches(t *testing.T) {
	for key, m := range lexicon() {
		text := strings.NewReplacer("<number>", "7", "<rules>", "AGENTS.md", "<doc>", "a.md", "<flag>", "--x").Replace(key)
		if want := m.anywhere | m.opening | m.stem; CuesOf(text)&want != want || key == "" {
			t.Errorf("%q never matches", key)
		}
	}
}

func TestWeightsFitTheTable(t *testing.T) {
	if want := 2 * (headerNumbers + int(Heads)<<SlotBits); len(weights) != want || want > 2<<20 {
		t.Errorf("weights.bin has %d bytes, want %d and at most 2 MB", len(weights), want)
	}
}

func FuzzScore(f *testing.F) {
	f.Add("no, don't. Use `x`!\n```\n# A\n不要。")
	f.Fuzz(func(t *testing.T, text string) {
		if score := Score(Message{Text: text}).Score; !(score >= 0 && score <= 1) {
			t.Errorf("score %v", score)
		}
	})
}

func BenchmarkScore(b *testing.B) {
	for name, text := range map[string]string{
		"short":       "No, don't call the mailer directly. Always go through the queue.",
		"1MB prose":   strings.Repeat("We should always check that the tests pass before we push anything. ", 15000),
		"1MB log":     strings.Repeat("12:00:01 worker[3] finished job=4411 in 12ms\n", 23000),
		"1MB Chinese": strings.Repeat("这个页面的按钮还是不能点击，请再检查一下。", 16000),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Score(Message{Text: text})
			}
		})
	}
}

func BenchmarkFirstUse(b *testing.B) {
	for b.Loop() {
		indexLexicon()
	}
}
