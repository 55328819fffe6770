// Package parts reads sessions stored as messages with parts, as OpenCode stores them and ZCode after it.
package parts

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"harness/retro/host"
	"harness/retro/session"
)

// Message is a message without its parts. OpenCode 2 keeps the text and the parts in the message itself.
type Message struct {
	Role string `json:"role"`
	Time struct {
		Created session.Stamp `json:"created"`
	} `json:"time"`
	// Summary is true for the summary of a compaction, and an object on the user's messages.
	Summary jsontext.Value `json:"summary"`
	Error   failure        `json:"error"`
	Tokens  Tokens         `json:"tokens"`
	Model   Model          `json:"model"`

	Synthetic  bool   `json:"synthetic"`
	Visibility string `json:"visibility"`
	Semantics  *struct {
		Origin string `json:"origin"`
		Kind   string `json:"kind"`
	} `json:"semantics"`

	Text    string `json:"text"`
	Name    string `json:"name"`
	Content []Part `json:"content"`
}

// Tokens is what a response cost, as it is stored.
type Tokens struct {
	Input     int64 `json:"input"`
	Output    int64 `json:"output"`
	Reasoning int64 `json:"reasoning"`
	Cache     struct {
		Read  int64 `json:"read"`
		Write int64 `json:"write"`
	} `json:"cache"`
}

// Counted returns the cost with reasoning counted as output.
func (t Tokens) Counted() session.Tokens {
	return session.Tokens{Input: t.Input, Output: t.Output + t.Reasoning, CacheRead: t.Cache.Read, CacheWrite: t.Cache.Write}
}

// Model is the model that a message was sent to.
type Model struct {
	Provider string `json:"providerID"`
	ModelID  string `json:"modelID"`
	ID       string `json:"id"`
}

// String is "provider/model", or empty for no model.
func (m Model) String() string {
	if m.Provider == "" {
		return ""
	}
	return m.Provider + "/" + cmp.Or(m.ModelID, m.ID)
}

// failure is an error, given as a string or as an object.
type failure struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	Message string `json:"message"`
}

func (f *failure) UnmarshalJSON(value []byte) error {
	type members failure
	if jsontext.Value(value).Kind() == '"' {
		return session.Decode(value, &f.Message)
	}
	return session.Decode(value, (*members)(f))
}

// Part is a piece of a message.
type Part struct {
	Type      string `json:"type"`
	Text      string `json:"text"`
	Synthetic bool   `json:"synthetic"`
	Ignored   bool   `json:"ignored"`

	ID     string `json:"id"`
	CallID string `json:"callID"`
	Tool   string `json:"tool"`
	Name   string `json:"name"`
	State  struct {
		Status   string       `json:"status"`
		Input    *host.Input  `json:"input"`
		Output   session.Text `json:"output"`
		Content  session.Text `json:"content"`
		Error    failure      `json:"error"`
		Metadata struct {
			Exit    jsontext.Value `json:"exit"`
			Answers jsontext.Value `json:"answers"`
			Dir     session.Text   `json:"dir"`
		} `json:"metadata"`
	} `json:"state"`
}

const skillTrailer = "\nBase directory for this skill: "

// Emit feeds a message to the stream. A fork copies messages under new ids but keeps their times, so the ids of the
// events come from those.
func (m *Message) Emit(stream *session.Stream, parts []Part) {
	at := m.Time.Created.Time
	id := session.DeriveID(stream.Agent, m.Role, at.String())
	switch m.Role {
	case "user":
		m.user(stream, id, parts)
	case "compaction":
		stream.Emit(session.Event{ID: id, Time: at, Kind: session.Compaction})
	case "skill":
		stream.Skill(id, at, session.Skill{Name: m.Name, Exposure: session.Injected})
	case "assistant":
		for n, part := range append(parts, m.Content...) {
			partID := id + "/" + strconv.Itoa(n)
			if part.Type == "tool" {
				m.tool(stream, partID, &part)
			} else if part.Type == "text" && !part.Synthetic && string(m.Summary) != "true" {
				stream.Reply(partID, at, part.Text)
			}
		}
		if m.Error.Name == "MessageAbortedError" || m.Error.Type == "aborted" {
			stream.Emit(session.Event{ID: id, Time: at, Kind: session.Interrupt})
		}
		stream.Spend(id, at, m.Tokens.Counted())
	}
}

func (m *Message) user(stream *session.Stream, id string, parts []Part) {
	at, text, via := m.Time.Created.Time, m.Text, session.Typed
	for _, part := range parts {
		if part.Type == "compaction" {
			stream.Emit(session.Event{ID: id, Time: at, Kind: session.Compaction})
		} else if part.Type == "text" && !part.Synthetic && !part.Ignored {
			text += "\n" + part.Text
		}
	}
	if n := strings.LastIndex(text, skillTrailer); n >= 0 { // "/skill arguments" is stored as body, trailer, arguments
		stream.Skill(id, at, host.SkillAt(session.Between(text[n:], skillTrailer, "\n")+"/SKILL.md"))
		_, text, _ = strings.Cut(text[n:], "\n\n")
		via = session.Arguments
	}
	text = strings.TrimSpace(text)
	if unquoted, err := strconv.Unquote(strings.ReplaceAll(text, "\n", `\n`)); err == nil && text[0] == '"' {
		text = unquoted // opencode run quotes its argument
	}
	if text == "" || m.Synthetic || m.Visibility == "model-only" ||
		m.Semantics != nil && (m.Semantics.Origin != "real_user" || m.Semantics.Kind != "user_prompt") {
		stream.Skip(session.SkipInjected)
		return
	}
	stream.Say(session.DeriveID(id, text), at, via, text)
}

func (m *Message) tool(stream *session.Stream, id string, part *Part) {
	at, state := m.Time.Created.Time, &part.State
	input := cmp.Or(state.Input, &host.Input{})
	tool := input.Tool(cmp.Or(part.CallID, part.ID), cmp.Or(part.Tool, part.Name))
	host.Call(stream, id, at, tool, input)
	if state.Status != "completed" && state.Status != "error" {
		return
	}
	output, outcome := cmp.Or(state.Error.Message, string(state.Output), string(state.Content)), session.Succeeded
	switch exit := string(state.Metadata.Exit); {
	case strings.HasPrefix(state.Error.Message, "The user rejected"), strings.HasPrefix(state.Error.Message, "The user dismissed"),
		state.Error.Message == "Tool execution aborted", exit == "null" && strings.Contains(output, "User aborted the command"):
		outcome = session.Rejected
	case strings.HasPrefix(state.Error.Message, "The user has specified a rule"):
		outcome = session.Blocked
	case state.Status == "error", exit != "" && exit != "0":
		outcome = session.Failed
	}
	stream.Result(id, at, tool.CallID, outcome, session.Abridge(output))

	var answers [][]string
	switch {
	case outcome == session.Rejected:
		_, feedback, _ := strings.Cut(state.Error.Message, "with the following feedback:")
		stream.Say(id, at, session.Rejection, feedback)
	case tool.Name == "question" && session.Decode(state.Metadata.Answers, &answers) == nil:
		stream.Say(id, at, session.Answer, input.Asked().Own(slices.Concat(answers...)...))
	case strings.EqualFold(tool.Name, "skill") && outcome == session.Succeeded:
		skill := session.Skill{Name: string(cmp.Or(input.Name, input.Skill)), Exposure: session.Injected}
		if state.Metadata.Dir != "" {
			skill.Path = string(state.Metadata.Dir) + "/SKILL.md"
		}
		stream.Skill(id, at, skill)
	}
}
