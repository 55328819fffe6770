// Package hook answers agents' hook calls, and does in the background what they have no time for.
package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"harness/cmd/internal/state"
	"harness/gitops"
	"harness/retro/host"
	"harness/retro/session"
)

// Options are what init wrote on the hook's command line.
type Options struct {
	// Host is the agent in whose settings the hook stands, though another agent may read them too.
	Host string
	// Clone confines a hook in personal settings to one git common directory.
	Clone string
}

// call is one hook call.
type call struct {
	host.Payload
	agent    host.Hooked
	moment   host.Moment
	location gitops.Location
	state    state.Dir
	// ref is the transcript that the payload names, and refErr why that cannot be read.
	ref    session.Ref
	refErr error
}

// Run answers one call with nothing, or with one JSON object. A failure is recorded, for the person to be told
// and for doctor; the error is one that could not be recorded.
func Run(ctx context.Context, options Options, in io.Reader, out io.Writer) error {
	payload, err := readPayload(in)
	if os.Getenv(host.NestedEnv) != "" {
		return nil
	}
	c := call{Payload: payload}
	if err == nil {
		c.agent, c.moment, err = identify(options.Host, payload)
	}
	if !c.locate() || options.Clone != "" && options.Clone != c.location.CommonDir {
		return err
	}
	if err == nil {
		err = recovering(func() error { return c.answer(ctx, out) })
	}
	if err != nil {
		return record(c.state, "a hook failed", err)
	}
	return nil
}

// locate reports whether the agent works in a repository.
func (c *call) locate() bool {
	var err error
	if c.Dir, err = gitops.RealPath(".", c.Dir); err == nil {
		c.location, err = gitops.Locate(c.Dir)
	}
	if err == nil && (c.moment == host.TurnEnd || c.moment == host.SessionEnd) {
		c.refErr = recovering(c.openTranscript)
		// A session belongs to the clone that it began in, though the agent has moved to a submodule or another clone.
		if home, err := gitops.Locate(c.ref.Dir); c.ref.Dir != "" && err == nil && home.CommonDir != c.location.CommonDir {
			c.location = home
		}
	}
	c.state = state.In(c.location.CommonDir)
	return err == nil
}

func (c *call) answer(ctx context.Context, out io.Writer) (err error) {
	var reply host.Reply
	switch c.moment {
	case host.BeforeTool:
		reply, err = c.beforeTool()
	case host.AfterEdit:
		reply, err = c.afterEdit(ctx)
	case host.TurnEnd, host.SessionEnd:
		reply, err = c.pause()
	}
	if reply == (host.Reply{}) {
		return err
	}
	line, encodeErr := json.Marshal(c.agent.Hooks().Encode(reply), jsontext.AllowInvalidUTF8(true))
	if encodeErr == nil {
		_, encodeErr = out.Write(append(line, '\n'))
	}
	return errors.Join(err, encodeErr)
}

// record keeps a failure for the person, and returns it only if that is impossible.
func record(dir state.Dir, what string, failure error) error {
	if err := update(dir, func(s *store) { s.fail(what, failure) }); err != nil {
		return errors.Join(failure, err)
	}
	return nil
}

// recovering turns a panic into an error: Go exits with status 2 on a panic, which agents take for a refusal.
func recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return work()
}
