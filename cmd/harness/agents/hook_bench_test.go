package agents

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"harness/gitops/gittest"
)

// turnRows is one turn of a Claude Code transcript, about 64 kB.
var turnRows = `{"type":"user","sessionId":"session","cwd":"/shop","origin":{"kind":"human"},"message":{"role":"user","content":"Now add a test for the discount function, and run the suite."}}` + "\n" +
	strings.Repeat(`{"type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","id":"t","name":"Read","input":{"file_path":"a.go"}}]}}`+"\n"+
		`{"type":"user","message":{"role":"user","content":[{"tool_use_id":"t","type":"tool_result","content":"`+strings.Repeat(`func price() int { return 1 }\n`, 200)+`"}]}}`+"\n", 10)

// BenchmarkHook reports the processor time of whole calls of the executable, start-up included.
func BenchmarkHook(b *testing.B) {
	program := build(b)
	repo := gittest.New(b, map[string]string{".harness/guards.yaml": "guards:\n  - {command: npm, reason: Use pnpm.}\n  - {paths: [gen/**], reason: Generated.}\n"})
	transcript := filepath.Join(b.TempDir(), "session.jsonl")
	payload := func(event, id, members string) string {
		return fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q,"transcript_path":%s,"cwd":%s%s}`, event, id, quoted(transcript), quoted(repo.Dir), members)
	}
	call := func(b *testing.B, payload string) time.Duration {
		command := exec.Command(program, "hook", "--host", "claude")
		command.Stdin = strings.NewReader(payload)
		if out, err := command.CombinedOutput(); err != nil || strings.Contains(string(out), "failed") {
			b.Fatalf("%v: %s", err, out)
		}
		return command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	}
	measure := func(name string, prepare func() string) {
		b.Run(name, func(b *testing.B) {
			var total time.Duration
			for b.Loop() {
				total += call(b, prepare())
			}
			b.ReportMetric(total.Seconds()*1000/float64(b.N), "cpu-ms/op")
		})
	}
	forget := func() { must(b, os.RemoveAll(filepath.Join(repo.Dir, ".git", "harness"))) }

	for _, size := range []int{len(turnRows), 200 << 20} {
		must(b, os.WriteFile(transcript, []byte(strings.Repeat(turnRows, size/len(turnRows))), 0o600))
		name, stop := fmt.Sprintf("stop/%dkB/", size>>10), payload("Stop", "session", "")
		measure(name+"first-call", func() string { forget(); return stop })

		// Catch up, and fill the hook's records with other sessions, as in a clone that has long been in use.
		for range size >> 19 {
			call(b, stop)
		}
		for i := range 99 {
			call(b, payload("Stop", fmt.Sprint("other-", i), ""))
		}
		file, err := os.OpenFile(transcript, os.O_WRONLY|os.O_APPEND, 0)
		must(b, err)
		measure(name+"next-turn", func() string {
			_, err := file.WriteString(turnRows)
			must(b, err)
			return stop
		})
		must(b, file.Close())
	}
	measure("before-tool", func() string {
		return payload("PreToolUse", "session", `,"tool_name":"Bash","tool_input":{"command":"cd web && pnpm test | tail"}`)
	})
}
