package ledger

import "time"

// GuardHit records that a guard refused a tool call. The command is left out, since it may hold a secret.
type GuardHit struct {
	Time    time.Time `json:"time"`
	Host    string    `json:"host"`
	Session string    `json:"session"`
	// Lesson is empty for a guard that a person wrote.
	Lesson string `json:"lesson,omitempty"`
}

// GuardHits is the log of refused tool calls.
func (l Ledger) GuardHits() Log[GuardHit] { return OpenLog[GuardHit](l, "guard-hits") }
