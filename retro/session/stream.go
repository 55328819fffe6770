package session

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/maphash"
	"strings"
	"time"
)

// OwnPrefix starts all text that harness itself sends to an agent, so that it is never taken for the person's.
const OwnPrefix = "[harness]"

// ErrOwn is the result of reading a session that harness started.
var ErrOwn = errors.New("this session is one of harness's own model calls, so it is never mined")

// Stream is one read in progress. A host's reader feeds it what it finds, and it does what is the same for all hosts:
// it numbers turns, drops replays and injected text, pairs results with calls, and keeps the coverage.
type Stream struct {
	Coverage
	// Agent names the subagent whose records are being read. What a subagent is told is never the person's.
	Agent string

	query    Query
	visit    func(Event)
	seed     maphash.Seed
	seen     map[uint64]struct{}
	calls    map[string]*Tool
	scanner  Scanner
	position *int64
	stopped  bool
	own      bool
}

// NewStream starts a read.
func NewStream(query Query, visit func(Event)) *Stream {
	return &Stream{
		Coverage: Coverage{Next: query.From},
		query:    query, visit: visit,
		seed: maphash.MakeSeed(), seen: map[uint64]struct{}{}, calls: map[string]*Tool{},
	}
}

// Wants reports whether any of the kinds was asked for. Human messages must be fed regardless, to count the turns.
func (s *Stream) Wants(kinds Kind) bool { return s.query.Kinds.Has(kinds) }

// HumanOnly reports whether a record in which the person cannot be speaking may go undecoded.
func (s *Stream) HumanOnly() bool { return !s.Wants(AllKinds &^ Human) }

// WantsSubagents reports whether the subagents' records are to be read next.
func (s *Stream) WantsSubagents() bool { return s.query.Subagents && !s.Full() }

// Stop ends the read after the current record.
func (s *Stream) Stop() { s.stopped = true }

// Full reports whether the read has reached one of its bounds.
func (s *Stream) Full() bool {
	return s.stopped || s.query.MaxBytes > 0 && s.Bytes >= s.query.MaxBytes ||
		s.query.MaxTurns > 0 && s.Next.Turn >= s.query.MaxTurns
}

// Skip counts a record that is left out.
func (s *Stream) Skip(reason string) {
	if s.Skipped == nil {
		s.Skipped = map[string]int{}
	}
	s.Skipped[reason]++
}

// Finish returns the result of a read that ended with err.
func (s *Stream) Finish(err error) (Coverage, error) {
	if s.own {
		return Coverage{Next: s.query.From}, ErrOwn
	}
	if bad := s.Skipped[SkipMalformed]; err == nil && s.query.From.Offset == 0 && bad > s.Records {
		err = fmt.Errorf("%d of the transcript's %d records cannot be read: give it as the agent saved it, not reformatted", bad, bad+s.Records)
	}
	return s.Coverage, err
}

// Emit passes on an event, unless it was not asked for or has been seen. Human messages go through Say.
func (s *Stream) Emit(event Event) {
	if s.Wants(event.Kind) && s.first(event) {
		event.Turn, event.Agent = s.Next.Turn, s.Agent
		s.visit(event)
	}
}

// Say starts a turn with what the person wrote in text, if anything.
func (s *Stream) Say(id string, at time.Time, via Via, text string) {
	if s.Agent != "" || s.own || text == "" {
		return
	}
	event := Event{ID: id, Time: at, Kind: Human, Via: via, Text: Spoken(text)}
	switch {
	case strings.HasPrefix(event.Text, OwnPrefix) && s.Next.Turn == 0 && s.query.From.Offset == 0:
		s.own, s.stopped = true, true
	case event.Text == "" || strings.HasPrefix(event.Text, OwnPrefix):
		s.Skip(SkipInjected)
	case !s.first(event):
		s.Skip(SkipReplay)
	default:
		s.Next.Turn++
		if event.Turn = s.Next.Turn; s.Wants(Human) {
			s.visit(event)
		}
	}
}

// Reply emits the agent's prose, if there is any.
func (s *Stream) Reply(id string, at time.Time, text string) {
	if text = strings.TrimSpace(text); text != "" {
		s.Emit(Event{ID: id, Time: at, Kind: Reply, Text: text})
	}
}

// Skill emits a skill's reaching the agent.
func (s *Stream) Skill(id string, at time.Time, skill Skill) {
	s.Emit(Event{ID: id + "/" + skill.Name, Time: at, Kind: SkillSeen, Skill: &skill})
}

// Spend emits the cost of one response, if there was any.
func (s *Stream) Spend(id string, at time.Time, tokens Tokens) {
	if tokens.Total() > 0 {
		s.Emit(Event{ID: id, Time: at, Kind: Usage, Usage: &tokens})
	}
}

// Call emits the start of a tool.
func (s *Stream) Call(id string, at time.Time, tool Tool) {
	if s.Wants(ToolResult) {
		s.calls[tool.CallID] = &tool
	}
	s.Emit(Event{ID: id, Time: at, Kind: ToolCall, Tool: &tool})
}

// Running reports whether a call has started and not ended.
func (s *Stream) Running(callID string) bool { return s.calls[callID] != nil }

// Result emits the end of a tool. It repeats what the call said, if the call lies within this read.
func (s *Stream) Result(id string, at time.Time, callID string, outcome Outcome, output Output) {
	tool := Tool{CallID: callID, Verb: Other}
	if call := s.calls[callID]; call != nil {
		tool = *call
		delete(s.calls, callID)
	}
	tool.Outcome, tool.OutputBytes = outcome, output.Bytes
	event := Event{ID: id, Time: at, Kind: ToolResult, Text: output.Ends, Tool: &tool}
	if s.query.WholeOutputs {
		event.Text = output.text()
	}
	s.Emit(event)
}

// Interim emits output that ends no call, for a query that wants all output.
func (s *Stream) Interim(at time.Time, text string) {
	if s.query.WholeOutputs {
		s.Emit(Event{Time: at, Kind: ToolResult, Text: text, Tool: &Tool{Verb: Other}})
	}
}

// first reports whether the event is new. Only a hash is kept, which bounds the memory of a long read.
func (s *Stream) first(event Event) bool {
	if event.ID == "" {
		return true
	}
	key := maphash.String(s.seed, event.ID) + uint64(event.Kind)
	_, seen := s.seen[key]
	s.seen[key] = struct{}{}
	return !seen
}

// DeriveID makes an event id from what a replay keeps, for hosts whose own ids are missing or change in a fork.
func DeriveID(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}
