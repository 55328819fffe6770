package codex

import (
	"fmt"
	"testing"

	"harness/retro/session"
)

func TestClassify(t *testing.T) {
	for command, want := range map[string]string{
		`cat a.go "b c.go"`:                  "read [a.go b c.go]",
		`cd src && nl -ba a.go | head -n 20`: "read [a.go]",
		`rg -n legend 2>/dev/null | sort`:    "search []",
		`cat a.go > b.go`:                    "shell []",
		`sed -i s/a/b/ a.go`:                 "shell []",
		`find . -name '*.o' -delete`:         "shell []",
		`cat a.go && go test`:                "shell []",
		`cat "unclosed`:                      "shell []",
		"apply_patch <<E\n*** Begin Patch\n*** Delete File: a.go\nE": "edit [a.go]",
	} {
		tool := session.Tool{Verb: session.Shell, Command: command}
		if classify(&tool); fmt.Sprint(tool.Verb, " ", tool.Paths) != want {
			t.Errorf("%s: got %s %v, want %s", command, tool.Verb, tool.Paths, want)
		}
	}
}
