package sessions

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"harness/retro"
	"harness/retro/host/registry"
	"harness/retro/redact"
	"harness/retro/session"
)

// When is the local time of a session's last activity.
func When(ref session.Ref) string { return ref.Modified.Local().Format("2006-01-02 15:04") }

// Opening is the redacted start of a session's first message, by which a person knows the session. It is a
// convenience, so it is empty if anything fails.
func Opening(ref session.Ref) string {
	var first string
	_, err := registry.Read(ref, session.Query{Kinds: session.Human, MaxTurns: 1, MaxBytes: 1 << 20}, func(event session.Event) {
		first = event.Text
	})
	if err != nil || first == "" {
		return ""
	}
	return retro.Clip(redact.Text(retro.Clip(first, 2000)), 50)
}

// Summary is how much of one session harness understands.
type Summary struct {
	session.Ref
	HumanMessages int              `json:"human_messages"`
	Replies       int              `json:"replies"`
	ToolCalls     int              `json:"tool_calls"`
	Coverage      session.Coverage `json:"coverage"`
}

// Summarise reads a whole session.
func Summarise(ref session.Ref) (Summary, error) {
	counts := map[session.Kind]int{}
	coverage, err := registry.Read(ref, session.Query{Kinds: session.AllKinds}, func(event session.Event) { counts[event.Kind]++ })
	return Summary{
		Ref: ref, Coverage: coverage,
		HumanMessages: counts[session.Human], Replies: counts[session.Reply], ToolCalls: counts[session.ToolCall],
	}, err
}

// Covered says what a read took in and left out, such as "120 records; skipped: injected text (3)".
func Covered(coverage session.Coverage) string {
	text := retro.Count(coverage.Records, "record")
	var skips []string
	for _, reason := range slices.Sorted(maps.Keys(coverage.Skipped)) {
		skips = append(skips, fmt.Sprintf("%s (%d)", reason, coverage.Skipped[reason]))
	}
	if len(skips) > 0 {
		text += "; skipped: " + strings.Join(skips, ", ")
	}
	if coverage.FirstUnread > 0 {
		text += fmt.Sprintf("; line %d is the first that cannot be read", coverage.FirstUnread)
	}
	return text
}
