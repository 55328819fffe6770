package analysis

import (
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"harness/cmd/internal/state"
	"harness/retro/insight"
	"harness/retro/session"
)

const cacheFile = "cache/audit.json"

// cache holds the summary of each session that the last audits read.
type cache struct {
	Version  int               `json:"version"`
	Sessions map[string]cached `json:"sessions"`
}

type cached struct {
	Size     int64            `json:"size"`
	Modified time.Time        `json:"modified"`
	Summary  *insight.Summary `json:"summary"`
}

// summarise returns the summaries of the chosen sessions, and reads only those that have changed. The cache keeps no
// session that is not among all. A session that cannot be read is left out, and its error says so.
func summarise(dir state.Dir, chosen, all []session.Ref, scrub *scrubber) ([]*insight.Summary, []error) {
	known, err := state.Load[cache](dir, cacheFile)
	if err != nil || known.Version != insight.SummaryVersion {
		known = cache{}
	}
	summaries, failures := make([]*insight.Summary, len(chosen)), make([]error, len(chosen))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	changed := false
	for i, ref := range chosen {
		if entry := known.Sessions[ref.ID]; entry.Summary != nil && entry.Size == ref.Size && entry.Modified.Equal(ref.Modified) {
			summaries[i] = entry.Summary
			continue
		}
		changed = true
		group.Go(func() error {
			if record, _, err := read(ref, time.Time{}); err != nil {
				failures[i] = fmt.Errorf("session %s: %w", ref.ID, err)
			} else {
				summaries[i] = record.Summary(scrub.text)
			}
			return nil
		})
	}
	_ = group.Wait() // each failure is kept beside its session
	kept := cache{Version: insight.SummaryVersion, Sessions: map[string]cached{}}
	for _, ref := range all {
		if entry, ok := known.Sessions[ref.ID]; ok {
			kept.Sessions[ref.ID] = entry
		}
	}
	for i, ref := range chosen {
		kept.Sessions[ref.ID] = cached{ref.Size, ref.Modified, summaries[i]}
	}
	if changed || len(kept.Sessions) != len(known.Sessions) {
		_ = state.Save(dir, cacheFile, kept) // an audit works with a read-only .git
	}
	return slices.DeleteFunc(summaries, func(s *insight.Summary) bool { return s == nil }),
		slices.DeleteFunc(failures, func(err error) bool { return err == nil })
}
