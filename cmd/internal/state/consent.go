package state

import "time"

// Mode is what hooks do when a session seems to hold a lesson.
type Mode string

// The modes. The zero value acts as Nudge.
const (
	Nudge Mode = "nudge"
	Gate  Mode = "gate"
	Auto  Mode = "auto"
)

// Consent is what the user of this clone has agreed to. It lives outside the working tree, so that a
// repository cannot grant it to itself.
type Consent struct {
	Mode Mode `json:"mode,omitempty"`
	// Since is when Auto was agreed to; sessions last active before it are left alone.
	Since time.Time `json:"since,omitzero"`
	// RunCode allows proofs and after-edit tasks that execute the repository's code.
	RunCode bool `json:"run_code,omitzero"`
}

const consentFile = "consent.json"

// Consent reads what the user has agreed to.
func (d Dir) Consent() (Consent, error) { return Load[Consent](d, consentFile) }

// SetConsent records what the user has agreed to.
func (d Dir) SetConsent(consent Consent) error { return Save(d, consentFile, consent) }
