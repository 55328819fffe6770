package main

import (
	"fmt"
	"os"

	"github.com/rogpeppe/go-internal/testscript"

	"harness/cmd/internal/state"
)

// fireHook is "fire EVENT ID": it runs harness hook as Claude Code does for the session in $TRANSCRIPT.
func fireHook(ts *testscript.TestScript, _ bool, args []string) {
	payload := ts.Getenv("WORK") + "/payload.json"
	content := fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q,"transcript_path":%q,"cwd":%q}`, args[0], args[1], ts.Getenv("TRANSCRIPT"), ts.MkAbs("."))
	ts.Check(os.WriteFile(payload, []byte(content), 0o600))
	ts.Check(ts.Exec("sh", "-c", `harness hook --host claude < "$0"`, payload))
}

// await is "await": it returns when the queued retros are done. Either the worker that it runs does them, or
// the detached one holds the lock until it has.
func await(ts *testscript.TestScript, _ bool, _ []string) {
	dir := state.In(ts.MkAbs(".git"))
	ts.Check(ts.Exec("harness", "worker"))
	unlock, err := dir.Lock("worker")
	ts.Check(err)
	unlock()
}
