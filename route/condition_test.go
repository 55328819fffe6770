package route_test

import (
	"strings"
	"testing"

	"harness/retro"
	"harness/route"
	"harness/route/routetest"
)

func TestACheckAsksNoMoreThanItsRule(t *testing.T) {
	repo := routetest.Repo(routetest.Files{
		".golangci.yml": "version: \"2\"\n", "main.go": "", "store/a.go": "", "api/a.go": "", "Makefile": "all:\n",
	})
	for _, c := range []struct {
		rule         string
		kind         retro.RecipeKind
		value, shows string
		lacks        string
	}{
		{"Never commit directly on main.", retro.ForbidCommand, "git commit", "branch: main", ""},
		{"Never push to the `next` branch.", retro.ForbidCommand, "git push", "branch: next", ""},
		{"Never push to main.", retro.ForbidCommand, "git push origin main", "command: git push origin main", "branch:"},
		{"Never commit to main or a release branch.", retro.ForbidCommand, "git commit", `condition ("to main")`, "command:"},
		{"Never run `go test` without `-race`.", retro.ForbidCommand, "go test", "- go test -race", ""},
		{"Always run `go test -race`, never plain `go test`.", retro.ForbidCommand, "go test", "- go test -race", ""},
		{"Never run `git push`, least of all `git push -f`.", retro.ForbidCommand, "git push", "command: git push", "except"},
		{"Never commit unless asked.", retro.ForbidCommand, "git commit", `condition ("unless")`, "command:"},
		{"Never use npm; run pnpm when a package is missing.", retro.ForbidCommand, "npm", "command: npm", ""},
		{"Never import `os/exec` in `api`.", retro.ForbidImport, "os/exec", "path-except: ^api/", ""},
		{"Never import `os/exec`; use the helper in `api`.", retro.ForbidImport, "os/exec", "pkg: os/exec", "path-except"},
		{"Never import `os/exec` outside `store/`.", retro.ForbidImport, "os/exec", "- path: ^store/", "Older than"},
		{"Never call `panic` except at start-up.", retro.ForbidCall, "panic", `condition ("except")`, "forbidigo"},
		{"Never run `rm -rf build`.", retro.AddTask, "rm -rf build", "the rule forbids", "Makefile"},
		{"Always run `go vet ./...`.", retro.AddTask, "go vet ./...", "+\tgo vet ./...", ""},
	} {
		routing := route.Options(repo, retro.Lesson{Rule: c.rule, Explicit: true, Recipe: &retro.Recipe{Kind: c.kind, Value: c.value}})
		got := strings.Join(routing.Declined, "\n") + "\n" + route.Diff(routing.Options[0].Edits)
		if !strings.Contains(got, c.shows) || c.lacks != "" && strings.Contains(got, c.lacks) {
			t.Errorf("%s\nwant %q and no %q in %s", c.rule, c.shows, c.lacks, got)
		}
	}
}

func TestAFaultyCheckLeavesProseAndItsReason(t *testing.T) {
	runProseCases(t, map[string]proseCase{"unknown kind": {
		files: routetest.Files{"AGENTS.md": someRules}, want: routetest.Files{"AGENTS.md": someRules + askLine}, declined: "check: unknown kind",
		lesson: retro.Lesson{Rule: "Ask before renaming a queue.", Target: retro.Linter, Unchecked: "unknown kind"},
	}})
}
