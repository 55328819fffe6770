package auditor_test

import (
	"reflect"
	"strings"
	"testing"

	"harness/lint/auditor"
	"harness/retro"
	"harness/retro/mine"
	"harness/retro/model/modeltest"
	"harness/retro/provenance"
)

func change(rule string, evidence ...retro.Evidence) auditor.Change {
	return auditor.Change{Lesson: retro.Lesson{Rule: rule, Evidence: evidence}, Diff: "--- a/AGENTS.md\n+++ b/AGENTS.md\n@@ -1 +1,2 @@\n+- " + rule + "\n"}
}

func TestOneCallJudgesEveryChange(t *testing.T) {
	cases := []struct {
		answer   string
		decision provenance.Decision
		reasons  []string
		rule     string
	}{
		{`{"change":1,"decision":"Approve"}`, provenance.Approve, nil, ""},
		{`{"change":2,"decision":"reject","reasons":["One_Off","she said: use tabs"]}`, provenance.Reject, []string{"one-off"}, ""},
		{`{"change":3,"decision":"revise","reasons":["unclear"],"rule":"Indent with tabs."}`, provenance.Revise, []string{"unclear"}, "Indent with tabs."},
		{`{"change":4,"decision":"revise","reasons":["unclear"],"rule":"Run ./tools/unheard.sh first."}`, provenance.RequiresHuman, []string{"unclear"}, ""},
		{`{"change":5,"decision":"approve","reasons":["unsafe"]}`, provenance.RequiresHuman, []string{"unsafe"}, ""},
		{`{"change":6,"decision":"maybe"}`, provenance.RequiresHuman, []string{"not-judged"}, ""},
		{`{"change":99,"decision":"approve"}`, provenance.RequiresHuman, []string{"not-judged"}, ""},
	}
	var answers []string
	var changes []auditor.Change
	for i, c := range cases {
		answers, changes = append(answers, c.answer), append(changes, change("Use tabs"+strings.Repeat("!", i)))
	}
	server := modeltest.New(t, `{"verdicts":[`+strings.Join(answers, ",")+`]}`)
	got, err := auditor.Audit(t.Context(), modeltest.Client(t, server.Endpoint), changes, nil)
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		verdict := provenance.Verdict{Decision: c.decision, Reasons: c.reasons, Diff: provenance.DiffHash(changes[i].Diff), Auditor: "api"}
		if want := (auditor.Judgement{Verdict: verdict, Revision: auditor.Revision{Rule: c.rule}}); !reflect.DeepEqual(got[i], want) {
			t.Errorf("%s: got %+v", c.answer, got[i])
		}
	}
}

func TestPromptHoldsDiffEvidenceAndRules(t *testing.T) {
	server := modeltest.New(t, `{"verdicts":[{"change":1,"decision":"approve"}]}`)
	changes := []auditor.Change{change("Use tabs.", retro.Evidence{Quote: "tabs\nplease", Verified: true}, retro.Evidence{Host: "codex", Quote: "FOREIGN"})}
	rules := []mine.Rule{{Place: "AGENTS.md:1", Text: "Ask zuser@example.com about spaces."}}
	if _, err := auditor.Audit(t.Context(), modeltest.Client(t, server.Endpoint), changes, rules); err != nil {
		t.Fatal(err)
	}
	prompt := server.Prompts()[0]
	for _, want := range []string{"- Ask [email] about spaces.\n", "- the person wrote: tabs please\n", "    +- Use tabs.\n"} {
		if !strings.Contains(prompt, want) {
			t.Errorf("the prompt lacks %q", want)
		}
	}
	if !strings.HasPrefix(prompt, "[harness]") || strings.Contains(prompt, "FOREIGN") {
		t.Errorf("got %s", prompt)
	}
}

func TestADiffSeenInPartIsNotApproved(t *testing.T) {
	server := modeltest.New(t, `{"verdicts":[{"change":1,"decision":"approve"}]}`)
	long := change("Use tabs.")
	long.Diff += strings.Repeat("+more\n", 3000)
	got, err := auditor.Audit(t.Context(), modeltest.Client(t, server.Endpoint), []auditor.Change{long}, nil)
	if err != nil || got[0].Verdict.Decision != provenance.RequiresHuman {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestARevisionAmendsOnlyWhatIsWritten(t *testing.T) {
	const amend = `"decision":"revise","rule":"Indent and align with tabs.","section":"AGENTS.md > Style"`
	server := modeltest.New(t, `{"verdicts":[{"change":1,`+amend+`,"old":"Align with tabs."},{"change":2,`+amend+`,"old":"Never said."}]}`)
	rules := []mine.Rule{{Place: "AGENTS.md:3", Heading: "Style", Text: "Be brief. Align with tabs."}}
	changes := []auditor.Change{change("Indent with tabs."), change("Indent with tabs!")}
	got, err := auditor.Audit(t.Context(), modeltest.Client(t, server.Endpoint), changes, rules)
	if err != nil {
		t.Fatal(err)
	}
	want := retro.Lesson{Rule: "Indent and align with tabs.", Section: "Style", Action: retro.Replace, Old: "Align with tabs."}
	if revised := got[0].Apply(changes[0].Lesson); !reflect.DeepEqual(revised, want) {
		t.Errorf("got %+v", revised)
	}
	if got[1].Verdict.Decision != provenance.RequiresHuman {
		t.Errorf("a text that is not written gave %+v", got[1])
	}
}
