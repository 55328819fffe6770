// Package provenance is what harness publishes about a lesson: commit messages, the pull request and its marker.
package provenance

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Decision is an auditor's answer.
type Decision string

// The decisions. The zero value means that no model audited the change.
const (
	Approve       Decision = "approve"
	Revise        Decision = "revise"
	Reject        Decision = "reject"
	RequiresHuman Decision = "requires-human"
)

// Mechanical is the Auditor of a verdict that no model gave.
const Mechanical = "harness lint"

// Verdict is an auditor's decision on one diff.
type Verdict struct {
	Decision Decision `json:"decision,omitempty"`
	// Reasons are fixed codes, since an auditor's own words could repeat the transcript.
	Reasons []string `json:"reasons,omitempty"`
	// Diff is the DiffHash of what was judged.
	Diff    string `json:"diff,omitempty"`
	Auditor string `json:"auditor,omitempty"`
}

// Approves reports whether the auditor approved this very diff.
func (v Verdict) Approves(diff string) bool { return v.Decision == Approve && v.Diff == DiffHash(diff) }

// DiffHash identifies what a unified diff adds to and removes from which files. Context and line numbers are left
// out, so that a verdict survives a move to a new base.
func DiffHash(diff string) string {
	hash := sha256.New()
	for line := range strings.Lines(diff) {
		if line[0] == '+' || line[0] == '-' {
			hash.Write([]byte(line))
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Proof is what was run to show that a check works. It is published, so its examples are synthetic.
type Proof struct {
	Steps []Step `json:"steps,omitempty"`
	// Notes say what was replayed, narrowed or baselined.
	Notes []string `json:"notes,omitempty"`
}

// Step is one trial in a proof.
type Step struct {
	// Trial says what was tried, such as "bad example, after the edit".
	Trial   string `json:"trial"`
	Command string `json:"command,omitempty"`
	Result  string `json:"result"`
}
