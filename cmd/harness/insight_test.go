package main

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["flood"] = flood }

// flood is "flood": it makes every tool of the session in $TRANSCRIPT print 30 KB.
func flood(ts *testscript.TestScript, _ bool, _ []string) {
	path := ts.Getenv("TRANSCRIPT")
	content := strings.ReplaceAll(ts.ReadFile(path), `"content":"output"`, `"content":"`+strings.Repeat("ok cart ", 3750)+`"`)
	ts.Check(os.WriteFile(path, []byte(content), 0o600))
}
