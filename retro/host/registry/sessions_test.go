package registry_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"harness/retro/host"
	"harness/retro/host/registry"
	"harness/retro/session"
)

// fillHome makes a home folder with a session of each host, all run in the folder that it returns.
func fillHome(t *testing.T) (home, project string) {
	home = must(filepath.EvalSymlinks(t.TempDir()))
	project = filepath.Join(home, "my_maps", "atlas v2.0")
	save(t, filepath.Join(project, "README.md"), nil)
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for _, variable := range []string{
		"CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_DATA_HOME", "OPENCODE_DB", "GEMINI_CLI_HOME", "CURSOR_CONFIG_DIR", "COPILOT_HOME", "PI_CODING_AGENT_DIR",
	} {
		t.Setenv(variable, "")
	}
	slug := strings.Trim(strings.NewReplacer("/", "-", `\`, "-", ":", "", "_", "-", " ", "-", ".", "-").Replace(project), "-")
	for path, fixture := range map[string]string{
		".claude/projects/x/saved.jsonl":                                  "claude.jsonl",
		".codex/sessions/2026/03/02/rollout-2026-codex-2.jsonl":           "codex.jsonl",
		".codex/sessions/2026/03/03/rollout-2026-child.jsonl":             "rollout-2026-child.jsonl",
		".local/share/opencode/opencode.db":                               "opencode.sql",
		".gemini/tmp/atlas/chats/session-gemini-1.jsonl":                  "gemini.jsonl",
		".zcode/cli/db/db.sqlite":                                         "zcode.sql",
		".cursor/projects/" + slug + "/agent-transcripts/cu-1/cu-1.jsonl": "cursor.jsonl",
		".copilot/session-state/copilot-1/events.jsonl":                   "copilot.jsonl",
		".pi/agent/sessions/x/2026_pi-1.jsonl":                            "pi.jsonl",
	} {
		text := strings.ReplaceAll(string(content(fixture)), "/code/atlas", filepath.ToSlash(project))
		if fixture == "zcode.sql" {
			text = strings.ReplaceAll(text, "ses_", "z_")
		}
		save(t, filepath.Join(home, path), []byte(text))
	}
	save(t, filepath.Join(home, ".gemini/tmp/atlas/.project_root"), []byte(project))
	return home, project
}

func ids(refs []session.Ref) string {
	var names []string
	for _, ref := range refs {
		names = append(names, ref.ID)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestDiscover(t *testing.T) {
	home, project := fillHome(t)
	own := strings.NewReplacer("claude-1", "own", "Add a map", session.OwnPrefix, "/code/atlas", filepath.ToSlash(project))
	ownPath := save(t, filepath.Join(home, ".claude/projects/x/own.jsonl"), []byte(own.Replace(string(content("claude.jsonl")))))
	save(t, filepath.Join(home, ".claude/projects/x/empty.jsonl"), nil)
	save(t, filepath.Join(home, ".claude/projects/y/elsewhere.jsonl"), bytes.ReplaceAll(content("claude.jsonl"), []byte("claude-1"), []byte("other")))
	keep := func(dir string) bool { return filepath.Clean(dir) == project }

	same(t, "sessions", ids(must(registry.Discover(keep))), "claude-1 codex-2 copilot-1 cu-1 gemini-1 pi-1 ses_fork ses_main z_main")
	if _, err := registry.Read(must(registry.Open(ownPath, "")), session.Query{}, nil); !errors.Is(err, session.ErrOwn) {
		t.Errorf("reading harness's own call gave %v", err)
	}

	save(t, filepath.Join(home, ".zcode/cli/db/db.sqlite"), []byte(strings.Repeat("damaged ", 100)))
	if refs, err := registry.Discover(keep); len(refs) != 8 || err == nil || !strings.Contains(err.Error(), "ZCode") {
		t.Errorf("with one damaged store, got %s and %v", ids(refs), err)
	}
}

func TestFind(t *testing.T) {
	fillHome(t)
	for prefix, want := range map[string]string{"claude-1": "claude-1", "GEM": "gemini-1", "ses_f": "ses_fork"} {
		same(t, prefix, must(registry.Find(prefix)).ID, want)
	}
	if _, err := registry.Find("ses_"); err == nil || !strings.Contains(err.Error(), "2 sessions match") {
		t.Errorf("an ambiguous prefix gave %v", err)
	}
	if _, err := registry.Find("child"); !errors.Is(err, host.ErrNotFound) {
		t.Errorf("a subagent's id gave %v", err)
	}
	events, _ := read(t, must(registry.Find("codex-2")), session.Query{Kinds: session.Reply, Subagents: true})
	same(t, "a subagent filed under the next day", list(events), "1 child reply \"It is in legend.go.\"\n")
}

func TestOpenSaysWhatIsWrong(t *testing.T) {
	for want, data := range map[string][]byte{
		"is empty":             []byte(" \n"),
		"unknown format":       []byte(`{"role":"user","content":"hello"}`),
		"saved by one of":      bytes.Repeat([]byte("["), 1<<20),
		"line 1 is over":       append([]byte(`{"image":"`), bytes.Repeat([]byte("A"), session.MaxRecord)...),
		"damaged or cut short": content("opencode-export.json")[:500],
		"is a subagent's":      content("rollout-2026-child.jsonl"),
		"pass --session":       content("opencode.sql"),
	} {
		if _, err := registry.Open(save(t, filepath.Join(t.TempDir(), "file"), data), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAReformattedTranscriptIsNotPassedOffAsEmpty(t *testing.T) {
	for _, change := range []*strings.Replacer{strings.NewReplacer(`,"`, ",\n\""), strings.NewReplacer("\n", "\r")} {
		path := save(t, filepath.Join(t.TempDir(), "file"), []byte(change.Replace(string(content("claude.jsonl")))+"\n"))
		_, err := registry.Read(must(registry.Open(path, "")), session.Query{}, nil)
		if err == nil || !strings.Contains(err.Error(), "not reformatted") {
			t.Errorf("got %v", err)
		}
	}
}

// BenchmarkRead reads the transcripts that the pattern in HARNESS_TEST_TRANSCRIPTS matches, or else a long made-up one.
func BenchmarkRead(b *testing.B) {
	paths := must(filepath.Glob(os.Getenv("HARNESS_TEST_TRANSCRIPTS")))
	if len(paths) == 0 {
		var long strings.Builder
		for n := range 500 {
			fresh := strings.NewReplacer(`"uuid":"`, `"uuid":"`+strconv.Itoa(n), "no such script", strings.Repeat(`some output\n`, 3000))
			long.WriteString(fresh.Replace(string(content("claude.jsonl"))))
		}
		paths = []string{save(b, filepath.Join(b.TempDir(), "long.jsonl"), []byte(long.String()))}
	}
	for name, kinds := range map[string]session.Kind{"human": session.Human, "usage": session.Usage, "all": session.AllKinds} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				var size int64
				for _, path := range paths {
					size += must(registry.Read(must(registry.Open(path, "")), session.Query{Kinds: kinds}, func(session.Event) {})).Bytes
				}
				b.SetBytes(size)
			}
		})
	}
}
