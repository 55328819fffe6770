package plan_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"harness/gitops"
	"harness/lint"
	"harness/retro"
	"harness/retro/host/claude"
	"harness/route"
	"harness/route/actions"
	"harness/route/routetest"
)

// TestRealTargets offers lessons to each file that $HARNESS_TEST_TARGETS lists; docs/checks.md describes the list.
func TestRealTargets(t *testing.T) {
	list := os.Getenv("HARNESS_TEST_TARGETS")
	if list == "" {
		t.Skip("HARNESS_TEST_TARGETS does not name a list of real files")
	}
	content, err := os.ReadFile(list)
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.Split(strings.TrimSpace(string(content)), "\n")[1:]
	tried, declined, allDeclined := map[string]int{}, map[string]int{}, 0
	for _, row := range rows {
		cells := strings.Split(strings.TrimSpace(row), "\t")
		if len(cells) < 4 {
			t.Fatalf("%q lacks a clone, a commit, a path or a kind", row)
		}
		clone, commit, file, kind := cells[0], cells[1], cells[2], cells[3]
		tried[kind]++
		t.Run(clone+"/"+file, func(t *testing.T) {
			if !takesAnEdit(t, repoAt(t, filepath.Join(filepath.Dir(list), clone), commit), file, kind) {
				declined[kind]++
				allDeclined++
			}
		})
	}
	for _, kind := range slices.Sorted(maps.Keys(tried)) {
		t.Logf("%-10s %2d edited, %d declined", kind, tried[kind]-declined[kind], declined[kind])
	}
	t.Logf("%-10s %2d edited, %d declined", "total", len(rows)-allDeclined, allDeclined)
	if len(rows) == 0 || 10*allDeclined > len(rows) {
		t.Error("the list is empty, or more than a tenth of it is declined")
	}
}

func repoAt(t *testing.T, clone, commit string) route.Repo {
	t.Helper()
	git, err := gitops.Open(t.Context(), clone)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = git.Close() })
	repo := routetest.Repo(nil)
	if repo.Tree, err = git.Tree(t.Context(), commit); err != nil {
		t.Fatal(err)
	}
	return repo
}

// takesAnEdit reports whether one of the lessons of the file's kind lands in it.
func takesAnEdit(t *testing.T, repo route.Repo, file, kind string) (edited bool) {
	t.Helper()
	if !repo.Exists(file) {
		t.Fatal("the commit has no such file")
	}
	switch kind {
	case "claude":
		repo.Hosts[0] = claude.Host{}.Profile()
	case "workflow": // the router would take the best of several, and a step needs a task
		edits := []route.Edit{{Path: "GNUmakefile", After: []byte("whitespace:\n\tgit diff --check\n")}}
		for _, other := range actions.Read(repo) {
			if other.Path != file {
				edits = append(edits, route.Edit{Path: other.Path, After: []byte{}})
			}
		}
		repo = repo.With(edits...)
	}
	for _, lesson := range lessonsFor(t, file, kind) {
		lesson.ID, lesson.Evidence = retro.NewID(lesson.Rule), []retro.Evidence{{Session: "one", Verified: true}}
		if edit, err := editOf(repo, lesson, file); err != nil {
			t.Logf("declined: %v", err)
		} else {
			edited = true
			diff := route.Diff([]route.Edit{edit})
			t.Log(diff)
			if removed, added := strings.Count(diff, "\n-")-1, strings.Count(diff, "\n+")-1; removed > 2 || added > 35 {
				t.Errorf("the diff removes %d lines and adds %d", removed, added)
			}
		}
	}
	return edited
}

func editOf(repo route.Repo, lesson retro.Lesson, file string) (route.Edit, error) {
	routing := route.Force(repo, lesson, lesson.Target)
	if len(routing.Options) == 0 {
		return route.Edit{}, errors.New(strings.Join(routing.Declined, "; "))
	}
	change := routing.Options[0]
	if problems := lint.Gate(repo, change); len(problems) > 0 {
		return route.Edit{}, fmt.Errorf("harness lint refuses it: %s", problems[0])
	}
	// An instruction file may stand for the one that it imports.
	if target, _ := repo.Resolve(file); change.Edits[0].Path != target && lesson.Target != retro.Agents {
		return route.Edit{}, fmt.Errorf("%s takes the edit instead", change.Edits[0].Path)
	}
	return change.Edits[0], nil
}

func lessonsFor(t *testing.T, file, kind string) []retro.Lesson {
	t.Helper()
	const prose = "Ask before renaming a message queue."
	var lessons []retro.Lesson
	check := func(rule string, kind retro.RecipeKind, value string) {
		recipe := &retro.Recipe{Kind: kind, Value: value}
		lesson := retro.Lesson{Rule: rule, Target: recipe.Target(), Recipe: recipe}
		if dir := path.Dir(file); dir != "." && dir != actions.Dir {
			lesson.Dir = dir
		}
		lessons = append(lessons, lesson)
	}
	linter := func(language, module, call, rule string) {
		check("Never import "+module+" in "+language+" code.", retro.ForbidImport, module)
		check("Never call "+call+" in "+language+" code.", retro.ForbidCall, call)
		check("Keep "+language+" code clean of "+rule+" findings.", retro.EnableRule, rule)
	}
	switch kind {
	case "agents", "claude":
		return []retro.Lesson{{Rule: prose, Target: retro.Agents}}
	case "skill":
		return []retro.Lesson{{Rule: prose, Target: retro.Skill, Skill: file}}
	case "golangci":
		linter("Go", "example.com/legacy", "time.Sleep", "godox")
	case "ruff", "pyproject":
		linter("Python", "telnetlib", "os.system", "T100")
	case "eslint", "biome":
		linter("JavaScript", "left-pad", "JSON.parse", "no-alert")
	case "taskfile", "make", "just", "mise", "package":
		check("Run the tests in a shuffled order before pushing.", retro.AddTask, "go test -shuffle=on $(go list -f '{{.ImportPath}}' ./...)")
	case "workflow":
		check("Never leave a `DO NOT MERGE` note in code.", retro.ForbidPattern, "DO NOT MERGE")
		check("Have CI check white space.", retro.RunTask, "make whitespace")
	default:
		t.Fatalf("unknown kind %q", kind)
	}
	return lessons
}
