package hook

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"harness/cmd/internal/config"
	"harness/cmd/internal/state"
	"harness/retro"
	"harness/retro/host"
	"harness/retro/session"
	"harness/retro/shell"
)

// prefix starts all that harness says. Readers know by it that a forced prompt is not the person's.
const prefix = session.OwnPrefix + " "

// pause is a call at the end of a turn or of a session.
type pause struct {
	*call
	*store
	limits config.Hook
	mode   state.Mode
}

func (c *call) pause() (reply host.Reply, err error) {
	if c.Session == "" {
		return reply, errors.New("the agent's payload names no session")
	}
	// With faulty settings the call goes on, so that it can tell of the fault.
	personal, settingsErr := config.LoadPersonal()
	consent, consentErr := c.state.Consent()
	work := false
	err = update(c.state, func(s *store) {
		p := pause{call: c, store: s, limits: personal.Hook, mode: consent.Mode}
		handoverErr := p.takeHandovers()
		advice, err := p.observe()
		if err = errors.Join(settingsErr, consentErr, handoverErr, err); err != nil {
			s.fail("a hook failed", err)
		}
		if c.moment == host.TurnEnd {
			reply = p.reply(advice)
		}
		work = p.mode == state.Auto && (c.moment == host.SessionEnd || s.due(p.limits.Idle) != nil)
	})
	if err != nil {
		return c.lament(), err
	}
	if work {
		err = startWorker(c.location)
	}
	return reply, err
}

// lament tells that the clone's records cannot be kept. That it has been told is kept in the person's cache folder
// instead, since what cannot be recorded as said would be said on every turn.
func (c *call) lament() (reply host.Reply) {
	cache, err := os.UserCacheDir()
	if err != nil || c.moment != host.TurnEnd {
		return reply
	}
	if update(state.Dir(filepath.Join(cache, "harness")), func(s *store) {
		s.fail("no lesson will be noticed", fmt.Errorf("the hooks cannot use %s", c.state))
		reply = pause{store: s}.reply(host.Reply{})
	}) != nil {
		return host.Reply{}
	}
	return reply
}

// observe brings the session's record up to date, and returns what the mode has to say about it.
func (p pause) observe() (host.Reply, error) {
	w := p.watch(p.Session)
	if p.moment == host.TurnEnd {
		w.Seen = time.Now()
	}
	ref, err := p.transcript(w.Ref)
	if err != nil || ref.Path == "" {
		return host.Reply{}, err
	}
	w.Ref = ref
	if p.moment == host.SessionEnd {
		// An agent may report one end several times.
		if p.mode == state.Auto && (!w.Ended || w.Job == nil) {
			w.enqueue(true)
		}
		w.Ended = true
		return host.Reply{}, nil
	}
	w.Ended = false
	first := w.Cursor.Turn == 0
	news, err := w.scan()
	w.Lesson = w.Lesson || news.lesson
	if errors.Is(err, session.ErrOwn) || errors.Is(err, fs.ErrNotExist) {
		return host.Reply{}, nil
	} else if err != nil {
		return host.Reply{}, err
	}
	if p.mode == state.Auto && news.messages > 0 {
		w.enqueue(false)
	} else if first && news.messages > 0 && p.limits.RemindAfter > 0 {
		p.Unreviewed = append(p.Unreviewed, w.Seen)
	}
	if p.Continued {
		return host.Reply{}, nil
	}
	return p.advise(w)
}

// advise triggers at most once a session.
func (p pause) advise(w *watch) (host.Reply, error) {
	// Most sessions with several corrections hold no lesson, so those alone are not worth the person's attention.
	strained := w.Corrections >= p.limits.Corrections && (p.mode == state.Gate || p.mode == state.Auto)
	signal := w.Lesson || strained
	remind := p.limits.RemindAfter > 0 && len(p.Unreviewed) >= p.limits.RemindAfter && p.mode != state.Auto
	if w.Triggered || !signal && !remind {
		return host.Reply{}, nil
	}
	done, err := p.state.Ledger().Done()
	if err != nil {
		return host.Reply{}, err
	}
	if !signal {
		for _, last := range done {
			p.Unreviewed = slices.DeleteFunc(p.Unreviewed, last.Time.After)
		}
		count := len(p.Unreviewed)
		if count < p.limits.RemindAfter {
			return host.Reply{}, nil
		}
		p.Unreviewed = nil
		return host.Reply{Tell: retro.Count(count, "session") + " without a retro. `harness sessions` lists them, and `harness retro` learns from them."}, nil
	}
	w.Triggered = true
	switch last, reviewed := done[w.Ref.ID]; {
	case reviewed && !last.Open && (last.Turns == 0 || last.Turns >= w.Cursor.Turn):
		return host.Reply{}, nil
	case p.mode == state.Auto:
		w.enqueue(true)
		return host.Reply{}, nil
	case p.mode == state.Gate:
		return host.Reply{Prompt: "The user corrected you in this session. Before you stop, use the retro skill (/retro) once."}, nil
	}
	return host.Reply{Tell: "This session seems to hold a lesson. To propose it as a pull request, use the /retro skill or run `" +
		w.retroCommand() + "`."}, nil
}

// reply joins the advice and the waiting notices. Those wait on while the agent is made to take another turn.
func (p pause) reply(advice host.Reply) host.Reply {
	if advice.Prompt != "" {
		return host.Reply{Prompt: prefix + advice.Prompt}
	}
	lines := p.untold()
	if advice.Tell != "" {
		lines = append(lines, advice.Tell)
	}
	if len(lines) == 0 {
		return host.Reply{}
	}
	return host.Reply{Tell: prefix + strings.Join(lines, "\n"+prefix)}
}

// takeHandovers collects what Defer left. Only the person's recorded consent sends it on to the worker.
func (p pause) takeHandovers() error {
	for _, parent := range []string{p.location.Root, p.Dir} {
		sessions, err := p.collect(p.state, parent)
		for _, id := range sessions {
			w := p.watch(id)
			w.Triggered = true
			if p.mode == state.Auto {
				w.Job = &job{Now: true, Answer: true}
				continue
			}
			p.announce("The agent's sandbox kept its lessons from being proposed. To review them, run `" +
				w.retroCommand() + " --lessons " + shell.Join(answerPath(p.state, id)) + "`.")
		}
		if err != nil {
			return fmt.Errorf("take the agent's lessons: %w", err)
		}
	}
	return nil
}
