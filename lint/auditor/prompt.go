package auditor

import (
	"fmt"
	"strings"

	"harness/retro"
	"harness/retro/mine"
	"harness/retro/model"
	"harness/retro/redact"
	"harness/templates"
)

func prompt(client *model.Client, changes []Change, rules []mine.Rule) string {
	var data, topic strings.Builder
	for i, change := range changes {
		topic.WriteString(change.Lesson.Rule + "\n")
		fmt.Fprintf(&data, "\n# Change %d\n\nrule: %s\n", i+1, retro.OneLine(change.Lesson.Rule))
		evidence := change.Lesson.Evidence
		fmt.Fprintf(&data, "evidence: %s in %s\n", retro.Count(len(evidence), "moment"), retro.Count(len(change.Lesson.Sessions()), "session"))
		for _, e := range evidence[:min(len(evidence), maxEvidence)] {
			data.WriteString(describe(client, e) + "\n")
		}
		data.WriteString("diff:\n")
		// Indented, no line of a diff can pose as a part of the prompt.
		diff := redact.Text(change.Diff)
		for line := range strings.Lines(strings.ToValidUTF8(diff[:min(len(diff), diffBytes)], "")) {
			data.WriteString("    " + line)
		}
	}
	written := mine.WrittenRules(rules, topic.String(), rulesBytes)
	return templates.Auditor + redact.Text(written+data.String()) + mine.Closing + templates.AuditorSchema
}

func describe(client *model.Client, e retro.Evidence) string {
	switch {
	case !client.Chosen && !mine.MayShow(e, client.Name()):
		return "- in another agent's session; the words are withheld from you"
	case e.Verified:
		return "- the person wrote: " + retro.OneLine(e.Quote)
	case e.Source == retro.FromContext:
		return "- the agent recalls, unverified, that the person said: " + retro.OneLine(e.Quote)
	}
	return "- after failed attempts, this command worked: " + retro.OneLine(e.Quote)
}
