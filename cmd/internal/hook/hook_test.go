package hook

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"harness/cmd/internal/state"
	"harness/gitops"
	"harness/gitops/gittest"
	"harness/retro/host"
	"harness/retro/ledger"
)

const (
	request  = "Add a discount function to the shop."
	lesson   = "No, never use npm in this repo. Always use pnpm instead."
	pushBack = "No, that is still wrong, the button is still red. Revert it."
)

// TestMain keeps the test binary from running the tests again when a hook starts it as the worker.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == WorkerCommand {
		return
	}
	os.Exit(m.Run())
}

// clone is a repository in which Claude Code sessions take place.
type clone struct {
	*gittest.Repo
	t        *testing.T
	location gitops.Location
	state    state.Dir
	history  string
}

func newClone(t *testing.T, mode state.Mode, files map[string]string) *clone {
	t.Helper()
	c := &clone{Repo: gittest.New(t, files), t: t, history: t.TempDir()}
	t.Setenv(host.NestedEnv, "")
	var err error
	c.location, err = gitops.Locate(c.Dir)
	must(t, err)
	c.state = state.In(c.location.CommonDir)
	must(t, c.state.SetConsent(state.Consent{Mode: mode}))
	return c
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func quoted(text string) string {
	literal, _ := json.Marshal(text)
	return string(literal)
}

func (c *clone) transcript(id string) string { return filepath.Join(c.history, id+".jsonl") }

func (c *clone) append(id, text string) {
	c.t.Helper()
	file, err := os.OpenFile(c.transcript(id), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	must(c.t, err)
	defer file.Close()
	_, err = file.WriteString(text)
	must(c.t, err)
}

func (c *clone) row(id, text string) string {
	return fmt.Sprintf(`{"type":"user","sessionId":%q,"cwd":%s,"origin":{"kind":"human"},"message":{"role":"user","content":%s}}`+"\n",
		id, quoted(c.Dir), quoted(text))
}

func (c *clone) send(options Options, payload string) string {
	c.t.Helper()
	var out strings.Builder
	if err := Run(c.t.Context(), options, strings.NewReader(payload), &out); err != nil {
		c.t.Error(err)
	}
	return out.String()
}

func (c *clone) fire(event, id string, members ...string) string {
	c.t.Helper()
	return c.send(Options{Host: "claude"}, fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q,"transcript_path":%s,"cwd":%s%s}`,
		event, id, quoted(c.transcript(id)), quoted(c.Dir), strings.Join(append([]string{""}, members...), ",")))
}

// turn adds the person's messages to a session, and returns the answer to its Stop.
func (c *clone) turn(id string, messages ...string) string {
	c.t.Helper()
	for _, text := range messages {
		c.append(id, c.row(id, text))
	}
	return c.fire("Stop", id)
}

func (c *clone) watch(id string) (w watch) {
	c.t.Helper()
	must(c.t, update(c.state, func(s *store) { w = *s.watch(id) }))
	return w
}

func (c *clone) failures() []Notice {
	c.t.Helper()
	activity, err := ReadActivity(c.state)
	must(c.t, err)
	return activity.Failures
}

func wantReply(t *testing.T, got, want string) {
	t.Helper()
	if want == "" && got != "" || !strings.Contains(got, want) {
		t.Fatalf("reply = %q, want one with %q", got, want)
	}
	if got != "" && json.Unmarshal([]byte(got), new(map[string]any)) != nil {
		t.Fatalf("reply %q is not exactly one JSON object", got)
	}
}

func TestOneNudgeInFiftyTurns(t *testing.T) {
	c := newClone(t, "", nil)
	wantReply(t, c.turn("a", request), "")
	wantReply(t, c.turn("a", lesson), `{"systemMessage":"[harness] This session seems to hold a lesson.`)
	for range 48 {
		wantReply(t, c.turn("a", lesson), "")
	}
}

func TestGateBlocksOnceAndNeverAForcedTurn(t *testing.T) {
	c := newClone(t, state.Gate, nil)
	c.append("a", c.row("a", request)+c.row("a", lesson))
	wantReply(t, c.fire("Stop", "a", `"stop_hook_active":true`), "")
	wantReply(t, c.turn("a"), `{"decision":"block","reason":"[harness] `)
	wantReply(t, c.turn("a", lesson), "")
}

func TestCorrectionsAloneTriggerOnlyBeyondNudge(t *testing.T) {
	for mode, want := range map[state.Mode]string{state.Nudge: "", state.Gate: `"block"`} {
		c := newClone(t, mode, nil)
		wantReply(t, c.turn("a", request, pushBack, pushBack), "")
		wantReply(t, c.turn("a", pushBack), want)
	}
}

func TestNoNudgeAfterTheRetro(t *testing.T) {
	c := newClone(t, state.Nudge, nil)
	must(t, c.state.Ledger().Retros().Append(ledger.Retro{Session: "a", Time: time.Now(), Turns: 2}))
	wantReply(t, c.turn("a", request, lesson), "")
}

func TestReminderAfterFiveSessionsWithoutARetro(t *testing.T) {
	c := newClone(t, state.Nudge, nil)
	for i := range 9 {
		if i == 3 {
			must(t, c.state.Ledger().Retros().Append(ledger.Retro{Session: "s2", Time: time.Now()}))
		}
		want := ""
		if i == 7 {
			want = "5 sessions without a retro"
		}
		wantReply(t, c.turn(fmt.Sprint("s", i), request), want)
		wantReply(t, c.turn(fmt.Sprint("s", i), request), "")
	}
}

func TestHalfWrittenLineWaitsForTheNextCall(t *testing.T) {
	c := newClone(t, state.Nudge, nil)
	row := c.row("a", lesson)
	c.append("a", c.row("a", request)+row[:len(row)-20])
	wantReply(t, c.turn("a"), "")
	c.append("a", row[len(row)-20:])
	wantReply(t, c.turn("a"), "lesson")
}

func TestReadIsBoundedAndCatchesUp(t *testing.T) {
	reply := `{"type":"assistant","message":{"content":"` + strings.Repeat("x", 4000) + `"}}` + "\n"
	filler := strings.Repeat(reply, 3*scanBytes/2/len(reply))
	c := newClone(t, state.Nudge, nil)

	c.append("middle", c.row("middle", request)+filler+c.row("middle", lesson)+filler)
	wantReply(t, c.turn("middle"), "")
	if offset := c.watch("middle").Cursor.Offset; offset > int64(scanBytes+len(reply)) {
		t.Errorf("the first call read %d bytes", offset)
	}
	wantReply(t, c.turn("middle"), "lesson")

	c.append("end", c.row("end", request)+filler+filler)
	wantReply(t, c.turn("end", lesson), "lesson")
}

func TestOldBytesAreNotReadAgain(t *testing.T) {
	c := newClone(t, state.Nudge, nil)
	wantReply(t, c.turn("a", request, strings.Repeat("x", len(lesson))), "")
	must(t, os.WriteFile(c.transcript("a"), []byte(c.row("a", request)+c.row("a", lesson)), 0o600))
	wantReply(t, c.turn("a", request), "")
}

func TestStateHoldsNoText(t *testing.T) {
	c := newClone(t, state.Nudge, map[string]string{".harness/guards.yaml": guards})
	wantReply(t, c.turn("a", request, lesson), "lesson")
	wantReply(t, c.fire("PreToolUse", "a", `"tool_name":"Bash","tool_input":{"command":"npm i"}`), "deny")
	t.Chdir(c.Dir)
	wantReply(t, c.send(Options{}, `{"tool_input":{"npm i":"\unpm i"}}`), "")
	wantReply(t, c.fire("Stop", strings.Repeat("npm ", 100)), "")
	must(t, fs.WalkDir(os.DirFS(string(c.state)), ".", func(name string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(c.state.Path(name)); strings.Contains(string(content), "npm") {
			t.Errorf("%s holds the person's or the agent's words: %s", name, content)
		}
		return err
	}))
}

func TestTwentyHooksAtOnceLoseNothing(t *testing.T) {
	c := newClone(t, state.Nudge, nil)
	var group sync.WaitGroup
	for i := range 20 {
		group.Go(func() { c.turn(fmt.Sprint("s", i), request, lesson) })
	}
	group.Wait()
	for i := range 20 {
		if w := c.watch(fmt.Sprint("s", i)); w.Cursor.Turn != 2 || !w.Triggered {
			t.Errorf("session %d: %+v", i, w)
		}
	}
}

func TestFailureIsLoggedAndToldOnce(t *testing.T) {
	faults := map[string]func(*clone){
		"payload":      func(c *clone) { wantReply(c.t, c.send(Options{}, `{"cwd": 7`), "") },
		"--host":       func(c *clone) { wantReply(c.t, c.send(Options{Host: "clod"}, `{}`), "") },
		"unknown form": func(c *clone) { c.append("b", "no JSON\n"); wantReply(c.t, c.fire("SessionEnd", "b"), "") },
		"damaged":      func(c *clone) { _ = os.WriteFile(c.state.Path(storeFile), []byte("{"), 0o600) },
		"not a plain file": func(c *clone) {
			c.Write(map[string]string{".harness/guards.yaml": strings.Repeat("#\n", 1<<20)})
			wantReply(c.t, c.fire("PreToolUse", "a", `"tool_name":"Bash","tool_input":{"command":"ls"}`), "")
		},
		"guards.yaml": func(c *clone) {
			c.Write(map[string]string{".harness/guards.yaml": "guards: ["})
			wantReply(c.t, c.fire("PreToolUse", "a", `"tool_name":"Bash","tool_input":{"command":"ls"}`), "")
		},
	}
	for cause, fault := range faults {
		t.Run(cause, func(t *testing.T) {
			c := newClone(t, state.Nudge, nil)
			t.Chdir(c.Dir)
			fault(c)
			wantReply(t, c.turn("a", request), cause)
			if cause != "damaged" {
				fault(c)
			}
			wantReply(t, c.turn("a", request), "")
			if failures := c.failures(); len(failures) != 1 {
				t.Errorf("failures = %+v, want one", failures)
			}
		})
	}
}

func TestPanicBecomesAnError(t *testing.T) {
	if err := recovering(func() error { panic("boom") }); err == nil || !strings.Contains(err.Error(), "boom") {
		t.Errorf("err = %v", err)
	}
}

func TestCallsThatAreNoneOfItsBusiness(t *testing.T) {
	c := newClone(t, state.Nudge, nil)
	c.append("a", c.row("a", request)+c.row("a", lesson))
	stop := func(dir string) string {
		return fmt.Sprintf(`{"hook_event_name":"Stop","session_id":"a","transcript_path":%s,"cwd":%s}`, quoted(c.transcript("a")), quoted(dir))
	}
	wantReply(t, c.send(Options{}, stop(t.TempDir())), "")
	wantReply(t, c.send(Options{Clone: t.TempDir()}, stop(c.Dir)), "")
	wantReply(t, c.fire("Notification", "a"), "")
	wantReply(t, c.fire("Stop", "never-saved"), "")
	wantReply(t, c.turn("own", "[harness] Find lessons.", lesson), "")
	t.Setenv(host.NestedEnv, "1")
	wantReply(t, c.send(Options{}, stop(c.Dir)), "")
	t.Setenv(host.NestedEnv, "")
	wantReply(t, c.send(Options{Clone: c.location.CommonDir}, "\ufeff"+stop(c.Dir)+"\r\n"), "lesson")
	if failures := c.failures(); len(failures) > 0 {
		t.Errorf("failures = %+v", failures)
	}
}

func TestSessionStaysWithTheCloneThatItBeganIn(t *testing.T) {
	c := newClone(t, state.Gate, nil)
	c.Git("init", "--quiet", "vendored")
	c.append("a", c.row("a", request)+c.row("a", lesson))
	wantReply(t, c.fire("Stop", "a", `"cwd":`+quoted(filepath.Join(c.Dir, "vendored"))), `"block"`)
	if _, err := os.Stat(filepath.Join(c.Dir, "vendored", ".git", "harness")); err == nil {
		t.Error("the nested clone has a record of the session")
	}
}

func TestHandoverIsNotConsent(t *testing.T) {
	const answer = `{"lessons":[]}`
	for mode, want := range map[state.Mode]string{state.Nudge: "harness retro --session a --lessons", state.Auto: ""} {
		c := newClone(t, mode, nil)
		if err := Defer(c.location, "a", []byte(answer)); err == nil {
			t.Error("handed over with no hook to take it")
		}
		must(t, OpenMailbox(c.state))
		must(t, Defer(c.location, "a", []byte(answer)))
		if status := c.Git("status", "--porcelain"); status != "" {
			t.Errorf("git status: %s", status)
		}
		wantReply(t, c.turn("a", request), want)
		if job := c.watch("a").Job; (job != nil && job.Answer && job.Now) != (mode == state.Auto) {
			t.Errorf("%s: job = %+v", mode, job)
		}
		if kept, _ := os.ReadFile(answerPath(c.state, "a")); string(kept) != answer {
			t.Errorf("kept %q", kept)
		}
		c.drain("", nil)
		if _, err := os.Stat(answerPath(c.state, "a")); (err == nil) == (mode == state.Auto) {
			t.Errorf("%s: the answer must be kept until it is used, and no longer: %v", mode, err)
		}
		if left, _ := filepath.Glob(filepath.Join(c.Dir, ".harness*")); len(left) > 0 {
			t.Errorf("left in the checkout: %v", left)
		}
	}
}
