package learn

import (
	"slices"
	"testing"
)

func TestSubtree(t *testing.T) {
	exists := func(path string) bool {
		return slices.Contains([]string{"apps", "apps/api", "apps/api/AGENTS.md", "apps/api/db", "apps/web"}, path)
	}
	for rule, want := range map[string]string{
		"In apps/api, keep handlers free of SQL.":          "apps/api",
		"Never log customer addresses in `apps/api/db/`.":  "apps/api",
		"Use cents for prices under apps/api.":             "apps/api",
		"Use cents for prices in apps/web.":                "",
		"Use cents for prices in apps/api and apps/web.":   "",
		"Put migrations in apps/api/db.":                   "",
		"Open database connections only in apps/api.":      "",
		"Never import apps/api from the front end.":        "",
		"Use cents in apps/api, but floats in `apps/web`.": "",
	} {
		if got := subtree(rule, exists); got != want {
			t.Errorf("subtree(%q) = %q, want %q", rule, got, want)
		}
	}
}
