package ledger

import (
	"time"

	"harness/retro/session"
)

// Retro records that a session was mined up to some point.
type Retro struct {
	Host    string    `json:"host,omitempty"`
	Session string    `json:"session"`
	Time    time.Time `json:"time"`
	// Turns and Size are how much of the session there was; both are zero if it was marked done by hand.
	Turns int    `json:"turns,omitzero"`
	Size  int64  `json:"size,omitzero"`
	Miner string `json:"miner,omitempty"`
	// Open is true if work is left: a model was wanted and failed, so a later pass should read it again.
	Open        bool     `json:"open,omitzero"`
	Lessons     []string `json:"lessons,omitempty"`
	PullRequest string   `json:"pull_request,omitempty"`
	Note        string   `json:"note,omitempty"`
}

// Retros is the log of finished retros.
func (l Ledger) Retros() Log[Retro] { return OpenLog[Retro](l, "retros") }

// Done holds the last retro of each session, by session id.
type Done map[string]Retro

// Done reads the last retro of each session.
func (l Ledger) Done() (Done, error) {
	retros, err := l.Retros().All()
	done := make(Done, len(retros))
	for _, retro := range retros {
		done[retro.Session] = retro
	}
	return done, err
}

// Awaits reports whether the session may hold something that no retro has seen.
func (d Done) Awaits(ref session.Ref) bool {
	last, ok := d[ref.ID]
	if !ok || last.Open {
		return true
	}
	if last.Size == 0 {
		return ref.Modified.After(last.Time)
	}
	return ref.Size != last.Size
}
