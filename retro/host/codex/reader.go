package codex

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"harness/retro/host"
	"harness/retro/session"
)

// reader turns the records of one rollout into events.
type reader struct {
	*session.Stream
	header
	// now is the time of the record being read.
	now   time.Time
	total tokens
	// last is the latest message and the type of event that held it; a rollout may hold each in two types.
	last struct{ text, event string }
	// processes maps a command that is still running, and each poll of it, to its call.
	processes map[string]string
	children  []string
}

// readRollout returns the ids of the subagents that the thread started.
func readRollout(stream *session.Stream, path string) (children []string, err error) {
	r := reader{Stream: stream, processes: map[string]string{}}
	if r.header, err = readHeader(path); err != nil {
		return nil, err
	}
	err = stream.Lines(path, r.parse)
	return r.children, err
}

func (r *reader) parse(record []byte) error {
	if r.HumanOnly() && !r.mayBeHuman(record) {
		return nil
	}
	if r.bare {
		return r.parseBare(record)
	}
	var (
		kind    string
		stamp   session.Stamp
		ordinal int64
		p       payload
	)
	err := r.Members(record, func(name string) any {
		switch name {
		case "type":
			return &kind
		case "timestamp":
			return &stamp
		case "ordinal":
			return &ordinal
		case "payload":
			if kind == "" || kind == "response_item" || kind == "event_msg" || kind == "token_usage_record" {
				return &p
			} else if !stamp.IsZero() {
				return session.Enough{}
			}
		}
		return nil
	})
	if err != nil || ordinal < r.FirstOrdinal {
		return err
	}
	r.now = stamp.Time
	switch kind {
	case "event_msg":
		r.event(&p)
	case "response_item":
		r.responseItem(&p)
	case "token_usage_record":
		r.spend(p.Usage, p.ThreadUsage)
	case "compacted":
		r.Emit(session.Event{ID: r.id(r.now.String()), Time: r.now, Kind: session.Compaction})
	}
	return nil
}

func (r *reader) mayBeHuman(record []byte) bool {
	return session.Mentions(record, `_message"`, `UserMessage"`, `k_started"`, `wers\"`) ||
		!r.displayed && session.Mentions(record, `user"`)
}

// id derives an event's id from its turn, whose id a fork keeps although it stamps the records anew.
func (r *reader) id(content string) string {
	return session.DeriveID(cmp.Or(r.Next.Mark, r.now.String()), content)
}

func (r *reader) event(p *payload) {
	switch p.Type {
	case "task_started":
		r.Next.Mark = p.TurnID
	case "item_completed":
		if p.Item != nil {
			r.Next.Mark = cmp.Or(r.Next.Mark, p.TurnID)
			r.event(p.Item)
		}
	case "user_message", "UserMessage":
		if r.displayed {
			r.say(p.Type, append(p.Content, p.Message))
		}
	case "agent_message", "AgentMessage":
		r.reply(append(p.Content, p.Message))
	case "turn_aborted":
		if p.Reason == "interrupted" {
			r.Emit(session.Event{ID: r.id(""), Time: r.now, Kind: session.Interrupt})
		}
	case "token_count":
		r.spend(p.Usage, p.ThreadUsage)
	case "exec_command_end", "CommandExecution":
		r.commandEnded(p)
	case "patch_apply_end", "FileChange":
		r.patchEnded(p)
	case "CollabAgentToolCall":
		r.children = append(r.children, p.Children...)
	}
}

func (r *reader) responseItem(p *payload) {
	switch p.Type {
	case "message":
		if p.Role == "assistant" {
			if !r.displayed || r.Next.Mark != "" { // otherwise its id differs from that of the displayed copy
				r.reply(p.Content)
			}
			return
		}
		r.skills(p.Content)
		if p.Role == "user" && !r.displayed {
			r.say(p.Type, p.Content)
		}
	case "function_call", "custom_tool_call":
		r.call(p)
	case "function_call_output", "custom_tool_call_output":
		r.output(p)
	case "web_search_call":
		r.Call(p.ID, r.now, session.Tool{CallID: p.ID, Name: "web_search", Verb: session.Web})
	}
}

func (r *reader) say(event string, parts []session.Text) {
	var spoken []string
	for _, part := range parts {
		text := string(part)
		if _, request, found := strings.Cut(text, "## My request for Codex:"); found { // after the editor's context
			text = request
		}
		if text = session.Spoken(text); text != "" && !strings.HasPrefix(text, "PLEASE IMPLEMENT THIS PLAN:") {
			spoken = append(spoken, text)
		}
	}
	text, via := strings.Join(spoken, "\n"), session.Typed
	if string(r.Source) == `"exec"` {
		via = session.Scripted
	}
	switch {
	case text == "":
		r.Skip(session.SkipInjected)
	case text == r.last.text && event != r.last.event:
		r.last.text = ""
	default:
		r.last.text, r.last.event = text, event
		r.Say(r.id(text), r.now, via, text)
	}
}

func (r *reader) reply(parts []session.Text) {
	for _, part := range parts {
		r.Reply(r.id(string(part)), r.now, string(part))
	}
}

func (r *reader) skills(parts []session.Text) {
	for _, part := range parts {
		text := string(part)
		if strings.HasPrefix(text, "<skill>") {
			name, file := session.Between(text, "<name>", "</name>"), session.Between(text, "<path>", "</path>")
			r.Skill(r.id("injected"), r.now, session.Skill{Name: name, Path: file, Exposure: session.Injected})
		}
		for line := range strings.Lines(session.Between(text, "### Available skills", "\n#")) {
			if item, ok := strings.CutPrefix(line, "- "); ok {
				name, _, _ := strings.Cut(strings.TrimSpace(item), " ")
				file := session.Between(item, "(file: ", ")")
				r.Skill(r.id("listed"), r.now, session.Skill{Name: strings.TrimSuffix(name, ":"), Path: file, Exposure: session.Listed})
			}
		}
	}
}

// spend counts a response once, by the thread's running total: two kinds of record report it, one of them repeatedly.
func (r *reader) spend(response, total tokens) {
	if total == r.total {
		return
	}
	if response == (tokens{}) && total.Input >= r.total.Input { // only the total was recorded
		response = total.since(r.total)
	}
	if total != (tokens{}) {
		r.total = total
	}
	r.Spend(r.id(fmt.Sprint(total)), r.now, host.SplitInput(response.Input, response.Output, response.Cached, response.CacheWrite))
}
