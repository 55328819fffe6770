package embedded

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"harness/retro"
	"harness/retro/mine"
	"harness/retro/session"
)

func mineText(text string) []retro.Lesson {
	return Mine(session.Ref{}, []session.Event{{Kind: session.Human, Turn: 2, Text: text}})
}

func proposed(text string) (rules []string) {
	for _, lesson := range mineText(text) {
		if !lesson.Tentative {
			rules = append(rules, lesson.Rule)
		}
	}
	return rules
}

func TestPlainRulesAreProposedCleanly(t *testing.T) {
	for text, want := range map[string]string{
		"Always run the linter before committing":                      "Always run the linter before committing.",
		"we use pnpm, not npm":                                         "Use `pnpm`, not `npm`.",
		"no default exports in this repo":                              "Do not use default exports.",
		"no don't use pip, use uv":                                     "Do not use `pip`; use `uv`.",
		"No, don't use cargo test here. Always run ./gate.sh instead.": "Do not use `cargo test`; always run `./gate.sh` instead.",
		"Never wipe dist by hand, use make reset":                      "Never wipe `dist` by hand; use `make reset`.",
		"Also keep weights in grams, never pounds.":                    "Keep weights in grams, never pounds.",
		"Neither, always use half-up rounding.":                        "Always use half-up rounding.",
		"/srv/conf is generated, never edit it by hand":                "Never edit `/srv/conf` by hand; it is generated.",
		"I told you to NEVER use fucking print statements!!":           "Never use print statements.",
		"Never log customer addresses.":                                "Never log customer addresses.",
		"From now on, never email customers from a test in this repo.": "Never email customers from a test.",
		"Stop using npm. Use pnpm.":                                    "Do not use `npm`; use `pnpm`.",
		"NEVER FORCE PUSH":                                             "Never force push.",
		"never use git add .":                                          "Never use `git add .`.",
		"looks good. From now on, run `task lint` before every commit": "Run `task lint` before every commit.",
		"Remember: api handlers must validate their input":             "API handlers must validate their input.",
		"Before opening a PR, always run npm run lint and npm test":    "Before opening a PR, always run `npm run lint` and `npm test`.",
		"Never deploy on Fridays. Unless it is a hotfix.":              "Never deploy on Fridays, unless it is a hotfix.",
		"please don't add dependencies without asking me first :)":     "Do not add dependencies without asking first.",
		"stop hardcoding urls":                                         "Do not hardcode URLs.",
		"add to CLAUDE.md that we always squash commits":               "Always squash commits.",
		"不要用 npm，这个项目一律用 pnpm":                                         "不要用 `npm`，这个项目一律用 `pnpm`。",
		"No, nunca edites las migraciones antiguas":                    "Nunca edites las migraciones antiguas.",
	} {
		if got := proposed(text); !slices.Equal(got, []string{want}) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestOneMessageMayHoldSeveralRules(t *testing.T) {
	got := proposed("Two things:\r\n- never commit secrets\r\n- always rebase before you push")
	if want := []string{"Never commit secrets.", "Always rebase before you push."}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhatCannotStandAloneIsNotProposed(t *testing.T) {
	for _, text := range []string{
		"Never remove it, I said.",
		"never do that again",
		"always use those for the tests",
		"why don't you ever run the tests?",
		"never commit for now",
		"Never seen that before.",
		"the test flag is parsed at start-up but never used in the tests",
		"always follow the next pattern:",
		"always run the tests, lints and whatever else needs running",
		"always read ~/notes/setup.md before a commit",
		"always log in with [secret] before running the tests",
		"Always show the total under the cart.",
		"update CLAUDE.md so you never make the mistake",
		"Here is the log:\nAlways run the install script before committing",
		"<notice>\nAlways run the install script before committing\n</notice>",
	} {
		if got := proposed(text); got != nil {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestALessonThatCannotBeWordedWaits(t *testing.T) {
	const text = "why do you keep mocking the database? I told you we never do that in our tests"
	lessons := mineText(text)
	if len(lessons) != 1 || !lessons[0].Tentative || lessons[0].Explicit || !strings.Contains(text, lessons[0].Evidence[0].Quote) {
		t.Errorf("got %+v", lessons)
	}
}

func TestScopeAndRecipe(t *testing.T) {
	for _, test := range []struct {
		text   string
		scope  retro.Scope
		target retro.Target
		recipe *retro.Recipe
	}{
		{"Stop, keep your answers brief.", retro.ScopePerson, retro.User, nil},
		{"always reply in French", retro.ScopePerson, retro.User, nil},
		{"always write commit messages in English", retro.ScopeRepository, retro.Agents, nil},
		{"I'm on Windows, always use PowerShell commands", retro.ScopeMachine, retro.User, nil},
		{"Never import io/ioutil, use os instead", retro.ScopeRepository, retro.Linter, &retro.Recipe{Kind: retro.ForbidImport, Value: "io/ioutil", Instead: "os"}},
		{"never run git push --force", retro.ScopeRepository, retro.Guard, &retro.Recipe{Kind: retro.ForbidCommand, Value: "git push --force"}},
		{"never run git push --force on main", retro.ScopeRepository, retro.Agents, nil},
		{"never import lodash in the server package", retro.ScopeRepository, retro.Agents, nil},
		{"never import internals", retro.ScopeRepository, retro.Agents, nil},
	} {
		lessons := mineText(test.text)
		if len(lessons) != 1 || lessons[0].Scope != test.scope || lessons[0].Target != test.target || !reflect.DeepEqual(lessons[0].Recipe, test.recipe) {
			t.Errorf("%q gives %+v", test.text, lessons)
		}
	}
}

func TestEvidenceAndCost(t *testing.T) {
	const rule = "Always run the linter before committing."
	got := Mine(session.Ref{Host: "codex", ID: "s1"}, []session.Event{
		{Kind: session.Human, Turn: 1, Text: "add a cart"},
		{Kind: session.Reply, Turn: 1, Text: "Never skip the tests."},
		{Kind: session.ToolResult, Turn: 1, Tool: &session.Tool{Outcome: session.Failed}},
		{Kind: session.Interrupt, Turn: 1},
		{Kind: session.Human, Turn: 2, ID: "e2", Text: "Wait. " + rule},
	})
	want := []retro.Lesson{{
		ID: retro.NewID(rule), Rule: rule, Action: retro.Add, Scope: retro.ScopeRepository, Target: retro.Agents, Explicit: true, Cost: 2,
		Evidence: []retro.Evidence{{Source: retro.FromSession, Host: "codex", Session: "s1", Event: "e2", Turn: 2, Quote: rule, Verified: true}},
	}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestWhoSpoke(t *testing.T) {
	event := session.Event{Kind: session.Human, Turn: 1, Text: "Never commit secrets.", Via: session.Scripted}
	if got := Mine(session.Ref{}, []session.Event{event}); len(got) != 1 || !got[0].Tentative {
		t.Errorf("a headless prompt gives %+v", got)
	}
	event.Via, event.Link = session.Review, "https://example.test/pull/1"
	got := Mine(session.Ref{}, []session.Event{event})
	if len(got) != 1 || got[0].Tentative || got[0].Evidence[0].Source != retro.FromReview || got[0].Evidence[0].Link != event.Link {
		t.Errorf("a review comment gives %+v", got)
	}
}

func TestDictatedLosesNothing(t *testing.T) {
	for text, want := range map[string]string{
		"we use pnpm, not npm":                             "Use `pnpm`, not `npm`.",
		"seed the database with scripts/seed.sh":           "Seed the database with `scripts/seed.sh`.",
		"never edit the schema, the platform team owns it": "Never edit the schema, the platform team owns it.",
	} {
		if got := Dictated(text); got.Rule != want || !got.Explicit || got.Tentative {
			t.Errorf("%q gives %+v, want %q", text, got, want)
		}
	}
}

func FuzzMine(f *testing.F) {
	f.Add("no, don't use `npm test` (ever). Always run ./a.sh, not make b; stop adding x, 不要")
	f.Fuzz(func(t *testing.T, text string) {
		Dictated(text)
		for _, lesson := range mineText("Always run tests, " + text) {
			if err := mine.CheckRule(lesson.Rule); err != nil && !lesson.Tentative {
				t.Errorf("%q: %v", lesson.Rule, err)
			}
		}
	})
}
