//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const retro = "retro --miner embedded --local --yes"

// scenario is a command to time. It starts from the state that the world was built with.
type scenario struct {
	words, stdin string
	// transcript passes the transcript as a flag, and event passes it in a hook's payload.
	transcript bool
	event      string
	// after is a command that runs first, and fills the caches.
	after string
	// finds is true for a command whose exit status 1 only says that it found something.
	finds bool
}

func scenarios() []scenario {
	return []scenario{
		{words: retro, transcript: true},
		{words: "retro --lessons - --local --yes", transcript: true, stdin: answer()},
		{words: "retro --print-prompt", transcript: true},
		{words: "report", transcript: true},
		{words: "sessions", transcript: true},
		{words: "corrections list", transcript: true},
		{words: "hook --host claude", event: "Stop"},
		{words: "hook --host claude", event: "SessionStart"},
		{words: "hook --host claude", event: "PreToolUse"},
		{words: "audit --json"},
		{words: "audit --json", after: "audit --json"},
		{words: "retro --backlog --miner embedded --dry-run"},
		{words: "sessions"},
		{words: "corrections list"},
		{words: "corrections count"},
		{words: "corrections add tabs"},
		{words: "status"},
		{words: "lint", finds: true},
		{words: "why AGENTS.md:5"},
		{words: "doctor", finds: true},
		{words: "init --host claude --yes --dry-run"},
		{words: "predict passes --confidence 0.8"},
		{words: "outcome --result hit"},
		{words: "skill-fired release --outcome helped"},
		{words: "stats"},
		{words: "retro-done list"},
	}
}

func (s scenario) String() string {
	label := "`" + s.words + "`"
	switch {
	case s.transcript:
		return label + ", one transcript"
	case s.after == s.words:
		return label + ", repeated"
	case s.event != "":
		return label + ", " + s.event
	}
	return label
}

// timeCommands prints each command's cost in the two worlds, and then that of some on the largest inputs.
func (b *bench) timeCommands(usual, tenfold *world) {
	fmt.Printf("\nUsual: %s.\nTenfold: %s.\n\n", usual, tenfold)
	fmt.Print("| Command | Usual: wall ms | CPU ms | Peak MB | Tenfold: wall ms | CPU ms | Peak MB |\n| --- | --: | --: | --: | --: | --: | --: |\n")
	for _, s := range scenarios() {
		b.row(s.String(), usual.time(s), tenfold.time(s))
	}

	long, wide := *usual, *usual
	long.transcript = b.join("all.jsonl", tenfold.sessions)
	wide.repository = usual.newRepository("wide", 100_000, usualRules)
	fmt.Print("\n| Command | Wall ms | CPU ms | Peak MB |\n| --- | --: | --: | --: |\n")
	for _, s := range scenarios() {
		if s.transcript || s.event == "Stop" {
			b.row(fmt.Sprintf("%s, %.0f MB", s, megabytes(long.transcript)), long.time(s))
		}
		if s.words == retro || s.words == "lint" {
			b.row(s.String()+", 100,000 files", wide.time(s))
		}
	}
}

// timeRetros prints the cost of a retro among the instruction files of real repositories.
func (w *world) timeRetros(repositories []string) {
	if len(repositories) > 0 {
		fmt.Printf("\n| `%s` in | First in a clone: wall ms | CPU ms | Peak MB | Later: wall ms | CPU ms | Peak MB |\n"+
			"| --- | --: | --: | --: | --: | --: | --: |\n", retro)
	}
	for _, repository := range repositories {
		clone := *w
		clone.repository = filepath.Join(w.home, "clone")
		w.measure(call{home: w.home, argv: []string{"git", "clone", "--quiet", "--", repository, clone.repository}})
		first := scenario{words: retro, transcript: true}
		later := scenario{words: retro, transcript: true, after: "retro --print-prompt --transcript " + w.transcript}
		w.row(repository, clone.time(first), clone.time(later))
		w.check(os.RemoveAll(clone.repository))
	}
}

func (b *bench) row(label string, costs ...usage) {
	if b.err != nil {
		return
	}
	for _, cost := range costs {
		label += fmt.Sprintf(" | %d | %d | %d", cost.wall/time.Millisecond, cost.cpu/time.Millisecond, cost.peakMB)
	}
	fmt.Printf("| %s |\n", label)
}

func (w *world) time(s scenario) usage {
	c := w.command(strings.Fields(s.words)...)
	c.finds, c.stdin = s.finds, s.stdin
	if s.transcript {
		c.argv = append(c.argv, "--transcript", w.transcript)
	}
	if s.event != "" {
		c.stdin = fmt.Sprintf(`{"hook_event_name":%q,"session_id":"bench","cwd":%q,"transcript_path":%q,`+
			`"tool_name":"Bash","tool_input":{"command":"go test ./..."}}`, s.event, w.repository, w.transcript)
	}
	var runs []usage
	for range w.runs {
		w.reset()
		if s.after != "" {
			w.measure(w.command(strings.Fields(s.after)...))
		}
		runs = append(runs, w.measure(c))
	}
	return median(runs)
}
