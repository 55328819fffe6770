package mine

import (
	"cmp"
	"slices"
	"strings"

	"harness/retro"
	"harness/templates"
)

// MaxPrompt is the size of the largest prompt, in bytes.
const MaxPrompt = 100_000

// Closing ends a prompt, just before its schema.
const Closing = "\n# Answer\n\nReply with one JSON object that fits this schema, and nothing else.\n\n"

const (
	// ruleChars is how much of a written rule a prompt shows.
	ruleChars = 200
	abridged  = " (those closest to the subject)"
	noRecord  = "\nThis session left no transcript. In place of a digest, use the conversation that you are in, and quote the person exactly.\n"
)

// Prompts returns what a model is asked about the record: one prompt, or several for a very long session.
func Prompts(record *Record, known Known) []string {
	head := templates.Miner + record.clean(background(record, known)) + "\n# Messages\n"
	tail := Closing + templates.MinerSchema
	if record.recalled {
		return []string{head + noRecord + tail}
	}
	if strikes := record.describeStrikes(); len(strikes) > 0 {
		tail = "\n# Failures\n\n" + strings.Join(strikes, "\n\n") + "\n" + tail
	}
	room := MaxPrompt - len(head) - len(tail)
	// Less context around each message is better than a second call.
	chunks := pack(record.digest(detail{message: 2400, paste: 160, reply: 240, calls: 2}), room)
	if len(chunks) > 1 {
		chunks = pack(record.digest(detail{message: 900, paste: 60, reply: 120, calls: 1}), room)
	}
	for i, chunk := range chunks {
		chunks[i] = head + chunk + tail
	}
	return chunks
}

// pack joins entries into as few chunks as fit the room.
func pack(entries []string, room int) []string {
	var chunks []string
	var chunk strings.Builder
	for _, entry := range entries {
		if chunk.Len() > 0 && chunk.Len()+len(entry) > room {
			chunks = append(chunks, chunk.String())
			chunk.Reset()
		}
		chunk.WriteString(entry)
	}
	return append(chunks, chunk.String())
}

// background lists what is known already, choosing what bears on the session where there is too much.
func background(record *Record, known Known) string {
	var said strings.Builder
	for _, t := range record.turns {
		said.WriteString(shorten(ownWords(t.parts), 600, 200))
	}
	topic := shorten(said.String(), 16<<10, 16<<10)
	var skills, tasks, earlier []item
	for _, skill := range known.Skills {
		skills = append(skills, item{text: retro.Clip(skill.Name+": "+skill.Description, 100)})
	}
	for _, task := range known.Tasks {
		tasks = append(tasks, item{text: retro.Clip(task, 60)})
	}
	for _, e := range slices.Backward(known.shownTo(record.Ref.Host)) {
		earlier = append(earlier, item{text: e.Lesson.ID + " (" + string(e.Status) + ") " + retro.Clip(e.Lesson.Rule, ruleChars)})
	}
	return WrittenRules(known.Rules, topic, 4500) +
		list("Skills", skills, topic, 700) +
		list("Tasks", tasks, topic, 350) +
		list("Earlier lessons", earlier, topic, 2000) +
		list("Setbacks that the agent recorded, which a lesson needs a message or a failure to confirm", record.describeRemarks(known.Remarks), topic, 1000) +
		list("Written down by the agent in this session", record.describeEdits(), topic, 2000)
}

// WrittenRules returns a prompt's sections on the rules that stand already, in about budget bytes. If not all
// fit, it keeps those closest to the topic, and lists the headings so that a new rule can be placed among all.
func WrittenRules(rules []Rule, topic string, budget int) string {
	items := make([]item, len(rules))
	var headings []item
	for i, rule := range rules {
		file, _, _ := strings.Cut(rule.Place, ":")
		items[i] = item{strings.TrimSuffix(file+" > "+retro.Clip(rule.Heading, 80), " > "), retro.Clip(rule.Text, ruleChars)}
		if heading := (item{file, retro.Clip(rule.Heading, 80)}); rule.Heading != "" && !slices.Contains(headings, heading) {
			headings = append(headings, heading)
		}
	}
	written := list("Written rules", items, topic, budget)
	if strings.Contains(written, abridged) {
		written += list("Headings", headings, topic, budget/3)
	}
	return written
}

// item is a line of a list, under a group's heading.
type item struct{ group, text string }

func list(title string, items []item, topic string, budget int) string {
	if len(items) == 0 {
		return ""
	}
	kept := closest(items, topic, budget)
	if len(kept) < len(items) {
		title += abridged
	}
	var text strings.Builder
	text.WriteString("\n# " + title + "\n\n")
	group := ""
	for _, i := range kept {
		if items[i].group != group {
			group = items[i].group
			text.WriteString(retro.OneLine(group) + "\n")
		}
		text.WriteString("- " + items[i].text + "\n")
	}
	return text.String()
}

// closest returns, in order, the indexes of the items that fit the budget. A term that the topic shares with few
// items counts for more than one that it shares with many.
func closest(items []item, topic string, budget int) []int {
	order, size := make([]int, len(items)), 0
	for i, it := range items {
		order[i], size = i, size+len(it.text)+len(it.group)
	}
	if size <= budget {
		return order
	}
	wanted := retro.MeaningOf(topic).Terms()
	holders := map[string][]int{}
	for i, it := range items {
		for _, term := range retro.MeaningOf(it.text).Terms() {
			holders[term] = append(holders[term], i)
		}
	}
	score := make([]float64, len(items))
	for _, term := range wanted {
		for _, i := range holders[term] {
			score[i] += 1 / float64(len(holders[term])*(len(items[i].text)+ruleChars))
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(score[b], score[a]) })
	var kept []int
	groups := map[string]bool{}
	for _, i := range order {
		cost := len("- \n") + len(items[i].text)
		if !groups[items[i].group] {
			cost += len(items[i].group)
		}
		if cost <= budget {
			budget -= cost
			groups[items[i].group], kept = true, append(kept, i)
		}
	}
	slices.Sort(kept)
	return kept
}

// Heading returns the heading that a model has copied from WrittenRules, where it stands after its file.
func Heading(copied string) string {
	parts := strings.Split(copied, " > ")
	return strings.TrimSpace(strings.TrimLeft(parts[len(parts)-1], "# "))
}
