//go:build unix

package model_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"harness/retro/host"
	"harness/retro/host/claude"
	"harness/retro/host/codex"
	"harness/retro/host/gemini"
	"harness/retro/host/opencode"
	"harness/retro/ledger"
	"harness/retro/model"
	"harness/retro/session"
)

// fake puts a script of shell built-ins in place of the agent's program, alone on PATH. $OUT is a scratch file.
func fake(t *testing.T, h host.Headless, script string) (client *model.Client, out string) {
	t.Helper()
	dir := t.TempDir()
	out = filepath.Join(dir, "out")
	t.Setenv("PATH", dir)
	t.Setenv("CODEX_HOME", dir)
	t.Setenv("OUT", out)
	if err := os.WriteFile(filepath.Join(dir, h.Profile().Name), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	backend, err := model.Agent(h, "acme/large")
	if err != nil {
		t.Fatal(err)
	}
	return &model.Client{Backend: backend, Ledger: ledger.Ledger(dir), Timeout: time.Minute}, out
}

func prints(output string) string { return "printf '%s\\n' '" + output + "'\n" }

func TestAgentsRunIsolated(t *testing.T) {
	const text = `"{\"text\":\"hi\"}"`
	const claudeUsage = `"usage":{"input_tokens":20,"cache_read_input_tokens":100,"output_tokens":9}}`
	t.Setenv("GIT_DIR", "/srv/shop/.git")
	for _, c := range []struct {
		host         host.Headless
		output, flag string
	}{
		{claude.Host{}, `{"result":"Done.","structured_output":{"text":"hi"},` + claudeUsage, "--safe-mode"},
		{claude.Host{}, `{"result":` + text + `,` + claudeUsage, "--no-session-persistence"},
		{codex.Host{}, `{"type":"item.completed","item":{"type":"agent_message","text":` + text + "}}\n" +
			`{"type":"turn.completed","usage":{"input_tokens":120,"cached_input_tokens":100,"output_tokens":9}}`, `model_provider="acme/large"`},
		{opencode.Host{}, `{"type":"text","part":{"text":` + text + "}}\n" +
			`{"type":"step_finish","part":{"tokens":{"input":20,"output":7,"reasoning":2,"cache":{"read":100}}}}`, "--model=acme/large"},
		{gemini.Host{}, `{"response":` + text + `,"stats":{"models":{"m":{"tokens":{"prompt":120,"cached":100,"candidates":7,"thoughts":2}}}}}`, ".gemini/settings.json"},
	} {
		t.Run(c.host.Profile().Name, func(t *testing.T) {
			client, out := fake(t, c.host, `read -r prompt; echo "$prompt, git=$GIT_DIR, nested=$HARNESS_NESTED, $PWD, $*" .gemini/*.json >"$OUT"`+"\n"+prints(c.output))
			got, err := model.Ask[note](t.Context(), client, "question\n", "{}")
			if err != nil || got.Text != "hi" || client.Cost.Tokens != (session.Tokens{Input: 20, Output: 9, CacheRead: 100}) {
				t.Fatalf("got %+v, %+v, %v", got, client.Cost, err)
			}
			seen, _ := os.ReadFile(out)
			for _, want := range []string{"question, git=, nested=1, ", "harness-model-", c.flag} {
				if !strings.Contains(string(seen), want) {
					t.Errorf("%q is not in %s", want, seen)
				}
			}
		})
	}
}

func TestAgentIsGivenNoFileMention(t *testing.T) {
	client, out := fake(t, claude.Host{}, `read -r prompt; echo "$prompt" >"$OUT"; echo '{"structured_output":{"text":"'"$prompt"'"}}'`)
	got, err := model.Ask[note](t.Context(), client, "see @notes.txt\n", "")
	if seen, _ := os.ReadFile(out); err != nil || got.Text != "see @notes.txt" || strings.Contains(string(seen), "@") {
		t.Errorf("sent %s, got %+v, %v", seen, got, err)
	}
}

func TestCodexRunsWithoutServers(t *testing.T) {
	client, out := fake(t, codex.Host{}, `echo "$*" >"$OUT"; exit 1`)
	if err := os.WriteFile(filepath.Join(filepath.Dir(out), "config.toml"), []byte("[mcp_servers.db]\ncommand = 'db'\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, _ = model.Ask[note](t.Context(), client, "question", "")
	if seen, _ := os.ReadFile(out); !strings.Contains(string(seen), `mcp_servers={"db"={enabled=false}}`) {
		t.Errorf("got %s", seen)
	}
}

func TestAgentFailuresNameTheCause(t *testing.T) {
	for _, c := range []struct {
		host   host.Headless
		script string
	}{
		{claude.Host{}, prints(`{"is_error":true,"result":"log in first"}`) + "exit 1"},
		{claude.Host{}, "echo 'error: log in first, /home/zuser' >&2; echo usage >&2; exit 2"},
		{codex.Host{}, prints(`{"type":"turn.failed","error":{"message":"log in first"}}`) + "exit 1"},
		{opencode.Host{}, prints(`{"type":"error","error":{"name":"Auth","data":{"message":"log in first"}}}`)},
		{gemini.Host{}, prints(`{"error":{"message":"log in first"}}`) + "exit 41"},
	} {
		client, _ := fake(t, c.host, c.script)
		_, err := model.Ask[note](t.Context(), client, "question", "")
		if err == nil || !strings.Contains(err.Error(), "log in first") || strings.Contains(err.Error(), "zuser") {
			t.Errorf("%s: got %v", client.Name(), err)
		}
	}
}

func TestTimeOutKillsDescendants(t *testing.T) {
	client, out := fake(t, claude.Host{}, `/bin/sleep 600 >"$OUT" & wait`)
	if err := syscall.Mkfifo(out, 0o600); err != nil {
		t.Fatal(err)
	}
	pipe, err := os.OpenFile(out, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	client.Timeout = 300 * time.Millisecond
	if _, err := model.Ask[note](t.Context(), client, "question", ""); err == nil || !strings.Contains(err.Error(), "model.timeout") {
		t.Errorf("got %v", err)
	}
	// The pipe ends only when the grandchild that holds it is gone.
	_ = pipe.SetDeadline(time.Now().Add(20 * time.Second))
	if _, err := io.ReadAll(pipe); err != nil {
		t.Errorf("the grandchild lives on: %v", err)
	}
}
