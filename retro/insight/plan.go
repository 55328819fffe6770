package insight

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"harness/retro/session"
)

// plannedWork is the intent of a session that opens with an approved plan.
const plannedWork = "Planned work"

// plan is the moment from which a session has a plan.
type plan struct {
	turn int
	// after is how many calls had been made by then.
	after int
}

func (r *Record) addPlan(episode *Episode) {
	if r.plan == nil {
		r.plan = &plan{episode.Turn, len(r.calls)}
	}
}

func presentsPlan(tool *session.Tool) bool {
	return among(strings.ToLower(strings.ReplaceAll(tool.Name, "_", "")), "exitplanmode", "createplan") ||
		tool.Verb == session.Edit && slices.ContainsFunc(tool.Paths, func(name string) bool { return strings.Contains(slashed(name), "plans/") && !isCode(name) })
}

var planOrder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:please )?(?:implement|execute) (?:the|this|that|your) (?:\w+ )?plan(?:[.:!]|$)`)
})

// ordersPlan reports whether a message tells the agent to carry out a plan.
func ordersPlan(text string) bool { return planOrder().MatchString(text) }
