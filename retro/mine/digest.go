package mine

import (
	"cmp"
	"fmt"
	"strings"

	"harness/retro"
	"harness/retro/session"
)

// detail is how many bytes a digest gives to each thing.
type detail struct{ message, paste, reply, calls int }

// digest describes each turn. Every field is one line, so that no text can pose as another speaker.
func (r *Record) digest(d detail) []string {
	entries := make([]string, len(r.turns))
	for i, t := range r.turns {
		var entry strings.Builder
		fmt.Fprintf(&entry, "\n## %d%s\n", t.message.Turn, t.circumstances())
		var calls []string
		reply := ""
		for _, event := range t.before {
			switch event.Kind {
			case session.ToolCall:
				calls = append(calls, describeCall(event.Tool))
			case session.Reply:
				reply = shorten(retro.OneLine(event.Text), 0, d.reply)
			}
		}
		writeField(&entry, "agent did", strings.Join(last(calls, d.calls), "; "))
		writeField(&entry, "agent said", reply)
		writeField(&entry, "person", t.words(d))
		entries[i] = entry.String()
	}
	return entries
}

func writeField(entry *strings.Builder, name, value string) {
	if value = retro.OneLine(value); value != "" {
		entry.WriteString(name + ": " + value + "\n")
	}
}

func (t turn) words(d detail) string {
	var text strings.Builder
	for _, p := range t.parts {
		if p.pasted {
			text.WriteString(" [pasted: " + retro.Clip(p.text, d.paste) + "] ")
		} else {
			text.WriteString(p.text)
		}
	}
	return shorten(retro.OneLine(text.String()), d.message*2/3, d.message/3)
}

func (t turn) circumstances() string {
	var notes []string
	switch t.message.Via {
	case session.MidTurn:
		notes = append(notes, "while the agent worked")
	case session.Rejection:
		notes = append(notes, "refusing a tool call")
	case session.Answer:
		notes = append(notes, "answering the agent's question")
	case session.Scripted:
		notes = append(notes, "perhaps sent by a script")
	case session.Review:
		notes = append(notes, "a review comment on the agent's pull request")
	}
	for _, event := range t.before {
		if event.Kind == session.Interrupt {
			notes = append(notes, "after interrupting")
		}
	}
	if t.skill != "" {
		notes = append(notes, "skill in use: "+retro.Clip(t.skill, 60))
	}
	if len(notes) == 0 {
		return ""
	}
	return " (" + strings.Join(notes, ", ") + ")"
}

func describeCall(tool *session.Tool) string {
	text := retro.Clip(cmp.Or(tool.Command, tool.Name+" "+strings.Join(tool.Paths, " ")), 110)
	if tool.Outcome.IsSetback() {
		text += " (" + string(tool.Outcome) + ")"
	}
	return text
}

func (r *Record) describeStrikes() []string {
	var entries []string
	for _, s := range r.strikes {
		var entry strings.Builder
		fmt.Fprintf(&entry, "After message %d\n", s.worked.Turn)
		writeField(&entry, "skill in use", s.skill)
		for _, failed := range s.failed {
			writeField(&entry, "failed", retro.Clip(failed.Tool.Command, 140)+" [output: "+shorten(retro.OneLine(failed.Text), 0, 120)+"]")
		}
		writeField(&entry, "worked", retro.Clip(s.worked.Tool.Command, 240))
		entries = append(entries, strings.TrimSpace(entry.String()))
	}
	return entries
}

// describeEdits lists the lines that the agent added to shared files.
func (r *Record) describeEdits() []item {
	var items []item
	for _, edit := range r.Edits {
		for line := range strings.Lines(edit.Text) {
			if !edit.Private && len(strings.Fields(line)) > 2 {
				items = append(items, item{edit.Path, retro.Clip(strings.TrimLeft(line, "-* "), ruleChars)})
			}
		}
	}
	return items
}
