package hook

import (
	"os"
	"slices"

	"harness/retro/classify"
	"harness/retro/host"
	"harness/retro/host/registry"
	"harness/retro/session"
)

// One call reads no more than this of a transcript, however large that is.
const (
	scanBytes = 1 << 20
	peekBytes = 256 << 10
)

// news is what the person has written since the last call.
type news struct {
	messages, corrections int
	// lesson is true for a likely lesson or a request to remember.
	lesson bool
}

// transcript finds the session's record. It need not have one: an agent can be told to save nothing.
func (c *call) transcript(known session.Ref) (session.Ref, error) {
	byID := c.agent.Hooks().ByID
	if known.Path != "" && (byID || c.Transcript == "" || c.Transcript == known.Path) {
		return known, nil
	}
	if byID {
		refs, err := c.agent.Discover(host.Filter{Keep: host.Anywhere, IDHint: c.Session})
		if i := slices.IndexFunc(refs, func(ref session.Ref) bool { return ref.ID == c.Session }); i >= 0 {
			return refs[i], nil
		}
		return known, err
	}
	if info, _ := os.Stat(c.Transcript); info == nil || info.Size() == 0 {
		return known, nil
	}
	return registry.Open(c.Transcript, c.Session)
}

// scan reads on from the cursor. While it is behind it also looks at the end of the transcript, so that the newest
// lesson does not wait for the rest; corrections there are counted when the cursor reaches them.
func (w *watch) scan() (news, error) {
	var size int64
	if info, err := os.Stat(w.Ref.Path); err == nil && w.hasOwnLog() {
		if size = info.Size(); size < w.Cursor.Offset {
			w.Cursor, w.Corrections = session.Cursor{}, 0
		}
	}
	found, next, err := read(w.Ref, w.Cursor, scanBytes)
	if err != nil {
		return news{}, err
	}
	behind := next.Offset-w.Cursor.Offset >= scanBytes && next.Offset < size
	w.Cursor = next
	w.Corrections += found.corrections
	if behind && !w.Triggered && !found.lesson {
		var tail news
		tail, _, err = read(w.Ref, session.Cursor{Offset: max(next.Offset, size-peekBytes), Turn: next.Turn}, peekBytes)
		found.lesson = tail.lesson
	}
	return found, err
}

func read(ref session.Ref, from session.Cursor, limit int64) (found news, next session.Cursor, err error) {
	var tracker classify.Tracker
	query := session.Query{From: from, Kinds: session.Human, MaxBytes: limit}
	coverage, err := registry.Read(ref, query, func(event session.Event) {
		message, ok := tracker.Observe(event)
		if !ok {
			return
		}
		result := classify.Score(message)
		found.messages++
		found.lesson = found.lesson || result.Class == classify.Lesson || result.Remember
		if result.Class.IsPushBack() {
			found.corrections++
		}
	})
	return found, coverage.Next, err
}
