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
	scanBytes = 512 << 10
	peekBytes = 256 << 10
)

// faintScore is far below the score of a likely lesson, and above that of most plain requests.
const faintScore = 0.05

// news is what the person has written in a part of a session.
type news struct {
	messages, corrections int
	// lesson is true for a likely lesson or a request to remember, and faint for anything like one.
	lesson, faint bool
}

// worthMining reports whether to spend one of the day's model calls. A model finds lessons that the classifier
// misses, so only a message or two with no sign of push-back or of a rule are passed over.
func (n news) worthMining() bool { return n.lesson || n.faint || n.corrections > 0 || n.messages > 2 }

// openTranscript sets ref. There need be none: an agent can be told to save nothing.
func (c *call) openTranscript() (err error) {
	if info, _ := os.Stat(c.Transcript); info != nil && info.Size() > 0 && !c.agent.Hooks().ByID {
		c.ref, err = registry.Open(c.Transcript, c.Session)
	}
	return err
}

// transcript returns the session's record, given the one that earlier calls found.
func (c *call) transcript(known session.Ref) (session.Ref, error) {
	if c.ref.Path != "" || c.refErr != nil {
		return c.ref, c.refErr
	} else if known.Path != "" || !c.agent.Hooks().ByID {
		return known, nil
	}
	refs, err := c.agent.Discover(host.Filter{Keep: host.Anywhere, IDHint: c.Session})
	if i := slices.IndexFunc(refs, func(ref session.Ref) bool { return ref.ID == c.Session }); i >= 0 {
		return refs[i], nil
	}
	return known, err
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
	found, next, err := read(w.Ref, session.Query{From: w.Cursor, Kinds: session.Human, MaxBytes: scanBytes}, 0)
	if err != nil {
		return news{}, err
	}
	behind := next.Offset-w.Cursor.Offset >= scanBytes && next.Offset < size
	w.Cursor = next
	w.Corrections += found.corrections
	if behind && !w.Triggered && !found.lesson {
		var tail news
		from := session.Cursor{Offset: max(next.Offset, size-peekBytes), Turn: next.Turn}
		tail, _, err = read(w.Ref, session.Query{From: from, Kinds: session.Human, MaxBytes: peekBytes}, 0)
		found.lesson = tail.lesson
	}
	return found, err
}

// read scores the person's messages after a turn.
func read(ref session.Ref, query session.Query, after int) (found news, next session.Cursor, err error) {
	var tracker classify.Tracker
	coverage, err := registry.Read(ref, query, func(event session.Event) {
		message, ok := tracker.Observe(event)
		if !ok || event.Turn <= after {
			return
		}
		result := classify.Score(message)
		found.messages++
		found.lesson = found.lesson || result.Class == classify.Lesson || result.Remember
		found.faint = found.faint || result.Score >= faintScore || message.Rejection || message.AfterInterrupt
		if result.Class.IsPushBack() {
			found.corrections++
		}
	})
	return found, coverage.Next, err
}
