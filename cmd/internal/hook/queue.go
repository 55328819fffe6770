package hook

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"harness/cmd/internal/state"
	"harness/gitops"
)

// WorkerCommand is the hidden command that runs Work.
const WorkerCommand = "worker"

// jobTimeout keeps a job that hangs from holding the worker's lock for ever.
const jobTimeout = 20 * time.Minute

// startWorker leaves a worker running that holds none of the agent's pipes, so that the agent does not wait for it.
func startWorker(location gitops.Location) error {
	program, err := os.Executable()
	if err != nil {
		return fmt.Errorf("start the background retro: %w", err)
	}
	worker := exec.Command(program, WorkerCommand)
	// An agent may delete its linked worktree as the session ends.
	worker.Dir, worker.SysProcAttr = location.MainRoot(), detached()
	if err := worker.Start(); err != nil {
		return fmt.Errorf("start the background retro: %w", err)
	}
	return worker.Process.Release()
}

// queue hands the sessions that are due to one worker at a time.
type queue struct {
	state state.Dir
	idle  time.Duration
	// retro returns a line for the person, or nothing. It may return one together with an error.
	retro func(context.Context, watch) (string, error)
	// followUp runs when no session is due.
	followUp func(context.Context) (string, error)
}

// drain works until nothing is due, or returns at once if another worker is at it.
func (q queue) drain(ctx context.Context) error {
	for {
		unlock, free, err := q.state.TryLock("worker")
		if !free {
			return err
		}
		err = q.work(ctx)
		unlock()
		// A worker that was started just now has found the lock taken and gone, so look once more.
		more := false
		if err = errors.Join(err, update(q.state, func(s *store) { more = q.due(s) != nil })); err != nil || !more {
			return err
		}
	}
}

func (q queue) work(ctx context.Context) error {
	for {
		taken, err := q.take()
		if err != nil {
			return err
		} else if taken == nil {
			break
		}
		line, failure := attempt(ctx, func(ctx context.Context) (string, error) { return q.retro(ctx, *taken) })
		if err := update(q.state, func(s *store) { q.settle(s, taken, line, failure) }); err != nil {
			return err
		}
	}
	if !q.allowed() {
		return nil
	}
	line, failure := attempt(ctx, q.followUp)
	return update(q.state, func(s *store) { s.report(line, "following up on pull requests failed", failure, "harness sync") })
}

// allowed is asked before each step, since the person may withdraw their consent at any time.
func (q queue) allowed() bool {
	consent, err := q.state.Consent()
	return err == nil && consent.Mode == state.Auto
}

func (q queue) due(s *store) *watch {
	if !q.allowed() {
		return nil
	}
	return s.due(q.idle)
}

func (q queue) take() (taken *watch, err error) {
	err = update(q.state, func(s *store) {
		for taken = q.due(s); taken != nil && taken.Job.Attempts >= maxAttempts; taken = q.due(s) {
			taken.Job = nil
			s.fail("gave up on a background retro", fmt.Errorf("run `%s`", taken.retroCommand()))
		}
		if taken != nil {
			taken.Job.Retry = time.Now().Add(firstPause << taken.Job.Attempts)
			taken.Job.Attempts++
		}
	})
	return taken, err
}

func attempt(ctx context.Context, work func(context.Context) (string, error)) (line string, err error) {
	ctx, cancel := context.WithTimeout(ctx, jobTimeout)
	defer cancel()
	err = recovering(func() (err error) {
		line, err = work(ctx)
		return err
	})
	return line, err
}

// settle ends a job, unless it failed or a hook has asked for a new one meanwhile.
func (q queue) settle(s *store, taken *watch, line string, failure error) {
	s.report(line, "the background retro failed", failure, taken.retroCommand())
	if w := s.watch(taken.ID); failure == nil && w.Job != nil && w.Job.Attempts > 0 {
		w.Job = nil
		_ = os.Remove(answerPath(q.state, w.ID)) // most sessions have none
	}
}

func (s *store) report(line, what string, failure error, fix string) {
	if line != "" {
		s.announce(line)
	}
	if failure != nil {
		s.fail(what, failure).Fix = fix
	}
}
