package hook

import (
	"os"
	"path/filepath"
	"slices"
	"time"
)

// job is a background retro that a session waits for.
type job struct {
	// Now is true if the retro should not wait for the session to go idle.
	Now bool `json:"now,omitzero"`
	// Answer is true if the agent has handed its lessons over, so that no miner is needed.
	Answer   bool `json:"answer,omitzero"`
	Attempts int  `json:"attempts,omitzero"`
	// Retry is set when the worker takes the job, so that it is taken again even if the worker is killed.
	Retry time.Time `json:"retry,omitzero"`
}

// The pause after a failed attempt doubles each time; together they outlast the daily cap on model calls.
const (
	firstPause  = 30 * time.Minute
	maxAttempts = 7
)

// enqueue asks for a retro of the session as it is now, whatever became of earlier attempts.
func (w *watch) enqueue(now bool) {
	fresh := &job{Now: now}
	if w.Job != nil && w.Job.Attempts == 0 {
		fresh.Now, fresh.Answer = now || w.Job.Now, w.Job.Answer
	}
	w.Job = fresh
}

// due returns a session that is ready for the worker, or nil.
func (s *store) due(idle time.Duration) *watch {
	i := slices.IndexFunc(s.Watches, func(w *watch) bool {
		return w.Job != nil && time.Now().After(w.Job.Retry) && (w.Job.Now || time.Since(w.lastActive()) >= idle)
	})
	if i < 0 {
		return nil
	}
	return s.Watches[i]
}

// lastActive prefers the transcript's time, which also moves during a long turn.
func (w *watch) lastActive() time.Time {
	if info, err := os.Stat(w.Ref.Path); err == nil && w.hasOwnLog() {
		return info.ModTime()
	}
	return w.Seen
}

// hasOwnLog reports whether the session is a file of lines, rather than a part of a database.
func (w *watch) hasOwnLog() bool { return filepath.Ext(w.Ref.Path) == ".jsonl" }
