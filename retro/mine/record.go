// Package mine turns a session into a prompt for a model, and the model's answer into lessons that the session
// is found to support.
package mine

import (
	"path"
	"slices"
	"strings"

	"harness/retro"
	"harness/retro/session"
)

// Record is what a miner may know of a session: redacted, bounded, and with paths relative to the repository.
type Record struct {
	Ref session.Ref
	// Edits are the agent's own additions to instruction files, skills and memory.
	Edits []Edit
	// Omitted counts the oldest messages of a session too long to keep whole.
	Omitted int
	// Reread, if set, reads the session again for the tools' whole outputs, which are too large to keep.
	Reread func(session.Query, func(session.Event)) error

	// recalled is true if the session left no transcript, so that a live agent answers from memory.
	recalled bool
	turns    []turn
	strikes  []strike
	// used holds the paths and commands of the agent's tool calls, and which commands succeeded. It is only
	// searched, never shown, so it is not redacted.
	used map[string]bool
	// clean makes paths relative and redacts.
	clean func(string) string
}

// turn is a person's message and what led up to it.
type turn struct {
	message session.Event
	// before is the agent's last reply and last few calls, with their outcomes, and any interrupt.
	before []session.Event
	skill  string
	parts  []part
}

// Edit is text that the agent wrote to a file that agents load.
type Edit struct {
	Path string
	Text string
	// Private is true for a file that the team never sees, such as the agent's own memory.
	Private bool
}

// FromContext returns the record of a session that left no transcript. Its quotes cannot be verified.
func FromContext(ref session.Ref) *Record {
	record := NewCollector(ref, "").Record()
	record.recalled = true
	return record
}

// Turns is the number of the last human message.
func (r *Record) Turns() int {
	if len(r.turns) == 0 {
		return 0
	}
	return r.turns[len(r.turns)-1].message.Turn
}

// Events returns the human messages, each after the events that led up to it.
func (r *Record) Events() []session.Event {
	var events []session.Event
	for _, t := range r.turns {
		events = append(append(events, t.before...), t.message)
	}
	return events
}

// After returns the part of the record that follows the given turn.
func (r *Record) After(mined int) *Record {
	rest := *r
	rest.turns = slices.DeleteFunc(slices.Clone(r.turns), func(t turn) bool { return t.message.Turn <= mined })
	rest.strikes = slices.DeleteFunc(slices.Clone(r.strikes), func(s strike) bool { return max(s.worked.Turn, 1) <= mined })
	return &rest
}

// WorthACall reports whether the record holds more than greetings and go-aheads.
func (r *Record) WorthACall() bool {
	routine := strings.Fields("y yes yeah yep no ok okay sure hi hello thanks thank you please continue proceed go on ahead do it done lgtm good great")
	return len(r.strikes) > 0 || slices.ContainsFunc(r.turns, func(t turn) bool {
		return slices.ContainsFunc(strings.Fields(fold(ownWords(t.parts))), func(word string) bool {
			word = strings.Trim(word, ".,!?0123456789")
			return word != "" && !slices.Contains(routine, word)
		})
	})
}

// WrittenDown returns the edit by which the agent already wrote the lesson into a file that the team shares.
func (r *Record) WrittenDown(lesson retro.Lesson) (Edit, bool) {
	rule := retro.MeaningOf(lesson.Rule)
	for _, edit := range r.Edits {
		if edit.Private {
			continue
		}
		if lesson.Repeats != "" && HoldsQuote(edit.Text, lesson.Repeats) {
			return edit, true
		}
		for line := range strings.Lines(edit.Text) {
			if retro.MeaningOf(line).Covers(rule) {
				return edit, true
			}
		}
	}
	return Edit{}, false
}

// isAgentFile reports whether agents load the file at a slash-separated path as instructions, a skill or memory.
func isAgentFile(name string) bool {
	base, _, _ := strings.Cut(strings.ToLower(path.Base(name)), ".")
	if slices.Contains([]string{"agents", "claude", "gemini", "skill", "memory", "contributing", "copilot-instructions"}, base) {
		return true
	}
	dirs := strings.Split(path.Dir(name), "/")
	return slices.ContainsFunc(dirs, func(dir string) bool { return len(dir) > 2 && dir[0] == '.' }) &&
		slices.ContainsFunc(dirs, func(dir string) bool {
			return slices.Contains([]string{"rules", "skills", "commands", "agents", "instructions", "memory", "memories"}, dir)
		})
}

// isPrivate reports whether a cleaned path lies outside the repository, or is untracked by convention.
func isPrivate(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~") || strings.HasPrefix(name, "../") ||
		strings.Contains(name, ":/") || strings.Contains(name, ".local.")
}
