package state

import "time"

// Mode is what hooks do when a session seems to hold a lesson.
type Mode string

// The modes.
const (
	Nudge Mode = "nudge"
	Gate  Mode = "gate"
	Auto  Mode = "auto"
)

// Meaning says what the mode does, and is empty if it is no mode.
func (m Mode) Meaning() string {
	switch m {
	case Nudge:
		return "one message tells you when a session seems to hold a lesson"
	case Gate:
		return "the agent is asked once to run /retro, and asks you before it publishes"
	case Auto:
		return "sends your sessions to a model, and opens pull requests in your name, in the background"
	}
	return ""
}

// Consent is what the user of this clone has agreed to. It lives outside the working tree, so that a
// repository cannot grant it to itself.
type Consent struct {
	// Mode is empty before init, and then acts as Nudge.
	Mode Mode `json:"mode,omitempty"`
	// Since is when Auto was agreed to; sessions last active before it are left alone.
	Since time.Time `json:"since,omitzero"`
	// RunCode allows proofs and after-edit tasks that execute the repository's code.
	RunCode bool `json:"run_code,omitzero"`
}

// SetMode changes the mode. Agreeing to Auto again does not move Since.
func (c *Consent) SetMode(mode Mode) {
	if mode != Auto {
		c.Since = time.Time{}
	} else if c.Mode != Auto {
		c.Since = time.Now()
	}
	c.Mode = mode
}

const consentFile = "consent.json"

// Consent reads what the user has agreed to.
func (d Dir) Consent() (Consent, error) { return Load[Consent](d, consentFile) }

// SetConsent records what the user has agreed to.
func (d Dir) SetConsent(consent Consent) error { return Save(d, consentFile, consent) }
