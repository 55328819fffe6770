package claude

import (
	"slices"
	"time"

	"harness/retro/session"
)

// queue follows what was typed while the agent worked. In many versions its log is the only trace of such a message.
type queue struct {
	waiting []queued
	// said holds messages taken from the log, which some versions go on to store as a row too.
	said []string
}

type queued struct {
	time time.Time
	text string
}

func (q *queue) wasSaid(text string) bool {
	n := slices.Index(q.said, text)
	if n >= 0 {
		q.said = slices.Delete(q.said, n, n+1)
	}
	return n >= 0
}

func (r *reader) queueOperation(row *row) {
	q := &r.queue
	switch {
	case row.operation == "enqueue":
		text := session.Spoken(string(row.content))
		q.wasSaid(text) // typed anew, so the row to come is no repeat
		q.waiting = append(q.waiting, queued{row.time.Time, text})
	case row.operation == "popAll":
		q.waiting = nil
	case len(q.waiting) > 0:
		next := q.waiting[0]
		q.waiting = q.waiting[1:]
		// A dequeued message becomes a user row, and versions that name what they remove always store an attachment.
		if row.operation == "remove" && row.content == "" && next.text != "" && next.text[0] != '/' {
			q.said = append(q.said, next.text)
			r.sayMidTurn(next.time, next.text)
		}
	}
}

func (r *reader) sayMidTurn(at time.Time, text string) {
	r.say(session.DeriveID(at.Format(time.DateTime), text), at, session.MidTurn, text)
}
