package retro

import "time"

// Source is where evidence comes from.
type Source string

// The sources.
const (
	FromSession Source = "session"
	FromReview  Source = "review"
	FromLedger  Source = "ledger"
	// FromAudit is the repository's own files, as an audit found them.
	FromAudit Source = "audit"
	// FromContext is a live agent's memory of a session that left no transcript.
	FromContext Source = "context"
)

// Evidence is one moment that supports a lesson.
type Evidence struct {
	Source  Source `json:"source"`
	Host    string `json:"host,omitempty"`
	Session string `json:"session"`
	// Event is the id of the event, which a replay keeps.
	Event string    `json:"event,omitempty"`
	Turn  int       `json:"turn"`
	Time  time.Time `json:"time,omitzero"`
	Link  string    `json:"link,omitempty"`
	// Quote is redacted, and private unless the team turns on provenance.quotes.
	Quote string `json:"quote"`
	// Verified is true if Quote was found in what a person wrote; a tool event is cited without it.
	Verified bool `json:"verified"`
}
