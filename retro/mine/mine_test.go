package mine_test

import (
	"strconv"
	"strings"
	"testing"

	"harness/retro"
	"harness/retro/mine"
	"harness/retro/session"
)

var ref = session.Ref{Host: "claude", ID: "s1", Dir: "/home/zuser/shop"}

// script is a session under construction.
type script struct {
	events []session.Event
	turn   int
}

func says(messages ...string) *script { return new(script).says(messages...) }

func (s *script) add(event session.Event) *script {
	event.ID, event.Turn = "e"+strconv.Itoa(len(s.events)), s.turn
	s.events = append(s.events, event)
	return s
}

func (s *script) says(messages ...string) *script {
	for _, text := range messages {
		s.turn++
		s.add(session.Event{Kind: session.Human, Text: text})
	}
	return s
}

func (s *script) replies(text string) *script {
	return s.add(session.Event{Kind: session.Reply, Text: text})
}

func (s *script) calls(tool session.Tool, outcome session.Outcome, output string) *script {
	tool.CallID = strconv.Itoa(len(s.events))
	s.add(session.Event{Kind: session.ToolCall, Tool: &tool})
	ended := tool
	ended.Outcome = outcome
	return s.add(session.Event{Kind: session.ToolResult, Text: output, Tool: &ended})
}

func (s *script) runs(command string, outcome session.Outcome, output string) *script {
	return s.calls(session.Tool{Verb: session.Shell, Command: command}, outcome, output)
}

func (s *script) writes(path, text string, outcome session.Outcome) *script {
	return s.calls(session.Tool{Verb: session.Edit, Paths: []string{path}, Written: text}, outcome, "")
}

func (s *script) loads(skill string) *script {
	return s.add(session.Event{Kind: session.SkillSeen, Skill: &session.Skill{Name: skill, Exposure: session.Injected}})
}

func (s *script) record(t testing.TB) *mine.Record {
	t.Helper()
	collector := mine.NewCollector(ref, "")
	for _, event := range s.events {
		collector.Visit(event)
	}
	record := collector.Record()
	record.Reread = func(_ session.Query, visit func(session.Event)) error {
		for _, event := range s.events {
			visit(event)
		}
		return nil
	}
	return record
}

func validate(record *mine.Record, known mine.Known, proposal mine.Proposal) mine.Result {
	result, err := mine.Validate(mine.Answer{Lessons: []mine.Proposal{proposal}}, record, known)
	if err != nil {
		panic(err)
	}
	return result
}

func accepted(t *testing.T, record *mine.Record, known mine.Known, proposal mine.Proposal) retro.Lesson {
	t.Helper()
	result := validate(record, known, proposal)
	if len(result.Lessons) != 1 {
		t.Fatalf("dropped: %+v", result.Dropped)
	}
	return result.Lessons[0]
}

func refused(t *testing.T, record *mine.Record, proposal mine.Proposal, reason string) {
	t.Helper()
	result := validate(record, mine.Known{}, proposal)
	if len(result.Dropped) != 1 || !strings.Contains(result.Dropped[0].Reason, reason) {
		t.Errorf("%q: want a drop for %q, got %+v", proposal.Rule, reason, result)
	}
}
