package claude

import (
	"cmp"
	"strings"
	"time"

	"harness/retro/host"
	"harness/retro/session"
)

const assistantKinds = session.Reply | session.Usage | host.CallKinds

// reader turns the rows of one file into events.
type reader struct {
	*session.Stream
	row row
	// response is the usage of the response being read, which each of its rows repeats or raises.
	response struct {
		id     string
		time   time.Time
		tokens session.Tokens
	}
	// invoked is the skill or command whose body is expected next.
	invoked string
	queue   queue
	// subagents is nil unless their work is to be read from progress rows.
	subagents map[string]*reader
}

func readFile(stream *session.Stream, path string, withProgress bool) error {
	r := reader{Stream: stream}
	if withProgress {
		r.subagents = map[string]*reader{}
	}
	err := stream.Lines(path, r.parse)
	r.endResponse()
	r.endSubagents()
	return err
}

// Rare-lettered ends of the words that mark a kind of row.
const (
	answersKey  = `wers"`
	feedbackKey = `Feedback"`
	textKey     = `xt"`
)

// needed rules out, without decoding, nearly all rows that hold neither the person's words nor anything asked for.
func (r *reader) needed(record []byte) bool {
	if isProgress(record) && (r.subagents == nil || !repeatsSubagent(record)) {
		return false
	}
	if r.Wants(session.ToolResult) {
		return true
	}
	if session.MentionsKey(record, `_use_id"`) && session.Mentions(record, `"tool_result"`) {
		return session.Mentions(record, answersKey, feedbackKey, rejectionLead) || session.MentionsKey(record, textKey)
	}
	return !r.HumanOnly() || session.Mentions(record, `user"`, `queued_command"`, `queue-operation"`)
}

func (r *reader) parse(record []byte) error {
	if !r.needed(record) {
		return nil
	}
	r.row = row{record: record, message: message{Content: r.row.message.Content[:0]}}
	row := &r.row
	err := r.Members(record, func(name string) any {
		if row.kind == "assistant" && !r.Wants(assistantKinds) {
			return session.Enough{}
		}
		if r.subagents != nil {
			return row.fieldOrProgress(name)
		}
		return row.field(name)
	})
	if err != nil {
		return err
	}
	if row.depth == inRepeatedRow {
		r.progress(row)
		return nil
	}
	if row.sidechain && r.Agent == "" { // early versions kept subagents in the main file
		if !r.WantsSubagents() {
			return nil
		}
		r.Agent = cmp.Or(row.agent, "subagent")
		defer func() { r.endResponse(); r.Agent = "" }()
	}
	r.dispatch(row)
	return nil
}

func (r *reader) dispatch(row *row) {
	switch row.kind {
	case "assistant":
		r.assistant(row)
	case "user":
		r.user(row)
	case "attachment":
		r.attachment(row)
	case "queue-operation":
		r.queueOperation(row)
	case "system":
		if row.subtype == "compact_boundary" {
			r.Emit(session.Event{ID: row.uuid, Time: row.time.Time, Kind: session.Compaction})
		}
	}
}

func (r *reader) assistant(row *row) {
	if row.message.Model == "<synthetic>" { // the client's own notices
		return
	}
	if id := cmp.Or(row.message.ID, row.uuid); id != r.response.id || id == "" {
		r.endResponse()
		r.response.id, r.response.time = id, row.time.Time
	}
	if tokens := row.message.Usage.Tokens; tokens.Output >= r.response.tokens.Output {
		r.response.tokens = tokens
	}
	r.advice(row)
	for _, block := range row.message.Content {
		if block.Name == "Skill" && block.Input != nil {
			r.invoked = string(block.Input.Skill)
		}
	}
	row.message.Content.Emit(r.Stream, row.uuid, row.time.Time)
}

// advice counts the calls to an advisor model, which a response's own counters leave out.
func (r *reader) advice(row *row) {
	agent := r.Agent
	r.Agent = cmp.Or(agent, "advisor")
	for n, iteration := range row.message.Usage.iterations {
		if iteration.kind == "advisor_message" {
			r.Spend(host.BlockID(r.response.id, n+1), row.time.Time, iteration.Tokens)
		}
	}
	r.Agent = agent
}

func (r *reader) endResponse() {
	r.Spend(r.response.id, r.response.time, r.response.tokens)
	r.response.tokens = session.Tokens{}
}

func (r *reader) attachment(row *row) {
	switch a := row.attachment; a.Type {
	case "queued_command":
		var prompt host.Blocks
		if (a.Mode == "prompt" || a.Mode == "") && a.Origin.human() && !a.Meta && session.Decode(a.Prompt, &prompt) == nil {
			if text := prompt.Spoken(); !r.queue.wasSaid(text) {
				r.sayMidTurn(row.time.Time, text)
			}
		}
	case "skill_listing":
		for line := range strings.Lines(string(cmp.Or(a.Names, a.Content))) {
			name, isItem := strings.CutPrefix(line, "- ")
			if name, _, _ = strings.Cut(strings.TrimSpace(name), ": "); isItem || a.Names != "" {
				r.Skill(row.uuid, row.time.Time, session.Skill{Name: name, Exposure: session.Listed})
			}
		}
	}
}

// injected notes the body of a skill or command, which is the only sure sign that it was loaded.
func (r *reader) injected(row *row, text string) {
	skill := session.Skill{Name: r.invoked, Exposure: session.Injected}
	if dir := session.Between(text, "Base directory for this skill:", "\n"); dir != "" {
		skill = host.SkillAt(dir + "/SKILL.md")
		skill.Name = cmp.Or(r.invoked, skill.Name)
	}
	if r.invoked = ""; skill.Name != "" {
		r.Skill(row.uuid, row.time.Time, skill)
	}
}
