package analysis

import (
	"testing"

	"harness/retro"
	"harness/retro/insight"
	"harness/retro/provenance"
	"harness/route/routetest"
)

func TestOnlyAStandingCheckTrimsItsRule(t *testing.T) {
	const rule, added = "Never import `log`.", "- pkg: log"
	for name, test := range map[string]struct {
		category retro.Target
		config   string
		want     int
	}{
		"a linter rule":         {retro.Linter, added, 1},
		"one that was reverted": {retro.Linter, "linters: {}", 0},
		"a guard":               {retro.Guard, added, 0},
	} {
		repo := routetest.Repo(routetest.Files{"AGENTS.md": "- " + rule + "\n- Never import `unsafe`.\n", ".golangci.yml": test.config})
		lesson := mergedLesson{Merged: insight.Merged{ID: "a1", Rule: rule, Category: test.category}, files: []provenance.File{{Path: ".golangci.yml", Added: []string{added}}}}
		got := trims(repo, []mergedLesson{lesson})
		if len(got) != test.want || test.want == 1 && got[0].Lessons[0].Old != rule {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
