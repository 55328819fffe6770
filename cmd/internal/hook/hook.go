// Package hook answers agents' hook calls, and does in the background what they have no time for.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"harness/cmd/internal/state"
	"harness/gitops"
	"harness/retro/host"
)

// Options are what init wrote on the hook's command line.
type Options struct {
	// Host is the agent in whose settings the hook stands, though another agent may read them too.
	Host string
	// Clone confines a hook in personal settings to one git common directory.
	Clone string
}

const maxPayloadBytes = 32 << 20

// call is one hook call.
type call struct {
	host.Payload
	agent    host.Hooked
	moment   host.Moment
	location gitops.Location
	state    state.Dir
}

// Run answers one call with nothing, or with one JSON object. A failure is recorded, for the person to be told
// and for doctor; the error is one that could not be recorded.
func Run(ctx context.Context, options Options, in io.Reader, out io.Writer) error {
	var c call
	text := transform.NewReader(io.LimitReader(in, maxPayloadBytes), unicode.BOMOverride(transform.Nop))
	err := json.UnmarshalRead(text, &c.Payload, jsontext.AllowInvalidUTF8(true))
	if os.Getenv(host.NestedEnv) != "" {
		return nil
	}
	if err != nil {
		c.Payload, err = host.Payload{}, fmt.Errorf("read the agent's payload: %w", err)
	}
	if !c.locate() || options.Clone != "" && options.Clone != c.location.CommonDir {
		return err
	}
	if err == nil {
		err = recovering(func() error { return c.answer(ctx, options.Host, out) })
	}
	if err != nil {
		return record(c.state, "a hook failed", err)
	}
	return nil
}

// locate reports whether the agent works in a repository.
func (c *call) locate() bool {
	c.Session = cmp.Or(c.Session, c.Conversation)
	if c.Dir == "" && len(c.WorkspaceRoots) > 0 {
		c.Dir = c.WorkspaceRoots[0]
	}
	var err error
	if c.Dir, err = gitops.RealPath(".", c.Dir); err == nil {
		c.location, err = gitops.Locate(c.Dir)
	}
	c.state = state.In(c.location.CommonDir)
	return err == nil
}

func (c *call) answer(ctx context.Context, named string, out io.Writer) (err error) {
	if c.agent, c.moment, err = identify(named, c.Payload); err != nil {
		return err
	}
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
