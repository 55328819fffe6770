package hook

import (
	"cmp"
	"crypto/rand"
	"os"
	"slices"
	"time"

	"harness/cmd/internal/state"
	"harness/retro/session"
	"harness/retro/shell"
)

const storeFile = "hooks.json"

// Every call reads and writes the whole store, so these keep it small.
const (
	maxWatches = 100
	maxNotices = 20
)

// store is all that hook calls remember. It holds offsets and counts, and nothing that a person wrote.
type store struct {
	// Watches are the recent sessions, the one seen last at the end.
	Watches []*watch  `json:"watches,omitempty"`
	Notices []*Notice `json:"notices,omitempty"`
	// Unreviewed holds the start times of the sessions since the last reminder.
	Unreviewed []time.Time `json:"unreviewed,omitempty"`
	// Mailbox makes the name of the hand-over folder one that a repository cannot ship.
	Mailbox string `json:"mailbox"`
}

// watch is what is known of one session.
type watch struct {
	// ID is what payloads call the session. Ref is empty until its transcript is found.
	ID     string         `json:"id"`
	Ref    session.Ref    `json:"ref"`
	Cursor session.Cursor `json:"cursor,omitzero"`
	// Seen is the end of its last turn.
	Seen        time.Time `json:"seen,omitzero"`
	Corrections int       `json:"corrections,omitzero"`
	Lesson      bool      `json:"lesson,omitzero"`
	Triggered   bool      `json:"triggered,omitzero"`
	Ended       bool      `json:"ended,omitzero"`
	// Job is set while the session waits for the worker.
	Job *job `json:"job,omitzero"`
}

// retroCommand runs the session's retro by hand.
func (w *watch) retroCommand() string {
	return shell.Join("harness", "retro", "--session", cmp.Or(w.Ref.ID, w.ID))
}

// update changes the store under its lock.
func update(dir state.Dir, change func(*store)) error {
	unlock, err := dir.Lock(storeFile)
	if err != nil {
		return err
	}
	defer unlock()
	s, err := state.Load[store](dir, storeFile)
	if state.IsDamaged(err) {
		// Starting again costs a second reading of some transcripts; stopping would end all hooks for good.
		s = store{}
		s.fail("the hooks' own records were damaged, and start afresh", err)
	} else if err != nil {
		return err
	}
	if s.Mailbox == "" {
		s.Mailbox = rand.Text()
	}
	change(&s)
	s.trim(dir)
	return state.Save(dir, storeFile, s)
}

// watch returns the record of a session, which it adds if need be.
func (s *store) watch(id string) *watch {
	w := &watch{ID: id}
	if i := slices.IndexFunc(s.Watches, func(w *watch) bool { return w.ID == id }); i >= 0 {
		w = s.Watches[i]
		s.Watches = slices.Delete(s.Watches, i, i+1)
	}
	s.Watches = append(s.Watches, w)
	return w
}

// trim forgets the oldest records, but no session that waits for the worker.
func (s *store) trim(dir state.Dir) {
	s.Notices = s.Notices[max(0, len(s.Notices)-maxNotices):]
	excess := len(s.Watches) - maxWatches
	s.Watches = slices.DeleteFunc(s.Watches, func(w *watch) bool {
		if excess <= 0 || w.Job != nil {
			return false
		}
		excess--
		_ = os.Remove(answerPath(dir, w.ID)) // most sessions have none
		return true
	})
}
