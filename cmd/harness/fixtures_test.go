package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/testscript"

	"harness/cmd/internal/state"
)

// commitAll is "commit MESSAGE": it commits the current folder, and first makes it a repository if it is none.
func commitAll(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "init", "--quiet"))
	ts.Check(ts.Exec("git", "add", "--all"))
	ts.Check(ts.Exec("git", "commit", "--quiet", "--allow-empty", "--message", args[0]))
}

// capture is "capture NAME PATTERN": it sets a variable to the pattern's first group in the last standard output.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %s", args[1])
		return
	}
	ts.Setenv(args[0], match[1])
}

type sessionRow struct {
	Type      string    `json:"type"`
	UUID      string    `json:"uuid"`
	SessionID string    `json:"sessionId"`
	Cwd       string    `json:"cwd"`
	Timestamp time.Time `json:"timestamp"`
	Message   struct {
		Role    string         `json:"role"`
		Content []sessionBlock `json:"content"`
	} `json:"message"`
}

type sessionBlock struct {
	Type    string            `json:"type"`
	Text    string            `json:"text,omitempty"`
	ID      string            `json:"id,omitempty"`
	Name    string            `json:"name,omitempty"`
	Input   map[string]string `json:"input,omitempty"`
	CallID  string            `json:"tool_use_id,omitempty"`
	Content string            `json:"content,omitempty"`
	IsError bool              `json:"is_error,omitzero"`
}

// writeSession is "session ID STEP...": it adds to a Claude Code session of the current folder, and sets
// $TRANSCRIPT. A step is what the person types, "$ COMMAND" that succeeds, "! COMMAND" that fails, or
// "> FILE TEXT" that the agent writes.
func writeSession(ts *testscript.TestScript, _ bool, args []string) {
	id, dir := args[0], ts.MkAbs(".")
	slug := regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(dir, "-")
	path := filepath.Join(ts.Getenv("HOME"), ".claude", "projects", slug, id+".jsonl")
	content, _ := os.ReadFile(path)
	add := func(role string, block sessionBlock) {
		row := sessionRow{Type: role, UUID: fmt.Sprintf("%s-%d", id, bytes.Count(content, []byte("\n"))), SessionID: id, Cwd: dir, Timestamp: time.Now().UTC()}
		row.Message.Role, row.Message.Content = role, []sessionBlock{block}
		line, err := json.Marshal(row)
		ts.Check(err)
		content = append(append(content, line...), '\n')
	}
	for _, step := range args[1:] {
		call := sessionBlock{Type: "tool_use", ID: fmt.Sprint("call-", len(content))}
		switch mark, rest, _ := strings.Cut(step, " "); mark {
		case "$", "!":
			call.Name, call.Input = "Bash", map[string]string{"command": rest}
		case ">":
			file, text, _ := strings.Cut(rest, " ")
			call.Name, call.Input = "Edit", map[string]string{"file_path": filepath.Join(dir, file), "new_string": text}
		default:
			add("user", sessionBlock{Type: "text", Text: step})
			add("assistant", sessionBlock{Type: "text", Text: "Understood."})
			continue
		}
		add("assistant", call)
		add("user", sessionBlock{Type: "tool_result", CallID: call.ID, Content: "output", IsError: step[0] == '!'})
	}
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o700))
	ts.Check(os.WriteFile(path, content, 0o600))
	ts.Setenv("TRANSCRIPT", path)
}

// flood is "flood": it makes every tool of the session in $TRANSCRIPT print 30 KB.
func flood(ts *testscript.TestScript, _ bool, _ []string) {
	path := ts.Getenv("TRANSCRIPT")
	content := strings.ReplaceAll(ts.ReadFile(path), `"content":"output"`, `"content":"`+strings.Repeat("ok cart ", 3750)+`"`)
	ts.Check(os.WriteFile(path, []byte(content), 0o600))
}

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
