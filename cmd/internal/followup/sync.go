// Package followup looks after harness's pull requests once they are open. All that it knows comes from GitHub and
// the base branch, so any clone reaches the same answer, and a run that was cut short is finished by the next.
package followup

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"harness/cmd/internal/proposals"
	"harness/cmd/internal/state"
	"harness/cmd/internal/workspace"
	"harness/gitops"
	"harness/gitops/github"
	"harness/lint/autonomy"
	"harness/retro/provenance"
)

// Options say how far a sync goes.
type Options struct {
	DryRun bool
	// RunCode is consent, for this run, to proofs that execute the repository's code.
	RunCode bool
}

// Action is a kind of step.
type Action string

// The actions.
const (
	Rebuild Action = "rebuild"
	Reply   Action = "reply"
	Close   Action = "close"
	Merge   Action = "merge"
	Enqueue Action = "enqueue"
	Dequeue Action = "dequeue"
	Open    Action = "open"
	Delete  Action = "delete"
	// Leave changes nothing.
	Leave Action = "leave"
)

// Step is one thing that a sync did, or in a dry run would do, and why.
type Step struct {
	// Number is 0 for a pull request that a dry run would open.
	Number      int               `json:"number"`
	PullRequest string            `json:"pull_request"`
	Action      Action            `json:"action"`
	Reason      string            `json:"reason"`
	Refusals    autonomy.Refusals `json:"refusals,omitempty"`
}

// Report is what a sync did.
type Report struct {
	DryRun     bool                `json:"dry_run"`
	Steps      []Step              `json:"steps"`
	Categories []autonomy.Standing `json:"categories"`
}

type run struct {
	Options
	history
	hub   *workspace.Hub
	steps []Step
}

// openPull is an open proposal as it is this moment.
type openPull struct {
	proposals.Proposal
	comments []github.Comment
}

// Sync carries out review commands, rebuilds conflicting branches, merges at most one pull request, proposes
// graduation or demotion, and deletes finished branches. A failure on one pull request does not stop the others, so
// the report holds also with an error. It waits for a retro of the same clone to end.
func Sync(ctx context.Context, ws *workspace.Workspace, options Options) (Report, error) {
	hub, err := ws.GitHub(ctx)
	if err != nil {
		return Report{}, err
	}
	if !options.DryRun {
		if err := ws.State.CheckWritable(); err != nil {
			return Report{}, fmt.Errorf("a sync must be able to write to the git folder; allow that, or run it in another clone: %w", err)
		}
		unlock, err := ws.State.Lock(state.RetroLock)
		if err != nil {
			return Report{}, err
		}
		defer unlock()
	}
	r := &run{Options: options, hub: hub}
	if r.history, err = fetchHistory(ctx, ws, hub); err != nil {
		return Report{}, err
	}
	ready, err := r.tendAll(ctx)
	err = errors.Join(err, r.mergeOne(ctx, ready), r.proposeSwitch(ctx), r.deleteBranches(ctx))
	return Report{options.DryRun, r.steps, r.policy.Standings}, err
}

// tendAll returns the pull requests that needed nothing, oldest first.
func (r *run) tendAll(ctx context.Context) (ready []openPull, err error) {
	for _, proposal := range slices.Backward(r.proposals) {
		if proposal.State != github.Open || len(proposal.Marker.Entries) == 0 {
			continue
		}
		pull, failure := r.read(ctx, proposal)
		idle := false
		if failure == nil && pull.State == github.Open {
			idle, failure = r.tend(ctx, pull)
		}
		if idle {
			ready = append(ready, pull)
		}
		err = errors.Join(err, r.settle(pull.Pull, failure))
	}
	return ready, err
}

func (r *run) read(ctx context.Context, proposal proposals.Proposal) (pull openPull, err error) {
	pull.Proposal = proposal
	current, err := r.hub.SettledPull(ctx, r.hub.Repo.Name, proposal.Number)
	if err != nil {
		return pull, err
	}
	pull.Pull = current
	if pull.Marker, err = provenance.ParseMarker(pull.Body); err != nil {
		return pull, err
	}
	pull.comments, err = r.hub.Comments(ctx, r.hub.Repo.Name, current)
	return pull, err
}

// settle names the pull request in a failure. Losing a race for its branch is none.
func (r *run) settle(pull github.Pull, err error) error {
	if errors.Is(err, gitops.ErrStale) {
		r.record(pull, Leave, "its branch has just moved; the next sync looks again")
	} else if err != nil {
		return fmt.Errorf("#%d: %w", pull.Number, err)
	}
	return nil
}

func (r *run) record(pull github.Pull, action Action, reason string) {
	r.steps = append(r.steps, Step{Number: pull.Number, PullRequest: pull.URL, Action: action, Reason: reason})
}

// do makes a change, unless this is a dry run, and records it.
func (r *run) do(pull github.Pull, action Action, reason string, change func() error) error {
	if !r.DryRun {
		if err := change(); err != nil {
			return err
		}
	}
	r.record(pull, action, reason)
	return nil
}

// saveMarker replaces the marker of a pull request whose body has been read, and closes it if state says so.
func (r *run) saveMarker(ctx context.Context, pull github.Pull, marker provenance.Marker, state github.State) error {
	body, err := marker.Replace(pull.Body)
	if err == nil {
		_, err = r.hub.UpdatePull(ctx, r.hub.Repo.Name, pull.Number, github.PullEdit{Body: body, State: state})
	}
	return err
}

func (r *run) close(ctx context.Context, pull github.Pull, marker provenance.Marker, reason string) error {
	return r.do(pull, Close, reason, func() error {
		err := r.saveMarker(ctx, pull, marker, github.Closed)
		if err == nil {
			r.markClosed(pull.Number)
		}
		return err
	})
}

// markClosed lets this run delete the branch.
func (r *run) markClosed(number int) {
	for i := range r.proposals {
		if r.proposals[i].Number == number {
			r.proposals[i].State = github.Closed
		}
	}
}
