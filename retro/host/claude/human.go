package claude

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"harness/retro/host"
	"harness/retro/session"
)

const rejectionLead = "To tell you how to proceed, the user said:"

// user reads a row with the user's role, which holds tool results and injected text more often than the person's words.
func (r *reader) user(row *row) {
	content := row.message.Content
	via := session.Typed
	for n, block := range content {
		if block.Type == "tool_result" {
			r.result(row, n, block)
			via = session.MidTurn // a note that came with an approval
		}
	}
	n := slices.IndexFunc(content, func(b host.Block) bool { return b.Type == "text" })
	if n < 0 || content[n].Text == "Tool loaded." {
		return
	}
	r.endResponse()
	text := strings.TrimSpace(content[n].Text)
	if row.meta || strings.HasPrefix(text, "Base directory for this skill:") {
		r.injected(row, text)
		r.Skip(session.SkipInjected)
		return
	}
	r.invoked = ""
	switch {
	case strings.HasPrefix(text, "[Request interrupted by user"):
		r.Emit(session.Event{ID: row.uuid, Time: row.time.Time, Kind: session.Interrupt})
		text = content.Spoken()
	case row.summary || row.transcriptOnly || !row.origin.human() || row.promptSource == "system":
		r.Skip(session.SkipInjected)
		return
	case strings.HasPrefix(text, "<command-message>"): // built-in commands open with <command-name> instead
		r.invoked = strings.TrimPrefix(session.Between(text, "<command-name>", "</command-name>"), "/")
		via, text = session.Arguments, session.Between(text, "<command-args>", "</command-args>")
	case strings.HasPrefix(text, "Implement the following plan:"): // the agent's plan, carried into a fresh context
		_, text, _ = strings.Cut(text, "User feedback on this plan:")
	default:
		if row.promptSource == "sdk" && row.origin.Kind == "" || row.entrypoint == "sdk-cli" {
			via = session.Scripted
		}
		text = cmp.Or(content.Spoken(), text)
	}
	if !r.queue.wasSaid(text) {
		r.Say(host.BlockID(row.uuid, n), row.time.Time, via, text)
	}
}

func (r *reader) result(row *row, n int, block host.Block) {
	output, outcome := string(block.Output), session.Succeeded
	if block.IsError {
		outcome = failure(row.denial, output)
	}
	r.Result(host.BlockID(row.uuid, n), row.time.Time, block.CallID, outcome, session.Abridge(output))
	if outcome != session.Rejected {
		r.Say(host.BlockID(row.uuid, n), row.time.Time, session.Answer, ownAnswers(row.answers))
		return
	}
	feedback := cmp.Or(row.feedback, session.Between(output, rejectionLead, "\n\nNote: The user's next message"))
	if !strings.HasPrefix(feedback, "The user ") { // the client's wording for a choice such as "chat about this"
		r.Say(host.BlockID(row.uuid, n), row.time.Time, session.Rejection, feedback)
	}
}

func failure(denial, output string) session.Outcome {
	opens := func(prefix string) bool { return strings.HasPrefix(output, prefix) }
	switch {
	case denial == "user-rejected", opens("The user doesn't want to"):
		return session.Rejected
	case denial != "", opens("PreToolUse:"), opens("Hook PreToolUse:"), opens("Permission to use "), opens("Permission for this "):
		return session.Blocked
	}
	return session.Failed
}

// ownAnswers returns what the person wrote in answer to questions.
func ownAnswers(toolResult []byte) string {
	var result struct {
		Questions   host.Questions          `json:"questions"`
		Answers     map[string]session.Text `json:"answers"`
		Annotations map[string]struct {
			Notes string `json:"notes"`
		} `json:"annotations"`
	}
	if !session.Mentions(toolResult, answersKey) || session.Decode(toolResult, &result) != nil {
		return ""
	}
	var answers []string
	for _, question := range slices.Sorted(maps.Keys(result.Answers)) {
		answers = append(answers, strings.TrimPrefix(string(result.Answers[question]), "(notes only)"), result.Annotations[question].Notes)
	}
	return result.Questions.Own(answers...)
}

// queue follows what was typed while the agent worked. In many versions its log is the only trace of such a message.
type queue struct {
	waiting []queued
	// said holds messages taken from the log, which some versions go on to store as a row too.
	said []string
}

type queued struct {
	time time.Time
	text string
}

func (q *queue) wasSaid(text string) bool {
	n := slices.Index(q.said, text)
	if n >= 0 {
		q.said = slices.Delete(q.said, n, n+1)
	}
	return n >= 0
}

func (r *reader) queueOperation(row *row) {
	q := &r.queue
	switch {
	case row.operation == "enqueue":
		text := session.Spoken(string(row.content))
		q.wasSaid(text) // typed anew, so the row to come is no repeat
		q.waiting = append(q.waiting, queued{row.time.Time, text})
	case row.operation == "popAll":
		q.waiting = nil
	case len(q.waiting) > 0:
		next := q.waiting[0]
		q.waiting = q.waiting[1:]
		// A dequeued message becomes a user row, and versions that name what they remove always store an attachment.
		if row.operation == "remove" && row.content == "" && next.text != "" && next.text[0] != '/' {
			q.said = append(q.said, next.text)
			r.sayMidTurn(next.time, next.text)
		}
	}
}

func (r *reader) sayMidTurn(at time.Time, text string) {
	r.Say(session.DeriveID(at.Format(time.DateTime), text), at, session.MidTurn, text)
}
