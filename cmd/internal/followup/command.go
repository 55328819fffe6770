package followup

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"harness/retro"
	"harness/retro/mine"
	"harness/retro/provenance"
)

const usage = "the commands are `/harness drop ID`, `/harness reword ID text` and `/harness route ID target`"

// command is one line of a reviewer's comment.
type command struct{ verb, id, argument string }

var (
	lessonID     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[0-9a-f]{8}$`) })
	looseCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\B/ ?harness\W+(drop|reword|route)\b`) })
)

// commandsIn takes the lines that start with /harness, outside quotations and code.
func commandsIn(comment string) []command {
	var commands []command
	for _, line := range ownLines(comment) {
		if !isCommand(line) {
			continue
		}
		words := append(strings.Fields(line), "", "")
		c := command{bare(words[1]), bare(words[2]), retro.OneLine(strings.Join(words[3:], " "))}
		if c.verb == "route" {
			c.argument = bare(strings.TrimPrefix(strings.ToLower(c.argument), "to "))
		}
		if commands = append(commands, c); c.verb == "drop" {
			for _, id := range furtherIDs(words[3:]) {
				commands = append(commands, command{verb: c.verb, id: id})
			}
		}
	}
	return commands
}

// bare takes the case, markup and punctuation off a word.
func bare(word string) string { return strings.ToLower(strings.Trim(word, "`*\"'#<>.,:;")) }

// furtherIDs reads on through a list such as "ID, ID and ID", up to the first other word.
func furtherIDs(words []string) (ids []string) {
	for _, word := range words {
		if word = bare(word); lessonID().MatchString(word) {
			ids = append(ids, word)
		} else if word != "and" && word != "" {
			break
		}
	}
	return ids
}

// mentionsCommand also finds one that is not carried out for where it stands, such as in code or within a sentence.
func mentionsCommand(comment string) bool {
	return looseCommand().MatchString(comment) || len(commandsIn(comment)) > 0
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
		return marker, reroute(entry, retro.Target(c.argument))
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
	entry.Lesson, entry.Verdict, entry.Edited = entry.Lesson.Reworded(rule), provenance.Verdict{}, true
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
