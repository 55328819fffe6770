package github_test

import (
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"harness/gitops"
	"harness/gitops/github"
	"harness/gitops/githubtest"
)

// open opens a pull request of two commits.
func (w *world) open() github.Pull {
	w.t.Helper()
	wanted := w.propose(w.origin)
	if err := w.repo.Push(w.t.Context(), w.origin, "retro/a", w.commit(wanted.Head.Commit, "docs/b.md"), wanted.Head.Commit); err != nil {
		w.t.Fatal(err)
	}
	return must(w.CreatePull(w.t.Context(), widgets, wanted))
}

func TestMergeMethods(t *testing.T) {
	for method, want := range map[github.Method][]string{
		github.Squash:      {"Title\n\nTrailer: kept\n", "Start\n"},
		github.Rebase:      {"Add docs/b.md\n", "Add docs/a.md\n", "Start\n"},
		github.MergeCommit: {"Add a (#1)\n", "Start\n"},
	} {
		t.Run(string(method), func(t *testing.T) {
			w, ctx := newWorld(t, "writer"), t.Context()
			pull := w.open()
			moved := pull
			moved.Head.Commit = strings.Repeat("1", 40)
			if refusal, ok := errors.AsType[*github.Error](w.Merge(ctx, widgets, moved, method, "")); !ok || refusal.Status != http.StatusConflict {
				t.Errorf("a head that has moved: %v", refusal)
			}
			if err := w.Merge(ctx, widgets, pull, method, "Title\n\nTrailer: kept"); err != nil {
				t.Fatal(err)
			}
			base := must(w.repo.FetchBase(ctx)).Commit
			var messages []string
			for _, commit := range must(w.repo.Log(ctx, gitops.LogQuery{Range: base, FirstParent: true})) {
				messages = append(messages, commit.Message)
			}
			if !slices.Equal(messages, want) || must(w.Pull(ctx, widgets, 1)).MergeCommit != base || len(must(w.repo.Changes(ctx, base, pull.Head.Commit))) > 0 {
				t.Errorf("the base has %q", messages)
			}
		})
	}
}

func TestMergeSurvivesATimeOut(t *testing.T) {
	w := newWorld(t, "writer")
	pull := w.open()
	w.fake.Inject(githubtest.Fault{Method: "PUT", Hang: true, AfterSuccess: true})
	if err := w.Merge(t.Context(), widgets, pull, github.Squash, "Title"); err != nil {
		t.Error(err)
	}
}

func TestCommentsAndChecks(t *testing.T) {
	w, ctx := newWorld(t, "writer"), t.Context()
	pull := w.open()
	w.fake.EditPull("acme/widgets", 1, func(p *githubtest.Pull) { p.Undetermined = 2 })
	if got := must(w.SettledPull(ctx, widgets, 1)).Mergeability; got != github.Applies {
		t.Errorf("mergeability %q", got)
	}
	for _, review := range [][2]string{{"a", "CHANGES_REQUESTED"}, {"b", "CHANGES_REQUESTED"}, {"a", "COMMENTED"}, {"b", "DISMISSED"}, {"c", "PENDING"}} {
		w.fake.AddComment("acme/widgets", 1, githubtest.Comment{Kind: githubtest.Review, Author: review[0], State: review[1]})
	}
	for i := range 120 {
		w.fake.AddComment("acme/widgets", 1, githubtest.Comment{Kind: githubtest.OnLine, Author: "a", Body: "Hm."})
		w.fake.SetCheck("acme/widgets", 1, githubtest.Check{Name: fmt.Sprint("job", i), State: "success"})
	}
	w.fake.SetCheck("acme/widgets", 1, githubtest.Check{Name: "slow", State: "pending"})
	w.fake.SetCheck("acme/widgets", 1, githubtest.Check{Name: "legacy", State: "error", Kind: githubtest.Status})
	w.fake.SetCheck("acme/widgets", 1, githubtest.Check{Name: "github-actions", State: "action_required", Kind: githubtest.Suite})
	w.fake.SetCheck("acme/widgets", 1, githubtest.Check{Name: "idle-app", State: "pending", Kind: githubtest.Suite})
	if err := w.AddComment(ctx, widgets, 1, "Done."); err != nil {
		t.Fatal(err)
	}
	comments := must(w.Comments(ctx, widgets, must(w.Pull(ctx, widgets, 1))))
	if objectors := github.Objectors(comments); len(comments) != 125 || !slices.Equal(objectors, []string{"a"}) {
		t.Errorf("%d comments, objectors %v", len(comments), objectors)
	}
	checks := slices.Delete(must(w.Checks(ctx, widgets, pull.Head.Commit)), 1, 121)
	if !slices.Equal(checks, []github.Check{{"a workflow that has not started", "action_required"}, {"slow", "pending"}, {"legacy", "error"}}) {
		t.Errorf("besides the jobs: %v", checks)
	}
}

func TestRulesAndQueue(t *testing.T) {
	w, ctx := newWorld(t, "acme"), t.Context()
	pull := w.open()
	w.fake.EditRepo("acme/widgets", func(r *githubtest.Repo) {
		r.Methods = []string{"merge", "rebase"}
		r.Protection = githubtest.Protection{Ruleset: true, Approvals: 1, Checks: []string{"ci"}, UpToDate: true, Methods: []string{"squash", "merge"}, Restricted: true}
	})
	wantRules := github.Rules{Checks: []string{"ci"}, UpToDate: true, Forbidden: []github.Method{github.Rebase}, Bypassed: []string{"pull_request", "update"}}
	if rules := must(w.Rules(ctx, widgets, "main")); !reflect.DeepEqual(rules, wantRules) {
		t.Errorf("rules %+v", rules)
	}
	w.fake.EditRepo("acme/widgets", func(r *githubtest.Repo) { r.Protection = githubtest.Protection{Queue: true, Approvals: 1} })
	if err := w.Enqueue(ctx, widgets, pull); err == nil {
		t.Error("a pull request that lacks its review entered the queue")
	}
	w.fake.AddComment("acme/widgets", 1, githubtest.Comment{Kind: githubtest.Review, Author: "writer", State: githubtest.Approved})
	if err := errors.Join(w.Enqueue(ctx, widgets, pull), w.Dequeue(ctx, widgets, pull), w.Enqueue(ctx, widgets, pull)); err != nil {
		t.Fatal(err)
	}
	wantState := github.MergeState{Status: "CLEAN", Review: "APPROVED", HasQueue: true, Queued: true, Ejected: true, StartsWorkflows: true, Methods: []github.Method{github.Rebase, github.MergeCommit}}
	if state := must(w.MergeState(ctx, widgets, 1)); !reflect.DeepEqual(state, wantState) {
		t.Errorf("state %+v", state)
	}
	w.fake.EditRepo("acme/widgets", func(r *githubtest.Repo) { r.Protection.Approvals = 2 })
	if err := w.Merge(ctx, widgets, pull, github.Rebase, ""); err != nil {
		t.Errorf("the fake stopped an administrator, so it would hide a bypass: %v", err)
	}
}
