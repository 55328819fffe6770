package gemini

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"harness/retro/host"
	"harness/retro/session"
)

// message is one version of a message. The log's other rows remove or rewrite messages for the model's sake, and are
// not followed: what they remove is the evidence.
type message struct {
	ID      string        `json:"id"`
	Time    session.Stamp `json:"timestamp"`
	Type    string        `json:"type"`
	Content session.Text  `json:"content"`
	Display session.Text  `json:"displayContent"`
	Calls   []call        `json:"toolCalls"`
	Tokens  struct {
		Input    int64 `json:"input"`
		Output   int64 `json:"output"`
		Cached   int64 `json:"cached"`
		Thoughts int64 `json:"thoughts"`
	} `json:"tokens"`
}

type call struct {
	ID     string     `json:"id"`
	Name   string     `json:"name"`
	Args   host.Input `json:"args"`
	Status string     `json:"status"`
	Result []struct {
		Function struct {
			Response struct {
				Output session.Text `json:"output"`
				Error  session.Text `json:"error"`
			} `json:"response"`
		} `json:"functionResponse"`
	} `json:"result"`
}

// replayWindow is how long after a compression's summary the rows are copies of the kept messages, under new ids.
const replayWindow = 250 * time.Millisecond

// reader turns one file's messages into events. The cursor's mark carries its state from one read to the next.
type reader struct {
	*session.Stream
	// prompt identifies the last thing that was typed.
	prompt string
	// compressed is the time of the last compression, in Unix milliseconds.
	compressed int64
}

func newReader(stream *session.Stream) *reader {
	r := &reader{Stream: stream}
	_, _ = fmt.Sscan(stream.Next.Mark, &r.compressed, &r.prompt) // a first read has no mark
	return r
}

func (r *reader) parse(record []byte) error {
	if r.HumanOnly() && !session.Mentions(record, `user"`) {
		return nil
	}
	var m message
	if err := session.Decode(record, &m); err != nil {
		return err
	}
	at := m.Time.Time
	if since := at.Sub(time.UnixMilli(r.compressed)); since >= 0 && since < replayWindow {
		r.Skip(session.SkipReplay)
		return nil
	}
	switch m.Type {
	case "user":
		if r.Agent == "" {
			r.user(&m)
			r.Next.Mark = fmt.Sprint(r.compressed, " ", r.prompt)
		}
	case "info":
		if m.Content == "Request cancelled." {
			r.Emit(session.Event{ID: m.ID, Time: at, Kind: session.Interrupt})
		}
	case "gemini":
		r.Reply(m.ID, at, string(m.Content))
		for n := range m.Calls {
			r.call(fmt.Sprint(m.ID, "/", n), at, &m.Calls[n])
		}
		r.Spend(m.ID, at, host.SplitInput(m.Tokens.Input, m.Tokens.Output+m.Tokens.Thoughts, m.Tokens.Cached, 0))
	}
	return nil
}

func (r *reader) user(m *message) {
	if strings.Contains(string(m.Content), "<state_snapshot>") && m.Display == "" {
		r.compressed = m.Time.UnixMilli()
		r.Emit(session.Event{ID: m.ID, Time: m.Time.Time, Kind: session.Compaction})
		return
	}
	sent, _, _ := strings.Cut(string(m.Content), "--- Content from referenced files ---")
	typed := session.Spoken(cmp.Or(string(m.Display), sent))
	if typed == "" {
		return
	}
	// A hook's feedback is unmarked, but is displayed as the prompt before it.
	prompt := session.DeriveID(typed)
	if prompt == r.prompt && !strings.HasPrefix(session.Spoken(sent), typed) || strings.HasPrefix(typed, "System: ") {
		r.Skip(session.SkipInjected)
		return
	}
	r.prompt = prompt
	via := session.Typed
	if command, ok := strings.CutPrefix(typed, "/"); ok && !strings.Contains(sent, typed) {
		command, typed, _ = strings.Cut(command, " ")
		via = session.Arguments
		defer r.Skill(m.ID, m.Time.Time, session.Skill{Name: command, Exposure: session.Injected})
	}
	r.Say(m.ID, m.Time.Time, via, typed)
}

func (r *reader) call(id string, at time.Time, c *call) {
	host.Call(r.Stream, id, at, c.Args.Tool(c.ID, c.Name), &c.Args)
	var output string
	if len(c.Result) > 0 { // further parts are attachments
		output = string(c.Result[0].Function.Response.Output + c.Result[0].Function.Response.Error)
	}
	outcome := session.Failed
	switch c.Status {
	case "success":
		if code := session.Between(output, "\nExit Code: ", "\n"); c.Name != "run_shell_command" || code == "" || code == "0" {
			outcome = session.Succeeded
		}
	case "cancelled":
		outcome = session.Rejected
	case "error":
		if strings.HasPrefix(output, "Tool execution blocked") || strings.HasPrefix(output, "Tool execution denied") {
			outcome = session.Blocked
		}
	default:
		return
	}
	r.Result(id, at, c.ID, outcome, session.Abridge(output))
	var asked struct {
		Answers map[string]string `json:"answers"`
	}
	if c.Name == "ask_user" && session.Decode([]byte(output), &asked) == nil {
		r.Say(id, at, session.Answer, c.Args.Asked().Own(slices.Sorted(maps.Values(asked.Answers))...))
	} else if c.Name == "activate_skill" && outcome == session.Succeeded {
		r.Skill(id, at, session.Skill{Name: string(c.Args.Name), Exposure: session.Injected})
	}
}
