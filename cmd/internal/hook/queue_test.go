package hook

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"harness/cmd/internal/state"
)

// drain runs a worker whose retros all end the same way, and returns the sessions that it took.
func (c *clone) drain(line string, failure error) (taken []string) {
	c.t.Helper()
	must(c.t, c.queue(func(_ context.Context, w watch) (string, error) {
		taken = append(taken, w.ID)
		return line, failure
	}).drain(c.t.Context()))
	return taken
}

func (c *clone) queue(retro func(context.Context, watch) (string, error)) queue {
	return queue{state: c.state, idle: time.Hour, retro: retro, followUp: func(context.Context) (string, error) { return "", nil }}
}

func wantTaken(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("the worker took %v, want %v", got, want)
	}
}

func TestOutcomeReachesTheNextTurnOnce(t *testing.T) {
	c := newClone(t, state.Auto, nil)
	wantReply(t, c.turn("a", request), "")
	wantTaken(t, c.drain("", nil))
	wantReply(t, c.turn("a", lesson), "")
	wantTaken(t, c.drain("Opened https://example.test/pull/1", nil), "a")
	wantReply(t, c.fire("SessionEnd", "a"), "")
	wantReply(t, c.turn("b", request), "[harness] Opened https://example.test/pull/1")
	wantReply(t, c.turn("b", request), "")
}

func TestThreeEndsAskForOneRetro(t *testing.T) {
	c := newClone(t, state.Auto, nil)
	c.turn("a", request)
	c.fire("SessionEnd", "a")
	retros := 0
	must(t, c.queue(func(context.Context, watch) (string, error) {
		retros++
		return c.fire("SessionEnd", "a") + c.fire("SessionEnd", "a"), nil
	}).drain(t.Context()))
	if retros != 1 {
		t.Errorf("%d retros", retros)
	}
}

func TestTurnDuringARetroIsNotLost(t *testing.T) {
	c := newClone(t, state.Auto, nil)
	c.turn("a", request, lesson)
	must(t, c.queue(func(context.Context, watch) (string, error) { return c.turn("a", lesson), nil }).drain(t.Context()))
	if c.watch("a").Job == nil {
		t.Error("the new turn waits for no retro")
	}
}

func TestSessionWithoutAnEndIsTakenOnceIdle(t *testing.T) {
	c := newClone(t, state.Auto, nil)
	c.turn("idle", request)
	c.turn("busy", request)
	must(t, os.Chtimes(c.transcript("idle"), time.Time{}, time.Now().Add(-2*time.Hour)))
	wantTaken(t, c.drain("", nil), "idle")
	wantTaken(t, c.drain("", nil))
}

func TestOnlyAutoModeWorksInTheBackground(t *testing.T) {
	c := newClone(t, state.Gate, nil)
	c.turn("before", request, lesson)
	c.fire("SessionEnd", "before")
	must(t, c.state.SetConsent(state.Consent{Mode: state.Auto}))
	wantTaken(t, c.drain("", nil))

	c.turn("withdrawn", request, lesson)
	must(t, c.state.SetConsent(state.Consent{Mode: state.Nudge}))
	wantTaken(t, c.drain("", nil))
}

func TestFailedRetroIsRetriedLaterAndThenGivenUp(t *testing.T) {
	c := newClone(t, state.Auto, nil)
	c.turn("a", request, lesson)
	offline := errors.New("no network")
	for attempt := range maxAttempts {
		wantTaken(t, c.drain("", offline), "a")
		wantTaken(t, c.drain("", offline))
		want := ""
		if attempt == 0 {
			want = "the background retro failed: no network (see `harness doctor`)"
		}
		wantReply(t, c.turn("b", request), want)
		must(t, update(c.state, func(s *store) { s.watch("a").Job.Retry = time.Time{} }))
	}
	wantTaken(t, c.drain("", offline))
	wantReply(t, c.turn("b", request), "harness retro --session a")
}

func TestTwentyWorkersTakeTurns(t *testing.T) {
	c := newClone(t, state.Auto, nil)
	var busy, done atomic.Int32
	q := c.queue(func(context.Context, watch) (string, error) {
		if busy.Add(1) > 1 {
			t.Error("two workers at once")
		}
		defer busy.Add(-1)
		time.Sleep(time.Millisecond)
		done.Add(1)
		return "", nil
	})
	var group sync.WaitGroup
	for i := range 20 {
		group.Go(func() {
			id := fmt.Sprint("s", i)
			c.append(id, c.row(id, request))
			c.fire("SessionEnd", id)
			if err := q.drain(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if done.Load() != 20 {
		t.Errorf("%d retros, want 20", done.Load())
	}
}
