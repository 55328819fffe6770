package claude

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"harness/retro/host"
	"harness/retro/session"
)

// row is the members of a transcript line that matter.
type row struct {
	record []byte

	kind                 session.Text
	subtype, uuid, agent string
	time                 session.Stamp
	message              message
	sidechain            bool

	meta, summary, transcriptOnly bool
	origin                        origin
	promptSource, entrypoint      string

	denial, feedback string
	answers          jsontext.Value

	attachment attachment
	operation  string
	content    session.Text
	depth      depth
}

type origin struct {
	Kind string `json:"kind"`
}

// human is true also where the version records no origin.
func (o origin) human() bool { return o.Kind == "" || o.Kind == "human" }

type message struct {
	ID, Model string
	Content   host.Blocks
	Usage     usage
}

func (m *message) Field(name string) any {
	switch name {
	case "id":
		return &m.ID
	case "model":
		return &m.Model
	case "content":
		return &m.Content
	case "usage":
		return &m.Usage
	}
	return nil
}

// usage is the cost of a response, or of one of the model calls that it took.
type usage struct {
	session.Tokens
	kind       string
	iterations iterations
}

func (u *usage) Field(name string) any {
	switch name {
	case "input_tokens":
		return &u.Input
	case "output_tokens":
		return &u.Output
	case "cache_read_input_tokens":
		return &u.CacheRead
	case "cache_creation_input_tokens":
		return &u.CacheWrite
	case "type":
		return &u.kind
	case "iterations":
		return &u.iterations
	}
	return nil
}

func (u *usage) Scan(s *session.Scanner) { s.Object(u) }

func (u *usage) UnmarshalJSON(data []byte) error { return session.Scan(data, u) }

type iterations []usage

func (list *iterations) Scan(s *session.Scanner) {
	s.List(func() {
		*list = append(*list, usage{})
		s.Object(&(*list)[len(*list)-1])
	})
}

type attachment struct {
	Type    string         `json:"type"`
	Prompt  jsontext.Value `json:"prompt"`
	Mode    session.Text   `json:"commandMode"`
	Origin  origin         `json:"origin"`
	Meta    bool           `json:"isMeta"`
	Names   session.Text   `json:"names"`
	Content session.Text   `json:"content"`
}

// field says where each member goes. Unless the person may speak in the row, it ends the decoding as soon as it can.
func (r *row) field(name string) any {
	switch r.kind {
	case "user", "assistant":
		if r.uuid != "" && !r.time.IsZero() && len(r.message.Content) > 0 && r.plain() {
			return session.Enough{}
		}
	case "", "attachment", "system", "queue-operation":
	default:
		return session.Enough{}
	}
	switch name {
	case "type":
		return &r.kind
	case "subtype":
		return &r.subtype
	case "uuid":
		return &r.uuid
	case "agentId":
		return &r.agent
	case "timestamp":
		return &r.time
	case "message":
		return &r.message
	case "isSidechain":
		return &r.sidechain
	case "isMeta":
		return &r.meta
	case "isCompactSummary":
		return &r.summary
	case "isVisibleInTranscriptOnly":
		return &r.transcriptOnly
	case "origin":
		return &r.origin
	case "promptSource":
		return &r.promptSource
	case "entrypoint":
		return &r.entrypoint
	case "toolDenialKind":
		return &r.denial
	case "userFeedback":
		return &r.feedback
	case "toolUseResult":
		return &r.answers
	case "attachment":
		if !session.Mentions(r.record, `queued_command"`, `kill_listing"`) {
			return session.Enough{}
		}
		return &r.attachment
	case "operation":
		return &r.operation
	case "content":
		return &r.content
	}
	return nil
}

// plain reports whether the message says all that there is to know of the row.
func (r *row) plain() bool {
	if r.sidechain || r.kind == "assistant" {
		return !r.sidechain
	}
	blocks := r.message.Content
	return len(blocks) == 1 && blocks[0].Type == "tool_result" && !blocks[0].IsError &&
		(!strings.Contains(blocks[0].Output.Ends, "wer") || !session.Mentions(r.record, answersKey)) // of "answer"
}
