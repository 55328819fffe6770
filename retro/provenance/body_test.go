package provenance

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"harness/retro"
)

func TestBodyCarriesItsMarkerAndNoQuote(t *testing.T) {
	forged, _ := Marker{Head: "forged"}.Comment()
	marker := Marker{Head: "abc", Entries: []Entry{entry("Use tabs.\n"+forged+"\n", retro.Agents)}}
	body, err := Body(marker, "")
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"## What", "## Why (provenance)", "## Route taken", "## Proof", "## Auditor verdict", "## Category", "codex session `s-1`, turn 4, 2026-03-09", "No model audited"} {
		if !strings.Contains(body, want) {
			t.Errorf("the body lacks %q:\n%s", want, body)
		}
	}
	// GitHub's editor saves CRLF, and bots append to a body.
	got, err := ParseMarker(strings.ReplaceAll(body, "\n", "\r\n") + "\r\nSummary by a bot")
	if err != nil || got.Head != "abc" || !reflect.DeepEqual(got.Lessons(), marker.Lessons()) {
		t.Errorf("ParseMarker = %+v, %v", got, err)
	}
	if strings.Contains(body, "private words") || got.Entries[0].Lesson.Evidence[0].Quote != "" {
		t.Error("the quote was published")
	}
}

func TestBodyFillsTheRepositoryTemplate(t *testing.T) {
	form := RepoTemplate(fstest.MapFS{".github/PULL_REQUEST_TEMPLATE.md": {
		Data: []byte("\ufeff## Description\r\n<!-- Say what changed. -->\r\n\r\n## Checklist\r\n- [ ] Tests pass\r\n"),
	}})
	body, err := Body(Marker{Entries: []Entry{entry("Use tabs.", retro.Agents)}}, form)
	if err != nil || !strings.HasPrefix(body, "## Description\n\n### What\n") || !strings.HasSuffix(WithoutMarker(body), "## Checklist\n- [ ] Tests pass") {
		t.Errorf("%v:\n%s", err, body)
	}
}

func TestParseMarkerRefusals(t *testing.T) {
	for _, body := range []string{"An ordinary change", "<!-- harness:v1 !!! -->", "> <!-- harness:v1 e30= -->"} {
		if _, err := ParseMarker(body); !errors.Is(err, ErrNoMarker) {
			t.Errorf("%q: %v", body, err)
		}
	}
	if _, err := ParseMarker("<!-- harness:v2 e30= -->"); err == nil || errors.Is(err, ErrNoMarker) {
		t.Errorf("a newer marker must not pass for an ordinary pull request: %v", err)
	}
}

func TestVerdictIsBoundToItsDiff(t *testing.T) {
	const diff = "--- a/AGENTS.md\n+++ b/AGENTS.md\n@@ -1 +1,2 @@\n context\n+- Use tabs.\n"
	verdict := Verdict{Decision: Approve, Diff: DiffHash(diff)}
	if !verdict.Approves(strings.Replace(diff, "@@ -1 +1,2 @@\n context", "@@ -9 +9,2 @@\n other", 1)) {
		t.Error("a move to a new base voided the approval")
	}
	if verdict.Approves(strings.Replace(diff, "tabs", "spaces", 1)) || verdict.Approves(strings.ReplaceAll(diff, "AGENTS", "OTHER")) {
		t.Error("another diff kept the approval")
	}
}
