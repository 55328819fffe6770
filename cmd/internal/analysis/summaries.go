package analysis

import (
	"fmt"
	"slices"
	"time"

	"harness/cmd/internal/state"
	"harness/retro"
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
func summarise(dir state.Dir, chosen, all []session.Ref) ([]*insight.Summary, []error) {
	known, err := state.Load[cache](dir, cacheFile)
	if err != nil || known.Version != insight.SummaryVersion {
		known = cache{}
	}
	unchanged := func(ref session.Ref) bool {
		entry := known.Sessions[ref.ID]
		return entry.Summary != nil && entry.Size == ref.Size && entry.Modified.Equal(ref.Modified)
	}
	changed := slices.ContainsFunc(chosen, func(ref session.Ref) bool { return !unchanged(ref) })
	summaries, failures := retro.OnAllCores(chosen, func(ref session.Ref) (*insight.Summary, error) {
		if unchanged(ref) {
			return known.Sessions[ref.ID].Summary, nil
		}
		record, _, err := read(ref, time.Time{})
		if err != nil {
			return nil, fmt.Errorf("session %s: %w", ref.ID, err)
		}
		return record.Summary(scrub), nil
	})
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
