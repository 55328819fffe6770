package codex_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"harness/retro/host/registry"
	"harness/retro/session"
)

func TestRolloutWithoutPayloads(t *testing.T) {
	started := time.Date(2025, 8, 20, 9, 0, 0, 0, time.UTC)
	for name, want := range map[string][]string{
		"bare.jsonl": {
			"1 Add a legend.", "1 yarn test", "1 yarn test failed no such script", "1 It fails.",
			"2 Try again.", "2 It fails.", "3 Try again.",
		},
		"bare-prose.jsonl": {"1 Add a legend."},
	} {
		ref, err := registry.Open("testdata/"+name, "")
		if err != nil || ref.Host != "codex" || ref.ID != "early" || ref.Dir != "/code/my atlas" || ref.Branch != "main" {
			t.Fatalf("%s: %+v, %v", name, ref, err)
		}
		var got []string
		coverage, err := registry.Read(ref, session.Query{Kinds: session.AllKinds}, func(e session.Event) {
			switch e.Kind {
			case session.ToolCall:
				e.Text = e.Tool.Command
			case session.ToolResult:
				e.Text = fmt.Sprint(e.Tool.Command, " ", e.Tool.Outcome, " ", e.Text)
			default:
			}
			if got = append(got, fmt.Sprint(e.Turn, " ", e.Text)); !e.Time.Equal(started) {
				t.Errorf("%s: %q is dated %v", name, e.Text, e.Time)
			}
		})
		if err != nil || !slices.Equal(got, want) || coverage.Skipped[session.SkipMalformed] > 0 {
			t.Errorf("%s: got %q, %+v, %v", name, got, coverage, err)
		}
	}
}
