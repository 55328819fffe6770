package followup

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"harness/retro"
	"harness/retro/mine"
	"harness/retro/provenance"
)

const usage = "the commands are `/harness drop ID`, `/harness reword ID text` and `/harness route ID target`"

// command is one line of a reviewer's comment.
type command struct{ verb, id, argument string }

// commandsIn takes the lines that start with /harness, outside quotations and code.
func commandsIn(comment string) []command {
	var commands []command
	for _, line := range ownLines(comment) {
		if words := strings.Fields(line); isCommand(line) {
			words = append(words, "", "")
			id := strings.ToLower(strings.Trim(words[2], "`:"))
			commands = append(commands, command{strings.ToLower(words[1]), id, retro.OneLine(strings.Join(words[3:], " "))})
		}
	}
	return commands
}

func isCommand(line string) bool {
	words := strings.Fields(line)
	return len(words) > 0 && strings.EqualFold(words[0], "/harness")
}

// apply returns the marker as the command would have it. The error is for the reviewer to read.
func (c command) apply(marker provenance.Marker) (provenance.Marker, error) {
	if !slices.Contains([]string{"drop", "reword", "route"}, c.verb) || c.id == "" {
		return marker, errors.New(usage)
	}
	at := slices.IndexFunc(marker.Entries, func(e provenance.Entry) bool { return e.Lesson.ID == c.id })
	if at < 0 {
		var ids []string
		for _, lesson := range marker.Lessons() {
			ids = append(ids, lesson.ID)
		}
		return marker, fmt.Errorf("this pull request has no lesson %s; it has %s", retro.Clip(c.id, 20), cmp.Or(strings.Join(ids, ", "), "none left"))
	}
	marker.Entries = slices.Clone(marker.Entries)
	entry := &marker.Entries[at]
	switch c.verb {
	case "reword":
		return marker, reword(entry, c.argument)
	case "route":
		return marker, reroute(entry, retro.Target(strings.ToLower(strings.Trim(c.argument, "`."))))
	}
	marker.Dropped = append(slices.Clone(marker.Dropped), *entry)
	marker.Entries = slices.Delete(marker.Entries, at, at+1)
	return marker, nil
}

func reword(entry *provenance.Entry, rule string) error {
	if inner := strings.Trim(rule, `"“”`); !strings.ContainsAny(inner, `"“”`) {
		rule = inner
	}
	if entry.Lesson.Action == retro.Remove {
		return fmt.Errorf("lesson %s removes a rule, so it has no wording; drop it to keep that rule", entry.Lesson.ID)
	} else if err := mine.CheckRule(rule); err != nil {
		return err
	}
	entry.Lesson.Rule, entry.Lesson.Title = rule, ""
	entry.Verdict, entry.Edited = provenance.Verdict{}, true
	return nil
}

func reroute(entry *provenance.Entry, target retro.Target) error {
	switch {
	case target == retro.User:
		return errors.New("a personal rule has no place in this repository; drop the lesson")
	case !slices.Contains(retro.Targets(), target):
		return errors.New("the targets are agents, skill, docs, task, linter, ci and guard")
	case target == entry.Category:
		return fmt.Errorf("lesson %s goes to %s already", entry.Lesson.ID, target)
	}
	entry.Misrouted = cmp.Or(entry.Misrouted, entry.Category)
	entry.Category, entry.Lesson.Target, entry.Edited = target, target, true
	entry.Reason, entry.Declined = "", nil
	return nil
}

// String says what was done.
func (c command) String() string {
	switch c.verb {
	case "reword":
		return "reworded " + c.id
	case "route":
		return "routed " + c.id + " to " + c.argument
	}
	return "dropped " + c.id
}
