package host

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"
	"time"

	"harness/retro/session"
)

// Block is a piece of a message, in the shape of Anthropic's API that several hosts store.
type Block struct {
	Type, Text string

	ID, Name string
	Input    *Input

	CallID  string
	Output  session.Output
	IsError bool
}

// Field implements session.Object.
func (b *Block) Field(name string) any {
	switch name {
	case "type":
		return &b.Type
	case "text":
		return &b.Text
	case "id":
		return &b.ID
	case "name":
		return &b.Name
	case "input", "arguments":
		b.Input = new(Input)
		return b.Input
	case "tool_use_id":
		return &b.CallID
	case "content":
		return &b.Output
	case "is_error":
		return &b.IsError
	}
	return nil
}

// Blocks is a message's content, of which a plain string is one text block.
type Blocks []Block

// Scan implements session.Value.
func (b *Blocks) Scan(s *session.Scanner) {
	*b = (*b)[:0]
	if s.AtString() {
		*b = append(*b, Block{Type: "text", Text: s.Text()})
		return
	}
	s.List(func() {
		*b = append(*b, Block{})
		s.Object(&(*b)[len(*b)-1])
	})
}

// UnmarshalJSON implements json.Unmarshaler.
func (b *Blocks) UnmarshalJSON(data []byte) error { return session.Scan(bytes.Clone(data), b) }

// Text joins the text blocks.
func (b Blocks) Text() string { return b.join(strings.TrimSpace) }

// Spoken joins what the person wrote in each text block; editors put their context in blocks of its own.
func (b Blocks) Spoken() string { return b.join(session.Spoken) }

func (b Blocks) join(keep func(string) string) string {
	var texts []string
	for _, block := range b {
		if text := keep(block.Text); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// Emit emits the replies and tool calls of an assistant's message.
func (b Blocks) Emit(stream *session.Stream, id string, at time.Time) {
	for n, block := range b {
		if input := block.Input; input != nil {
			Call(stream, BlockID(id, n), at, input.Tool(cmp.Or(block.ID, BlockID(id, n)), block.Name), input)
		} else if block.Type == "text" {
			stream.Reply(BlockID(id, n), at, block.Text)
		}
	}
}

// BlockID names the event in the nth block of a message.
func BlockID(id string, n int) string {
	if n == 0 || id == "" {
		return id
	}
	return id + "/" + strconv.Itoa(n)
}
