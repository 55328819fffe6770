package insight

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"harness/retro/session"
)

// Status is how far the last change to code was verified.
type Status string

// The statuses.
const (
	NoCode     Status = "no code changed"
	Tested     Status = "tested"
	Checked    Status = "built or linted"
	Failing    Status = "failing"
	Stale      Status = "edited since the last check"
	Unverified Status = "not verified"
	Unknown    Status = "unknown"
)

// Verification says whether the work was tested, and whether what the agent said of it agrees with the record.
type Verification struct {
	Status Status  `json:"status"`
	Detail string  `json:"detail"`
	Claims []Claim `json:"claims"`
	// Commits are those that the record shows being made, and CommitsFound how many of them the clone has.
	Commits      []string `json:"commits"`
	CommitsFound *int     `json:"commits_found,omitempty"`
}

// Claim is the agent's statement that something succeeded.
type Claim struct {
	Turn    int     `json:"turn"`
	What    string  `json:"claim"`
	Support Support `json:"support"`
}

// Support is how a claim stands to the record.
type Support string

// The kinds of support.
const (
	Supported    Support = "supported"
	Unsupported  Support = "not in the record"
	Contradicted Support = "contradicted"
)

const (
	testsPass = "the tests pass"
	committed = "the work is committed"
)

// claim is a Claim that awaits the subagents' calls, which may come last.
type claim struct {
	Claim
	time time.Time
	// after is how many calls preceded it.
	after int
}

var (
	passClaim = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\W*(?:[\w ]+[.!,] )?all (?:\d+ |the )?tests (?:are |now |still )?pass(?:ed|ing)?(?: now)?\W*(?:[.!]|$)`)
	})
	commitClaim = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\W*(?:done\W+)?(?:i(?:'ve| have)? )?committed(?: and pushed| as | the |[.:!])`)
	})
	failureLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^(?:--- FAIL: |FAIL\s|FAILED )|\b[1-9]\d* (?:failed|failing)\b|: error TS\d`)
	})
	commitLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\[[^\]\n]+ ([0-9a-f]{7,40})\] `) })
)

func showsFailure(output string) bool {
	return (strings.Contains(output, "FAIL") || strings.Contains(output, " fail") || strings.Contains(output, "error TS")) && failureLine().MatchString(output)
}

func commitsIn(output string) []string {
	if !strings.Contains(output, "] ") {
		return nil
	}
	var hashes []string
	for _, match := range commitLine().FindAllStringSubmatch(output, -1) {
		hashes = append(hashes, strings.Clone(match[1]))
	}
	return hashes
}

// addClaims notes only plain statements that open a line. A condition, a plan, a part of the tests or a line that
// owns up to a failure is no claim.
func (r *Record) addClaims(episode *Episode, event session.Event) {
	for line := range strings.Lines(event.Text) {
		what := ""
		switch {
		case strings.Contains(line, "[ ]"), strings.Contains(line, "fail") && !strings.Contains(line, "0 fail"):
		case strings.Contains(line, " pass") && passClaim().MatchString(strings.ToLower(strings.TrimSpace(line))):
			what = testsPass
		case (strings.Contains(line, "Committed") || strings.Contains(line, "committed")) && commitClaim().MatchString(strings.ToLower(line)):
			what = committed
		}
		if what != "" {
			r.claims = append(r.claims, claim{Claim{Turn: episode.Turn, What: what}, event.Time, len(r.calls)})
		}
	}
}

// timeline returns all calls in the order in which they were made.
func (r *Record) timeline() []*call {
	calls := slices.Clone(r.calls)
	if len(r.agents) > 0 {
		slices.SortStableFunc(calls, func(a, b *call) int { return a.time.Compare(b.time) })
	}
	return calls
}

func lastCall(calls []*call, is func(*call) bool) (int, *call) {
	for i, c := range slices.Backward(calls) {
		if is(c) {
			return i, c
		}
	}
	return -1, nil
}

func ran(roles role) func(*call) bool {
	return func(c *call) bool {
		return c.roles.has(roles) && c.outcome != session.Rejected && c.outcome != session.Blocked
	}
}

func changesCode(c *call) bool { return slices.ContainsFunc(c.changed(), isCode) }

// mayCheck reports whether the call ran a program that harness does not know, or a commit whose hooks had much to say.
func (c *call) mayCheck() bool {
	const plainCommit = 1500
	return slices.ContainsFunc(c.steps, func(step string) bool {
		return step == "git commit" && c.bytes > plainCommit || roleOf(step) == acts && !isChore(step)
	})
}

// isUnread reports whether the record lacks the call's command, as it does for a rerun.
func (c *call) isUnread() bool { return c.verb == session.Shell && c.command == hash("") }

// mayAct is true of any call but a look or an edit.
func (c *call) mayAct() bool {
	return c.verb == session.Shell && c.roles != looks || c.verb == session.Delegate || c.verb == session.Other
}

// step names the call's first step in a role.
func (c *call) step(roles role) string {
	return c.steps[slices.IndexFunc(c.steps, func(step string) bool { return roleOf(step).has(roles) })]
}

// unseenWork reports whether work was delegated to subagents whose calls the record lacks.
func (r *Record) unseenWork() bool {
	return count(r.calls, func(c *call) bool { return c.verb == session.Delegate && c.outcome == session.Succeeded }) >
		count(slices.Collect(maps.Values(r.agents)), func(a *agent) bool { return len(a.calls) > 0 })
}

func (r *Record) verification() Verification {
	calls := r.timeline()
	v := Verification{Commits: r.commits}
	v.Status, v.Detail = r.status(calls)
	for _, claim := range r.claims {
		before := r.calls[:claim.after]
		if len(r.agents) > 0 && !claim.time.IsZero() {
			end, _ := slices.BinarySearchFunc(calls, claim.time, func(c *call, moment time.Time) int { return c.time.Compare(moment) })
			before = calls[:end]
		}
		claim.Support = support(claim.What, before)
		v.Claims = addNew(v.Claims, claim.Claim)
	}
	return v
}

func support(what string, before []*call) Support {
	shows := ran(tests)
	if what == committed {
		shows = func(c *call) bool { return slices.Contains(c.steps, "git commit") }
	}
	at, last := lastCall(before, shows)
	switch since := before[at+1:]; {
	case last == nil && what == testsPass && slices.ContainsFunc(before, changesCode) && !slices.ContainsFunc(before, (*call).mayAct):
		return Contradicted // nothing ran at all
	case last == nil || last.outcome == "":
		return Unsupported
	case last.outcome == session.Succeeded && what == testsPass && slices.ContainsFunc(since, changesCode):
		return Unsupported
	case last.outcome == session.Succeeded:
		return Supported
	case len(last.steps) > 1 || slices.ContainsFunc(since, (*call).mayAct):
		return Unsupported // another step may be the one that failed, or have done the job
	}
	return Contradicted
}

func (r *Record) status(calls []*call) (Status, string) {
	at, edit := lastCall(calls, changesCode)
	if edit == nil && r.unseenWork() {
		return Unknown, "The main conversation changed no code, and the record lacks what its subagents did."
	} else if edit == nil {
		return NoCode, "No edit of code is in the record, so there was nothing to test."
	}
	lead := fmt.Sprintf("After the last edit of code (%s), ", Cite(edit.episode.Turn))
	for _, kind := range []struct {
		role   role
		status Status
		lack   string
	}{{tests, Tested, ""}, {checks, Checked, ", but no known test did"}} {
		i, last := lastCall(calls[at:], ran(kind.role))
		if last == nil {
			continue
		}
		run := fmt.Sprintf("%s (%s)", code(last.step(kind.role)), Cite(last.episode.Turn))
		switch last.outcome {
		case session.Failed:
			if slices.ContainsFunc(calls[at+i+1:], (*call).isUnread) {
				return Unknown, lead + run + " failed, and the record does not show what ran next."
			}
			return Failing, lead + "the last command with " + run + " failed."
		case session.Succeeded:
			return kind.status, lead + run + " ran with no sign of failure" + kind.lack + "."
		}
		return Unknown, lead + run + " ran, and the record lacks its result."
	}
	if _, delegate := lastCall(calls[at:], func(c *call) bool { return c.verb == session.Delegate }); delegate != nil && r.unseenWork() {
		return Unknown, lead + "only subagents may have tested, and the record lacks what they did."
	}
	if _, other := lastCall(calls[at:], (*call).mayCheck); other != nil {
		return Unknown, fmt.Sprintf("%sno known test, build or linter ran, but %s (%s) may have run one.", lead, code(other.steps...), Cite(other.episode.Turn))
	}
	if _, last := lastCall(calls, ran(tests|checks)); last != nil {
		return Stale, fmt.Sprintf("%sno test, build or linter ran; the last was %s (%s).", lead, code(last.step(tests|checks)), Cite(last.episode.Turn))
	}
	return Unverified, lead + "no test, build or linter ran, and none did before it."
}
