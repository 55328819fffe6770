// Package prove shows that a check works before it is proposed: it catches a bad example, and lets the repository's
// own work pass.
package prove

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"harness/retro"
	"harness/retro/provenance"
	"harness/route"
)

// Prover proves changes against one base commit. Only Export is required.
type Prover struct {
	// Export writes the files of the base commit into an empty folder.
	Export func(ctx context.Context, dir string) error
	// Checkout is the person's working folder. Its installed dependencies are read, and nothing in it is written.
	Checkout string
	// Consent reports whether the repository's code may run. It is asked only by a proof that has to run some.
	Consent func() bool
	// Confirm asks whether one command of a session may be run. Consent does not cover that; nil means no.
	Confirm func(command string) bool
	// Timeout limits each command; zero means five minutes.
	Timeout time.Duration
	// Merges lists the latest changes that reached the base branch, newest first.
	Merges func(ctx context.Context) ([]Merge, error)
	// Commands lists the shell commands of past sessions.
	Commands func(ctx context.Context) ([]Command, error)
}

// Merge is one accepted change, over which diff checks are replayed.
type Merge struct {
	Files []ChangedFile
}

// ChangedFile is a file that a merge touched, with the lines that it added.
type ChangedFile struct {
	Path  string
	Added []string
}

// Command is a shell command that an agent ran, over which guards are replayed. It is never run or published.
type Command struct {
	Text    string
	Session string
	// Branch is empty if the session does not record it.
	Branch string
	// Request is what the person last said before it.
	Request string
	// Refused is true if it failed, or was rejected or blocked.
	Refused bool
}

// ErrNoConsent is returned by a proof that would have to run the repository's code without leave.
var ErrNoConsent = errors.New("the proof runs the repository's code, which needs your consent: pass --yes")

// Prove returns the change, narrowed or baselined where the proof called for it, and what was tried.
// An error says why the change cannot be proved. Prose needs no proof.
func (p Prover) Prove(ctx context.Context, repo route.Repo, change route.Change) (route.Change, provenance.Proof, error) {
	if change.Check == nil {
		return change, provenance.Proof{}, nil
	}
	t := &trial{Prover: p, repo: repo, change: change, removeScratch: func() {}}
	t.Timeout = cmp.Or(p.Timeout, 5*time.Minute)
	defer func() { t.removeScratch() }()
	if err := t.prove(ctx); err != nil {
		return change, provenance.Proof{}, err
	}
	return t.change, t.proof, nil
}

// trial is one proof in progress. A proof that narrows the check replaces change.
type trial struct {
	Prover
	repo   route.Repo
	change route.Change
	proof  provenance.Proof
	// temp holds the scratch checkout, once a proof has needed one.
	temp          string
	removeScratch func()
	// bare leaves the scratch checkout empty, for a proof that needs none of the repository's files.
	bare bool
}

func (t *trial) prove(ctx context.Context) error {
	switch t.change.Target {
	case retro.Task:
		return t.proveTask(ctx)
	case retro.CI:
		return t.proveCI(ctx)
	case retro.Guard:
		return t.proveGuard(ctx)
	case retro.Linter:
		return t.proveLinter(ctx)
	}
	return fmt.Errorf("there is no proof for the target %s", t.change.Target)
}

func (t *trial) step(trial, command, result string) {
	t.proof.Steps = append(t.proof.Steps, provenance.Step{Trial: trial, Command: command, Result: result})
}

func (t *trial) note(format string, args ...any) {
	t.proof.Notes = append(t.proof.Notes, fmt.Sprintf(format, args...))
}

func (t *trial) needConsent() error {
	if t.Consent == nil || !t.Consent() {
		return ErrNoConsent
	}
	return nil
}
