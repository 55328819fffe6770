package prove_test

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"testing"

	"harness/lint"
	"harness/lint/prove"
	"harness/retro"
	"harness/retro/host/claude"
	"harness/route"
	"harness/route/routetest"
)

// checkCase is a lesson for a task, a CI check or a guard, and how routing and proving it ends.
type checkCase struct {
	name, rule string
	files      files
	recipe     retro.Recipe
	merges     []prove.Merge
	past       []prove.Command
	// tool is a program that the proof needs.
	tool string
	// shows is text that the diff or the proof holds, and lacks text that neither does.
	shows, lacks []string
	declined     string
}

func (c checkCase) prove(t *testing.T, adjust func(*prove.Prover)) (route.Repo, route.Change, string, error) {
	t.Helper()
	repo := routetest.Repo(c.files, claude.Host{}.Profile())
	lesson := retro.Lesson{
		ID: "0123abcd", Rule: cmp.Or(c.rule, "Keep to the house way."), Scope: retro.ScopeRepository, Action: retro.Add, Explicit: true,
		Recipe: &c.recipe, Evidence: []retro.Evidence{{Session: "own", Verified: true}},
	}
	routing := route.Options(repo, lesson)
	if len(routing.Declined) > 0 {
		return repo, route.Change{}, "", errors.New(routing.Declined[0])
	}
	prover := linterProver(repo)
	prover.Merges = func(context.Context) ([]prove.Merge, error) { return c.merges, nil }
	prover.Commands = func(context.Context) ([]prove.Command, error) { return c.past, nil }
	adjust(&prover)
	change, proof, err := prover.Prove(t.Context(), repo, routing.Options[0])
	shown := append([]string{route.Diff(change.Edits)}, proof.Notes...)
	for _, step := range proof.Steps {
		shown = append(shown, step.Trial+": "+step.Result)
	}
	return repo, change, strings.Join(shown, "\n"), err
}

func runCheckCases(t *testing.T, cases []checkCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			for tool := range strings.FieldsSeq(c.tool) {
				needLinter(t, tool)
			}
			repo, change, shown, err := c.prove(t, func(*prove.Prover) {})
			if err != nil || c.declined != "" {
				if err == nil || c.declined == "" || !strings.Contains(err.Error(), c.declined) {
					t.Fatalf("got the error %v, want %q", err, c.declined)
				}
				return
			}
			t.Log(shown)
			for _, want := range c.shows {
				if !strings.Contains(shown, want) {
					t.Errorf("lacks %q", want)
				}
			}
			for _, unwanted := range c.lacks {
				if strings.Contains(shown, unwanted) {
					t.Errorf("holds %q", unwanted)
				}
			}
			if problems := lint.Gate(repo, change); len(problems) > 0 {
				t.Errorf("the change is blocked: %v", problems)
			}
		})
	}
}
