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
	case strings.HasPrefix(text, "<command-name>/goal<"): // the one built-in command whose argument is a request
		via, text = session.Arguments, session.Between(text, "<command-args>", "</command-args>")
	case strings.HasPrefix(text, "Implement the following plan:"): // the agent's words, not the person's
		r.Emit(session.Event{ID: row.uuid, Time: row.time.Time, Kind: session.CarriedPlan})
		_, text, _ = strings.Cut(text, "User feedback on this plan:")
	default:
		if row.promptSource == "sdk" && row.origin.Kind == "" || row.entrypoint == "sdk-cli" {
			via = session.Scripted
		}
		text = cmp.Or(content.Spoken(), text)
	}
	if text != "" { // still listed if a killed session left an entry ahead of it
		r.queue.waiting = slices.DeleteFunc(r.queue.waiting, func(q queued) bool { return q.text == text })
	}
	if !r.queue.wasSaid(text) {
		r.say(host.BlockID(row.uuid, n), row.time.Time, via, text)
	}
}

// say first counts the last response, which belongs to the turn that is ending.
func (r *reader) say(id string, at time.Time, via session.Via, text string) {
	if session.Spoken(text) != "" {
		r.endResponse()
	}
	r.Say(id, at, via, text)
}

func (r *reader) result(row *row, n int, block host.Block) {
	output, outcome := block.Output.Ends, session.Succeeded
	if block.IsError {
		outcome = failure(row.denial, output)
	}
	r.Result(host.BlockID(row.uuid, n), row.time.Time, block.CallID, outcome, block.Output)
	if outcome != session.Rejected {
		r.say(host.BlockID(row.uuid, n), row.time.Time, session.Answer, ownAnswers(row.answers))
		return
	}
	var whole struct {
		Message struct {
			Content []struct {
				Text session.Text `json:"content"`
			} `json:"content"`
		} `json:"message"`
	}
	if session.Decode(row.record, &whole) == nil && n < len(whole.Message.Content) { // the block has only the ends
		output = string(whole.Message.Content[n].Text)
	}
	feedback := cmp.Or(row.feedback, session.Between(output, rejectionLead, "\n\nNote: The user's next message"))
	if !strings.HasPrefix(feedback, "The user ") { // the client's wording for a choice such as "chat about this"
		r.say(host.BlockID(row.uuid, n), row.time.Time, session.Rejection, feedback)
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
