package main

import (
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"harness/cmd/internal/state"
)

func init() { scriptCommands["age"] = ageCandidates }

// ageCandidates is "age DAYS": it makes the current repository's candidates that much older.
func ageCandidates(ts *testscript.TestScript, _ bool, args []string) {
	book := state.In(ts.MkAbs(".git")).Ledger()
	candidates, err := book.Candidates(time.Now())
	ts.Check(err)
	for i := range candidates {
		candidates[i].Time = candidates[i].Time.AddDate(0, 0, -number(ts, args[0]))
	}
	ts.Check(book.Remember(candidates...))
}
