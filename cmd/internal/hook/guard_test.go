package hook

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"harness/cmd/internal/state"
)

const guards = `version: 1
guards:
  - {lesson: l-1, command: npm, reason: No npm., instead: Use pnpm.}
  - {paths: [gen/**], reason: Generated.}
  - {command: git commit, branch: main, reason: Not on main.}
after-edit:
  - {task: fmt, paths: ["*.go"]}
  - {task: vet, paths: ["*.c"]}
`

func TestGuardsRefuseInEachAgentsOwnForm(t *testing.T) {
	const (
		common = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"Refused`
		patch  = `"*** Begin Patch\n*** Update File: a.go\n*** Add File: gen/b.go\n+x\n*** End Patch\n"`
	)
	tests := []struct{ name, host, event, members, want string }{
		{"command", "claude", "PreToolUse", `"tool_name":"Bash","tool_input":{"command":"cd web && npm i"}`, `No npm.\nInstead: Use pnpm."`},
		{"mention", "claude", "PreToolUse", `"tool_name":"Bash","tool_input":{"command":"echo npm"}`, ""},
		{"branch", "claude", "PreToolUse", `"tool_name":"Bash","tool_input":{"command":"git commit -m x"}`, "Not on main."},
		{"write", "claude", "PreToolUse", `"tool_name":"Write","tool_input":{"file_path":"gen/new/a.go"}`, common},
		{"write through a link", "claude", "PreToolUse", `"tool_name":"Edit","tool_input":{"file_path":"out/a.go"}`, "Generated."},
		{"read", "claude", "PreToolUse", `"tool_name":"Read","tool_input":{"file_path":"gen/a.go"}`, ""},
		{"another tool", "claude", "PreToolUse", `"tool_name":"mcp__db","tool_input":{"command":"npm","path":7}`, ""},
		{"no --host", "", "PreToolUse", `"tool_name":"Bash","tool_input":{"command":"npm i"}`, common},
		{"patch", "codex", "PreToolUse", `"turn_id":"t","tool_name":"apply_patch","tool_input":{"command":` + patch + `}`, common},
		{"opencode", "opencode", "tool.execute.before", `"tool_name":"apply_patch","tool_input":{"patchText":` + patch + `}`, `{"deny":"Refused`},
		{"gemini", "gemini", "BeforeTool", `"timestamp":"x","tool_name":"run_shell_command","tool_input":{"command":"npm i"}`, `{"decision":"deny","reason":"Refused`},
		{"zcode", "zcode", "PreToolUse", `"hookEventName":"PreToolUse","timestamp":"x","tool_name":"Bash","tool_input":{"command":"npm i"}`, common},
		{"cursor through Claude's settings", "claude", "preToolUse", `"cursor_version":"3","tool_name":"Shell","tool_input":{"command":"npm i"}`, `{"permission":"deny"`},
		{"copilot through Claude's settings", "claude", "PreToolUse", `"timestamp":"x","tool_name":"Write","tool_input":{"path":"gen/a.go"}`, `{"permissionDecision":"deny"`},
	}
	c := newClone(t, state.Nudge, map[string]string{".harness/guards.yaml": guards, "gen/a.go": "", "out": "-> gen"})
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			payload := fmt.Sprintf(`{"hook_event_name":%q,"session_id":"a","cwd":%s,%s}`, test.event, quoted(c.Dir), test.members)
			wantReply(t, c.send(Options{Host: test.host}, payload), test.want)
		})
	}
	hits, err := c.state.Ledger().GuardHits().All()
	must(t, err)
	if len(hits) != 11 || hits[0].Lesson != "l-1" || hits[0].Session != "a" || hits[10].Host != "copilot" {
		t.Errorf("hits = %+v", hits)
	}
}

func TestAfterEditTaskNeedsConsent(t *testing.T) {
	if _, err := exec.LookPath("make"); err != nil && os.Getenv("HARNESS_TEST_TOOLS") == "" {
		t.Skip("make is not installed")
	}
	c := newClone(t, state.Nudge, map[string]string{
		".harness/guards.yaml": guards,
		"Makefile":             "fmt:\n\t@echo done >> ran\nvet:\n\t@echo unused variable; false\n",
	})
	edit := func(name string) string {
		return c.fire("PostToolUse", "a", fmt.Sprintf(`"tool_name":"Edit","tool_input":{"file_path":%s}`, quoted(filepath.Join(c.Dir, name))))
	}
	wantRuns := func(want int) {
		t.Helper()
		if ran, _ := os.ReadFile(filepath.Join(c.Dir, "ran")); strings.Count(string(ran), "done") != want {
			t.Fatalf("the task's log is %q, want %d runs", ran, want)
		}
	}
	wantReply(t, edit("a.go"), "")
	wantRuns(0)
	wantReply(t, c.turn("a", request), "harness init --run-code")

	must(t, c.state.SetConsent(state.Consent{RunCode: true}))
	wantReply(t, edit("README.md"), "")
	wantRuns(0)
	wantReply(t, edit("a.go"), "")
	wantRuns(1)
	wantReply(t, edit("a.c"), `"additionalContext":"[harness] `+"`make vet`"+` runs after this edit, and failed:\nunused variable`)
}
