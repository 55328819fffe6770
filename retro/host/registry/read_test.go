package registry_test

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/zstd"
	"github.com/ncruces/go-sqlite3"
	"golang.org/x/text/encoding/unicode"

	"harness/retro/host/registry"
	"harness/retro/session"
)

var update = flag.Bool("update", false, "rewrite the .want files")

// fixtures are the main transcripts in testdata. Each hides a decoy wherever its host stores text that is not the
// person's, and has a .want file that lists its events.
var fixtures = []string{
	"claude.jsonl", "claude-queue.jsonl", "codex.jsonl", "codex-old.jsonl", "codex-plain.jsonl", "copilot.jsonl",
	"cursor.jsonl", "gemini.jsonl", "gemini-old.json", "opencode.sql", "opencode-2.sql", "opencode-export.json",
	"pi.jsonl", "zcode.sql",
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func content(name string) []byte { return must(os.ReadFile(filepath.Join("testdata", name))) }

// save writes a file, or runs the SQL of a fixture whose database it is to be.
func save(t testing.TB, path string, data []byte) string {
	t.Helper()
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if bytes.Contains(data, []byte("INSERT INTO")) {
		db := must(sqlite3.Open(path))
		err = errors.Join(err, db.Exec(string(data)), db.Close())
	} else {
		err = errors.Join(err, os.WriteFile(path, data, 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func open(t *testing.T, name string) session.Ref {
	path := filepath.Join("testdata", name)
	if filepath.Ext(name) == ".sql" {
		path = save(t, filepath.Join(t.TempDir(), "my store.db"), content(name))
	}
	return must(registry.Open(path, "ses_m"))
}

func read(t testing.TB, ref session.Ref, query session.Query) (events []session.Event, coverage session.Coverage) {
	t.Helper()
	coverage, err := registry.Read(ref, query, func(event session.Event) { events = append(events, event) })
	if err != nil {
		t.Fatal(err)
	}
	return events, coverage
}

func list(events []session.Event) string {
	names := []string{"human", "reply", "call", "result", "interrupt", "skill", "subagent", "compaction", "plan", "usage"}
	var text strings.Builder
	for _, e := range events {
		words := []any{e.Turn, e.Agent, names[len(fmt.Sprintf("%b", e.Kind))-1], e.Via}
		if tool := e.Tool; tool != nil {
			words = append(words, tool.Verb, tool.Outcome, tool.Command, strings.Join(tool.Paths, " "), tool.Written, map[bool]string{true: "ranged"}[tool.Ranged])
		}
		if e.Skill != nil {
			words = append(words, *e.Skill)
		}
		if e.Usage != nil {
			words = append(words, *e.Usage)
		}
		if e.Text != "" {
			words = append(words, fmt.Sprintf("%q", e.Text))
		}
		text.WriteString(strings.Join(strings.Fields(fmt.Sprintln(words...)), " ") + "\n")
	}
	return text.String()
}

func same(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n%s", what, udiff.Unified("want", "got", want, got))
	}
}

func eachFixture(t *testing.T, test func(t *testing.T, name string, ref session.Ref)) {
	for _, name := range fixtures {
		t.Run(name, func(t *testing.T) { test(t, name, open(t, name)) })
	}
}

func TestEvents(t *testing.T) {
	eachFixture(t, func(t *testing.T, name string, ref session.Ref) {
		events, coverage := read(t, ref, session.Query{Kinds: session.AllKinds, Subagents: true})
		got := strings.Join(strings.Fields(fmt.Sprintln(ref.Host, ref.ID, ref.Dir, ref.Provider)), " ") + "\n" + list(events)
		if *update {
			save(t, filepath.Join("testdata", name+".want"), []byte(got))
		}
		same(t, "events", got, string(content(name+".want")))
		if strings.Contains(got, "decoy") || coverage.Skipped[session.SkipMalformed] > 0 {
			t.Errorf("read a decoy or missed a record: %v", coverage)
		}
	})
}

func TestEachKindAloneGivesTheSameEvents(t *testing.T) {
	eachFixture(t, func(t *testing.T, _ string, ref session.Ref) {
		all, _ := read(t, ref, session.Query{Kinds: session.AllKinds})
		for kind := session.Human; kind <= session.Usage; kind <<= 1 {
			got, _ := read(t, ref, session.Query{Kinds: kind})
			want := slices.DeleteFunc(slices.Clone(all), func(e session.Event) bool { return e.Kind != kind })
			same(t, fmt.Sprint("kind ", kind), list(got), list(want))
		}
	})
}

func TestReadingRecordByRecordGivesTheSameMessages(t *testing.T) {
	eachFixture(t, func(t *testing.T, name string, ref session.Ref) {
		if name == "claude-queue.jsonl" {
			t.Skip("a message that only the queue's log holds spans two records")
		}
		want, _ := read(t, ref, session.Query{Kinds: session.Human})
		var got []session.Event
		for query := (session.Query{Kinds: session.Human, MaxBytes: 1}); ; {
			events, coverage := read(t, ref, query)
			if coverage.Next == query.From {
				break
			}
			// A cursor holds no ids, so a row that is stored twice is known by its id alone.
			if len(events) > 0 && slices.ContainsFunc(got, func(e session.Event) bool { return e.ID == events[0].ID }) {
				events, coverage.Next.Turn = nil, query.From.Turn
			}
			got, query.From = append(got, events...), coverage.Next
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
	})
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	respell := func(data []byte) (out []byte) {
		for dec := jsontext.NewDecoder(bytes.NewReader(data)); dec.PeekKind() != 0; {
			value := must(dec.ReadValue()).Clone()
			if err := value.Format(jsontext.ReorderRawObjects(true), jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true), jsontext.EscapeForHTML(true)); err != nil {
				t.Fatal(err)
			}
			out = append(append(out, value...), '\n')
		}
		return out
	}
	forms := map[string]func([]byte) []byte{
		"BOM and CRLF":    func(b []byte) []byte { return []byte("\ufeff" + strings.ReplaceAll(string(b), "\n", "\r\n")) },
		"blank lines":     func(b []byte) []byte { return []byte("\n" + strings.ReplaceAll(string(b), "\n", "\n \n")) },
		"no last newline": bytes.TrimSpace,
		"UTF-16": func(b []byte) []byte {
			return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(b))
		},
		"zstd":                 func(b []byte) []byte { return must(zstd.NewWriter(nil)).EncodeAll(b, nil) },
		"sorted keys, spacing": respell,
	}
	eachFixture(t, func(t *testing.T, name string, ref session.Ref) {
		if filepath.Ext(name) == ".sql" {
			return
		}
		for form, change := range forms {
			changed := must(registry.Open(save(t, filepath.Join(t.TempDir(), name), change(content(name))), ""))
			for _, kinds := range []session.Kind{session.Human, session.AllKinds} {
				want, _ := read(t, ref, session.Query{Kinds: kinds})
				got, _ := read(t, changed, session.Query{Kinds: kinds})
				same(t, form, changed.ID+changed.Dir+list(got), ref.ID+ref.Dir+list(want))
			}
		}
	})
}

func TestForksKeepEventIDs(t *testing.T) {
	firstID := func(ref session.Ref) string {
		events, _ := read(t, ref, session.Query{Kinds: session.Human, MaxTurns: 1})
		return cmp.Or(events[0].ID, ref.ID+ref.Path)
	}
	forks := map[string]*strings.Replacer{
		"claude.jsonl":    strings.NewReplacer("claude-1", "fork"),
		"codex-old.jsonl": strings.NewReplacer("codex-1", "fork", "2026-03", "2026-04"),
		"pi.jsonl":        strings.NewReplacer("pi-1", "fork"),
	}
	for name, fork := range forks {
		path := save(t, filepath.Join(t.TempDir(), name), []byte(fork.Replace(string(content(name)))))
		same(t, name, firstID(must(registry.Open(path, ""))), firstID(open(t, name)))
	}
	main := open(t, "opencode.sql")
	same(t, "opencode", firstID(must(registry.Open(main.Path, "ses_fork"))), firstID(main))
}

func TestCodexTotalsAloneGiveUsage(t *testing.T) {
	const count = `{"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":` +
		`{"input_tokens":%d,"cached_input_tokens":%d,"output_tokens":%d}}}}` + "\n"
	data := fmt.Sprintf(count+count+count, 100, 40, 7, 100, 40, 7, 250, 140, 10)
	path := save(t, filepath.Join(t.TempDir(), "rollout.jsonl"), []byte(data))
	events, _ := read(t, must(registry.Open(path, "")), session.Query{Kinds: session.Usage})
	var got session.Tokens
	for _, event := range events {
		got.Add(*event.Usage)
	}
	if want := (session.Tokens{Input: 110, Output: 10, CacheRead: 140}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range fixtures {
		if filepath.Ext(name) != ".sql" {
			f.Add(content(name))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		path := filepath.Join(t.TempDir(), "session.jsonl")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		_, _ = registry.Open(path, "") // any error will do, but no panic
		for _, h := range registry.All() {
			turn := 0
			_, _ = h.Read(session.Ref{Path: path, ID: "x"}, session.Query{Kinds: session.AllKinds, Subagents: true}, func(e session.Event) {
				if e.Kind == session.Human {
					turn++
				}
				if e.Turn != turn || e.Kind == session.Human && (e.Text == "" || strings.HasPrefix(e.Text, session.OwnPrefix)) {
					t.Errorf("%s gave %+v in turn %d", h.Profile().Name, e, turn)
				}
			})
		}
	})
}

func TestWholeOutputsKeepTheMiddle(t *testing.T) {
	padding := strings.Repeat("word ", 500)
	output := padding + "middle " + padding + "end"
	for name, records := range map[string]string{
		"claude": `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c","content":%q}]}}`,
		"claude blocks": `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c",` +
			`"content":[{"type":"text","text":"first"},{"type":"text","text":%q}]}]}}`,
		"codex": `{"type":"response_item","payload":{"type":"function_call","name":"fetch","call_id":"c"}}` + "\n" +
			`{"type":"response_item","payload":{"type":"function_call_output","call_id":"c","output":%q}}`,
		"copilot": `{"type":"session.start","data":{}}` + "\n" + `{"type":"tool.execution_complete","data":{"result":{"content":%q}}}`,
	} {
		ref := must(registry.Open(save(t, filepath.Join(t.TempDir(), "session.jsonl"), fmt.Appendf(nil, records+"\n", output)), ""))
		for _, whole := range []bool{false, true} {
			events, _ := read(t, ref, session.Query{Kinds: session.ToolResult, WholeOutputs: whole})
			if len(events) != 1 || strings.HasSuffix(events[0].Text, output) != whole {
				t.Errorf("%s, whole: %v, gave %.200s", name, whole, list(events))
			}
		}
	}
}

func TestWholeOutputsHoldThatOfARunningProcess(t *testing.T) {
	const records = `{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"c"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"c","output":"Process running with session ID 7\nOutput:\nserving"}}
`
	ref := must(registry.Open(save(t, filepath.Join(t.TempDir(), "rollout.jsonl"), []byte(records)), ""))
	for whole, want := range map[bool]string{false: "", true: "0 result other \"serving\"\n"} {
		events, _ := read(t, ref, session.Query{Kinds: session.ToolResult, WholeOutputs: whole})
		same(t, fmt.Sprint("whole: ", whole), list(events), want)
	}
}
