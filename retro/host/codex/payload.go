package codex

import (
	"github.com/go-json-experiment/json/jsontext"

	"harness/retro/session"
)

// payload is the members that matter of a record's payload, or of the item within it.
type payload struct {
	Type, ID, TurnID, Role string
	Message, Reason        session.Text
	Content                texts
	Item                   *payload

	CallID, Name             string
	Arguments, Input, Output session.Text
	Source, Status           session.Text
	Command                  jsontext.Value
	Combined                 session.Output
	ExitCode                 int64
	Changes                  map[string]change
	Children                 []string

	Usage, ThreadUsage tokens
}

func (p *payload) Field(name string) any {
	switch name {
	case "type":
		return &p.Type
	case "id":
		return &p.ID
	case "turn_id":
		return &p.TurnID
	case "role":
		return &p.Role
	case "message":
		return &p.Message
	case "reason":
		return &p.Reason
	case "content":
		return &p.Content
	case "item":
		p.Item = new(payload)
		return p.Item
	case "call_id":
		return &p.CallID
	case "name":
		return &p.Name
	case "arguments":
		return &p.Arguments
	case "input":
		return &p.Input
	case "output":
		return &p.Output
	case "source":
		return &p.Source
	case "status":
		return &p.Status
	case "command":
		return &p.Command
	case "aggregated_output":
		return &p.Combined
	case "exit_code":
		return &p.ExitCode
	case "changes":
		return &p.Changes
	case "receiver_thread_ids":
		return &p.Children
	case "info": // an event wraps the two counts that a record of usage holds directly
		return p
	case "usage", "last_token_usage":
		return &p.Usage
	case "thread_token_usage", "total_token_usage":
		return &p.ThreadUsage
	}
	return nil
}

// texts is the parts of a message.
type texts []session.Text

func (t *texts) Scan(s *session.Scanner) {
	s.List(func() {
		*t = append(*t, "")
		(*t)[len(*t)-1].Scan(s)
	})
}

type tokens struct{ Input, Cached, CacheWrite, Output int64 }

func (t *tokens) Field(name string) any {
	switch name {
	case "input_tokens":
		return &t.Input
	case "cached_input_tokens":
		return &t.Cached
	case "cache_write_input_tokens":
		return &t.CacheWrite
	case "output_tokens":
		return &t.Output
	}
	return nil
}

func (t *tokens) since(earlier tokens) tokens {
	return tokens{t.Input - earlier.Input, t.Cached - earlier.Cached, t.CacheWrite - earlier.CacheWrite, t.Output - earlier.Output}
}
