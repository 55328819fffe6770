package mine

import (
	"cmp"
	"slices"
	"strings"

	"harness/retro/redact"
	"harness/retro/session"
)

// Kinds are the events that a Collector wants.
const Kinds = session.Human | session.Reply | session.ToolCall | session.ToolResult | session.Interrupt | session.SkillSeen

// What a Collector keeps. Text is kept well past the point where a digest cuts it, so that redaction sees whole
// secrets and the words around them.
const (
	messageBytes = 12 << 10
	contextBytes = 1 << 10
	recordBytes  = 8 << 20
	callsBefore  = 3
	openCalls    = 64
	maxUsed      = 10_000
	maxEdits     = 40
	// skillTurns is how many messages after its loading a skill counts as in use.
	skillTurns = 3
)

// Collector builds a Record from a stream of events, in bounded memory.
type Collector struct {
	record Record
	root   string
	size   int
	before []session.Event
	// open are the latest tool calls, which await their results.
	open      []session.Event
	edits     []session.Event
	failures  failures
	skill     string
	skillTurn int
}

// NewCollector starts a record. Paths become relative to root, which defaults to the session's folder.
func NewCollector(ref session.Ref, root string) *Collector {
	return &Collector{
		record: Record{Ref: ref, used: map[string]bool{}},
		root:   strings.TrimRight(cmp.Or(root, ref.Dir), `/\`),
	}
}

// Visit takes the session's next event.
func (c *Collector) Visit(event session.Event) {
	if event.Agent != "" {
		return
	}
	if event.Turn > c.skillTurn+skillTurns {
		c.skill = ""
	}
	switch event.Kind {
	case session.Human:
		c.addMessage(event)
	case session.Reply:
		event.Text = shorten(event.Text, 0, contextBytes)
		c.lead(event, 1)
	case session.Interrupt:
		event.Text = ""
		c.lead(event, 1)
	case session.SkillSeen:
		if event.Skill.Exposure == session.Injected {
			c.skill, c.skillTurn = event.Skill.Name, event.Turn
		}
	case session.ToolCall:
		c.addCall(event)
	case session.ToolResult:
		c.addResult(event)
	}
}

// lead adds an event to what leads up to the next message, and keeps only the last few of its kind.
func (c *Collector) lead(event session.Event, keep int) {
	c.before = append(c.before, event)
	for i, earlier := range slices.Backward(c.before) {
		if earlier.Kind == event.Kind {
			if keep--; keep < 0 {
				c.before = slices.Delete(c.before, i, i+1)
				return
			}
		}
	}
}

func (c *Collector) addMessage(event session.Event) {
	event.Text = shorten(event.Text, messageBytes*2/3, messageBytes/3)
	added := turn{message: event, before: c.before, skill: c.skill}
	c.before = nil
	c.record.turns = append(c.record.turns, added)
	for c.size += added.size(); c.size > recordBytes; c.record.Omitted++ {
		c.size -= c.record.turns[0].size()
		c.record.turns[0], c.record.turns = turn{}, c.record.turns[1:]
	}
}

func (t turn) size() int { return len(t.message.Text) + (1+len(t.before))*contextBytes/2 }

func (c *Collector) addCall(event session.Event) {
	tool := *event.Tool
	event.Tool, event.Text = &tool, ""
	tool.Command = shorten(tool.Command, contextBytes, 0)
	if writesAgentFile(&tool) {
		edit := event
		edit.Text = shorten(tool.Written, messageBytes, messageBytes)
		c.edits = last(append(c.edits, edit), maxEdits)
	}
	tool.Written = ""
	for _, name := range tool.Paths {
		c.use(slashed(c.relative(name)), false)
	}
	c.open = last(append(c.open, event), openCalls)
	c.lead(event, callsBefore)
}

func (c *Collector) addResult(result session.Event) {
	at := slices.IndexFunc(c.open, func(call session.Event) bool { return call.Tool.CallID == result.Tool.CallID })
	if at < 0 {
		return
	}
	call := c.open[at]
	c.open = slices.Delete(c.open, at, at+1)
	call.Tool.Outcome = result.Tool.Outcome
	if call.Tool.Command == "" {
		return
	}
	for _, step := range steps(c.relative(call.Tool.Command)) {
		c.use(step, call.Tool.Outcome == session.Succeeded)
	}
	c.failures.observe(call, result.Text, c.skill)
}

func (c *Collector) use(text string, succeeded bool) {
	if before, seen := c.record.used[text]; seen || len(c.record.used) < maxUsed {
		c.record.used[text] = before || succeeded
	}
}

// relative makes the paths in text that lie in the repository relative to it.
func (c *Collector) relative(text string) string {
	// A root as short as /app also occurs inside other paths.
	if len(c.root) < 2 || !strings.Contains(text, c.root) {
		return text
	}
	var result strings.Builder
	for {
		before, after, found := strings.Cut(text, c.root)
		result.WriteString(before)
		switch {
		case !found:
			return result.String()
		case before != "" && isNameByte(before[len(before)-1]), after != "" && isNameByte(after[0]):
			result.WriteString(c.root)
		case len(after) > 1 && (after[0] == '/' || after[0] == '\\') && after[1] != ' ':
			after = after[1:]
		default:
			result.WriteByte('.')
		}
		text = after
	}
}

// Record redacts what was kept and returns it. The Collector is not to be used afterwards.
func (c *Collector) Record() *Record {
	record := &c.record
	record.clean = func(text string) string { return redact.Text(c.relative(text)) }
	for i := range record.turns {
		t := &record.turns[i]
		t.message, t.skill = record.cleanEvent(t.message), record.clean(t.skill)
		t.parts = split(t.message.Text)
		for j, event := range t.before {
			t.before[j] = record.cleanEvent(event)
		}
	}
	for _, s := range c.failures.strikes {
		s.worked, s.skill = record.cleanEvent(s.worked), record.clean(s.skill)
		for i, failed := range s.failed {
			s.failed[i] = record.cleanEvent(failed)
		}
		record.strikes = append(record.strikes, s)
	}
	for _, event := range c.edits {
		if event.Tool.Outcome.IsSetback() {
			continue
		}
		event = record.cleanEvent(event)
		for _, name := range event.Tool.Paths {
			if isAgentFile(name) {
				record.Edits = append(record.Edits, Edit{name, event.Text, isPrivate(name)})
			}
		}
	}
	return record
}

func (r *Record) cleanEvent(event session.Event) session.Event {
	event.Text = r.clean(event.Text)
	if event.Tool != nil {
		tool := *event.Tool
		tool.Command, tool.Paths = r.clean(tool.Command), nil
		for _, name := range event.Tool.Paths {
			tool.Paths = append(tool.Paths, slashed(r.clean(name)))
		}
		event.Tool = &tool
	}
	return event
}

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

func last[T any](items []T, n int) []T { return items[max(len(items)-n, 0):] }
