//go:build unix

package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"harness/retro/host/registry"
	"harness/retro/session"
)

const pythonLoop = `
import json, sys
for name in sys.argv[1:]:
    for line in open(name, "rb"):
        try: json.loads(line)
        except ValueError: pass
`

// race reads all transcripts on one thread with the readers and with each peer, in interleaved rounds.
func (w *world) race(ccusage string) {
	type entrant struct {
		name string
		argv []string
		runs []usage
	}
	reader := func(kinds session.Kind) []string {
		return slices.Concat([]string{w.self, "-read", fmt.Sprint(uint(kinds))}, w.sessions)
	}
	entrants := []entrant{
		{name: "harness, human messages", argv: reader(session.Human)},
		{name: "harness, usage", argv: reader(session.Usage)},
		{name: "harness, every event and usage", argv: reader(session.AllKinds)},
	}
	// The interpreter is named directly, since a version manager's wrapper would be timed too.
	if python, err := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output(); err == nil {
		entrants = append(entrants, entrant{name: "Python json.loads loop", argv: slices.Concat([]string{strings.TrimSpace(string(python)), "-c", pythonLoop}, w.sessions)})
	}
	if ccusage != "" {
		entrants = append(entrants, entrant{name: "ccusage", argv: []string{ccusage, "claude", "daily", "--offline", "--json", "--single-thread"}})
	}
	for range w.runs {
		for i, e := range entrants {
			entrants[i].runs = append(entrants[i].runs, w.measure(call{home: w.home, argv: e.argv, env: []string{"GOMAXPROCS=1", "RAYON_NUM_THREADS=1"}}))
		}
	}
	if w.err != nil {
		return
	}
	size := megabytes(w.sessions...)
	fmt.Printf("| Reading %d transcripts, %.0f MB | MB per CPU-second |\n| --- | --: |\n", len(w.sessions), size)
	for _, e := range entrants {
		fmt.Printf("| %s | %.0f |\n", e.name, size/median(e.runs).cpu.Seconds())
	}
}

func readFiles(kinds uint, files []string) error {
	for _, file := range files {
		ref, err := registry.Open(file, "")
		if err == nil {
			_, err = registry.Read(ref, session.Query{Kinds: session.Kind(kinds)}, func(session.Event) {})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
