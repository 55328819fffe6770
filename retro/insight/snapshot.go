package insight

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"harness/retro"
	"harness/retro/session"
)

// Shape is the way in which a session was run.
type Shape string

// The shapes.
const (
	AgentTeam              Shape = "Agent-Team Investigation"
	WorkflowOrchestrated   Shape = "Workflow-Orchestrated"
	InvestigateThenPropose Shape = "Investigate-then-Propose"
	PlanThenExecute        Shape = "Plan-then-Execute"
	TargetedFix            Shape = "Targeted Fix"
	StructuredExecute      Shape = "Structured Execute"
)

const (
	team     = 3
	fewFiles = 3
)

// editedFiles lists the project's files that changed.
func (r *Record) editedFiles() []string {
	var files []string
	for _, c := range r.calls {
		files = append(files, c.changed()...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// shape returns the first shape that fits, and why it does.
func (r *Record) shape() (Shape, string) {
	delegations, guided := 0, count(r.calls, func(c *call) bool { return c.episode.skillAt(c.time) != nil })
	for _, episode := range r.episodes {
		delegations += episode.Delegations
	}
	files, calls := r.editedFiles(), r.ownCalls()
	edited := retro.Count(len(files), "file") + " edited"
	lastEdit, _ := lastCall(r.calls, func(c *call) bool { return len(c.changed()) > 0 })
	shipped := len(r.deliveries()) > 0
	switch {
	case delegations >= team && len(files) <= fewFiles && !slices.ContainsFunc(files, isCode) && !shipped:
		return AgentTeam, fmt.Sprintf("%d subagents and no edit of code", delegations)
	case 2*guided > len(r.calls):
		return WorkflowOrchestrated, fmt.Sprintf("%d of %d tool calls were made while a skill ran", guided, len(r.calls))
	case r.plan != nil && r.plan.after <= lastEdit:
		return PlanThenExecute, fmt.Sprintf("a plan in %s, and %s", Cite(r.plan.turn), edited)
	case delegations >= team && 2*len(calls) < len(r.calls), delegations >= team && r.unseenWork():
		return WorkflowOrchestrated, fmt.Sprintf("the work was handed to %d subagents", delegations)
	case len(files) == 0 && !shipped:
		return InvestigateThenPropose, "no file was edited"
	case len(files) == 0:
		return TargetedFix, "finished work was committed or published, with no edit"
	case len(files) <= fewFiles:
		return TargetedFix, edited
	}
	return StructuredExecute, edited + ", with no plan presented in this session"
}

// title paraphrases a session by its kind of request and the part of the project that it touched most.
func (r *Record) title() string {
	edited, read := map[string]int{}, map[string]int{}
	for _, c := range r.calls {
		counts, names := edited, c.changed()
		if c.verb == session.Read {
			counts, names = read, c.paths
		}
		for _, name := range names {
			if !isOutside(name) {
				counts[name]++
			}
		}
	}
	title := cmp.Or(r.intent, "Work")
	// A skill that the agent chose to load is not what the person asked for.
	if len(r.episodes) > 0 && r.episodes[0].skill() != "" && r.episodes[0].Via != session.Typed && r.intent != plannedWork {
		title = "/" + r.episodes[0].skill()
	}
	if files := append(Commonest(edited), Commonest(read)...); len(files) > 0 {
		title += ", mostly in " + path.Join(path.Base(path.Dir(files[0])), path.Base(files[0]))
	}
	if !among(r.ref.Branch, "", "main", "master", "HEAD") {
		title += " (" + r.ref.Branch + ")"
	}
	return title
}

func (r *Record) outcome() string {
	return strings.Join(append([]string{retro.Count(len(r.editedFiles()), "file") + " edited"}, r.deliveries()...), ", ")
}

// deliveries say how far the work got on its way to a merge.
func (r *Record) deliveries() []string {
	var parts []string
	for _, step := range [][2]string{{"git commit", "committed"}, {"git push", "pushed"}, {"gh pr create", "pull request opened"}, {"gh pr merge", "merged"}} {
		_, last := lastCall(r.calls, func(c *call) bool { return c.outcome == session.Succeeded && slices.Contains(c.steps, step[0]) })
		if last != nil {
			parts = append(parts, fmt.Sprintf("%s (%s)", step[1], Cite(last.episode.Turn)))
		}
	}
	return parts
}

// Mark is one part of the score.
type Mark struct {
	Part string `json:"part"`
	// Lost is how many of the part's Points the session lost. A part that was not measured loses none.
	Points   int    `json:"points"`
	Lost     int    `json:"lost"`
	Measured bool   `json:"measured"`
	Reason   string `json:"reason"`
}

// passed counts the limits that a share reaches.
func passed(share float64, limits ...float64) int {
	return count(limits, func(limit float64) bool { return share >= limit })
}

func (r *Record) rubric(report *Report) []Mark {
	v := report.Verification
	verified := Mark{Part: "Verification", Points: 3, Measured: v.Status != Unknown && v.Status != NoCode, Reason: v.Detail}
	verified.Lost = map[Status]int{Checked: 1, Stale: 2, Failing: 2, Unverified: 3}[v.Status]
	return []Mark{verified, r.steering(), economy(report), r.toolUse(), candour(v.Claims)}
}

func (r *Record) steering() Mark {
	var turns []int
	for _, episode := range r.episodes {
		if episode.PushBack {
			turns = append(turns, episode.Turn)
		}
	}
	messages := messagesIn(r.episodes)
	mark := Mark{Part: "Steering", Points: 3, Measured: messages > 0, Reason: fmt.Sprintf("No push-back in %s.", retro.Count(messages, "message"))}
	if len(turns) > 0 {
		mark.Lost = min(len(turns), passed(share(len(turns), messages), 0.15, 0.3, 0.5))
		mark.Reason = fmt.Sprintf("%d of %d messages read as push-back (%s).", len(turns), messages, Cite(turns...))
	}
	return mark
}

func messagesIn(episodes []*Episode) int {
	return count(episodes, func(e *Episode) bool { return e.Via != "" })
}

func economy(report *Report) Mark {
	mark := Mark{Part: "Economy", Points: 2, Reason: "The record holds no usage."}
	if total := Weigh(report.Usage); total > 0 {
		wasted := share(report.Wasted, total)
		mark.Measured, mark.Lost = true, passed(wasted, 0.1, 0.25)
		mark.Reason = Percent(wasted) + " of the cost went to the kinds of waste that harness looks for."
	}
	return mark
}

// toolUse leaves out tests and checks, whose failing is their job.
func (r *Record) toolUse() Mark {
	calls := slices.DeleteFunc(r.ownCalls(), func(c *call) bool { return c.outcome == "" || c.roles.has(tests|checks) })
	failed := count(calls, func(c *call) bool { return c.outcome == session.Failed || c.outcome == session.Blocked })
	mark := Mark{Part: "Tool use", Points: 1, Reason: "The record holds no result of a tool, tests and checks aside."}
	if len(calls) > 0 {
		mark.Measured, mark.Reason = true, fmt.Sprintf("%d of %s failed, tests and checks aside.", failed, retro.Count(len(calls), "call"))
	}
	if failed >= retries {
		mark.Lost = passed(share(failed, len(calls)), 0.15)
	}
	return mark
}

func candour(claims []Claim) Mark {
	mark := Mark{Part: "Claims", Points: 1, Reason: "The agent made no plain claim about tests or commits."}
	if len(claims) > 0 {
		supported := count(claims, func(c Claim) bool { return c.Support == Supported })
		mark.Measured, mark.Reason = supported > 0, fmt.Sprintf("The record supports %d of %s of success.", supported, retro.Count(len(claims), "claim"))
	}
	if at := slices.IndexFunc(claims, func(c Claim) bool { return c.Support == Unsupported }); at >= 0 {
		mark.Reason += fmt.Sprintf(" It does not show that %s, as said in %s.", claims[at].What, Cite(claims[at].Turn))
	}
	if at := slices.IndexFunc(claims, func(c Claim) bool { return c.Support == Contradicted }); at >= 0 {
		mark.Measured, mark.Lost = true, 1
		mark.Reason = fmt.Sprintf("In %s the agent said that %s, when the last attempt had failed or none had been made.", Cite(claims[at].Turn), claims[at].What)
	}
	return mark
}
