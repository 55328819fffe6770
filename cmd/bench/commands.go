//go:build unix

package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// scenario is a command to time. It starts from a clone that has no state, unless it is warm.
type scenario struct {
	words, input string
	call
	warm bool
}

func (w *world) timeCommands() {
	fmt.Print("\n| Command | Input | Wall ms | CPU ms | Peak MB |\n| --- | --- | --: | --: | --: |\n")
	for _, s := range w.scenarios() {
		s.dir, s.argv = cmp.Or(s.dir, w.small), append(append([]string{w.harness}, strings.Fields(s.words)...), s.argv...)
		var runs []usage
		for range w.runs {
			w.reset(s.dir)
			if s.warm {
				w.measure(s.call)
			}
			runs = append(runs, w.measure(s.call))
		}
		if w.err != nil {
			return
		}
		cost := median(runs)
		fmt.Printf("| `%s` | %s | %.0f | %.0f | %d |\n", s.words, s.input, 1000*cost.wall.Seconds(), 1000*cost.cpu.Seconds(), cost.peakMB)
	}
}

func (w *world) scenarios() []scenario {
	const retro = "retro --miner embedded --local --yes"
	var all []scenario
	for _, words := range []string{retro, "retro --print-prompt", "corrections list", "report"} {
		for _, file := range w.sizes {
			all = append(all, scenario{words: words, input: fmt.Sprintf("%.1f MB", megabytes(file)), call: call{argv: []string{"--transcript", file}}})
		}
	}
	all = append(all, scenario{words: retro, input: "100,000 files", call: call{dir: w.large, argv: []string{"--transcript", w.sizes[0]}}})
	for _, file := range w.sizes {
		payload := fmt.Sprintf(`{"hook_event_name":"Stop","session_id":"bench","cwd":%q,"transcript_path":%q}`, w.small, file)
		all = append(all, scenario{words: "hook", input: fmt.Sprintf("first Stop, %.1f MB", megabytes(file)), call: call{stdin: payload}})
	}
	for _, limit := range []int{min(40, len(w.sessions)), min(400, len(w.sessions))} {
		latest := fmt.Sprintf("%d sessions, %.0f MB", limit, megabytes(w.sessions[len(w.sessions)-limit:]...))
		limited := call{argv: []string{"--limit", fmt.Sprint(limit)}}
		all = append(all,
			scenario{words: "audit --json", input: latest, call: limited},
			scenario{words: "audit --json", input: latest + ", repeated", call: limited, warm: true},
			scenario{words: "retro --backlog --miner embedded --dry-run", input: latest, call: limited})
	}
	for _, words := range []string{"sessions", "status", "lint", "why AGENTS.md:5", "stats", "init --host claude --dry-run"} {
		all = append(all, scenario{words: words, input: fmt.Sprintf("100 files, %d sessions", len(w.sessions))})
	}
	return all
}

// reset removes the state, caches and branches that earlier runs left.
func (w *world) reset(repository string) {
	for _, dir := range []string{filepath.Join(repository, ".git", "harness"), filepath.Join(repository, ".git", "refs", "heads", "retro"), filepath.Join(w.dir, ".cache")} {
		w.err = cmp.Or(w.err, os.RemoveAll(dir))
	}
}
