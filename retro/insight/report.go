package insight

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"harness/retro"
	"harness/retro/session"
)

// Report is the analysis of one session.
type Report struct {
	Host    string `json:"host"`
	Session string `json:"session"`

	Shape       Shape  `json:"shape"`
	ShapeReason string `json:"shape_reason"`
	Score       int    `json:"score"`
	Rubric      []Mark `json:"rubric"`
	// Objective is inferred from the first request and the files touched.
	Objective    string               `json:"objective"`
	Outcome      string               `json:"outcome"`
	Messages     int                  `json:"human_messages"`
	Tools        map[session.Verb]int `json:"tools"`
	Verification Verification         `json:"verification"`

	// Usage includes SubagentUsage.
	Usage         session.Tokens `json:"usage"`
	SubagentUsage session.Tokens `json:"subagent_usage"`
	Turns         []TurnCost     `json:"turns"`
	Waste         []Finding      `json:"waste"`
	// Wasted is the cost of all waste, of which Waste has the top.
	Wasted int64 `json:"wasted"`

	Skills    []*SkillUse `json:"skills"`
	Proposals []Proposal  `json:"proposals"`

	Coverage session.Coverage `json:"coverage"`
	// Limits say what the record does not show.
	Limits []string `json:"limits"`
}

// TurnCost is what one human turn cost.
type TurnCost struct {
	Turn   int            `json:"turn"`
	Calls  int            `json:"tool_calls"`
	Usage  session.Tokens `json:"usage"`
	Skills []string       `json:"skills,omitempty"`
}

// Finding is waste with its explanation.
type Finding struct {
	Waste
	Fact string `json:"fact"`
	Fix  string `json:"fix"`
}

// Report ends the record and analyses it.
func (r *Record) Report(project Project, redact func(string) string, label Labeller) *Report {
	const topWaste = 5
	s := r.Summary(redact)
	report := &Report{
		Host: s.Host, Session: s.ID, Objective: s.Title, Outcome: r.outcome(), Messages: messagesIn(r.episodes), Usage: s.usage(),
		Tools: map[session.Verb]int{}, Verification: r.verification(), Turns: turnCosts(s),
		Skills: skillUses(project, []*Summary{s}, func(m moment) any { return m.Episode }),
	}
	report.Shape, report.ShapeReason = r.shape()
	report.Verification.Detail = redact(report.Verification.Detail)
	for _, c := range r.calls {
		report.Tools[c.verb]++
	}
	for _, a := range r.agents {
		report.SubagentUsage.Add(a.usage)
	}
	for _, waste := range s.Waste() {
		if report.Wasted += waste.Cost; len(report.Waste) < topWaste && 200*waste.Cost >= Weigh(report.Usage) {
			report.Waste = append(report.Waste, Finding{waste, waste.Fact(), waste.Fix()})
		}
	}
	report.Rubric = r.rubric(report)
	for _, mark := range report.Rubric {
		report.Score += mark.Points - mark.Lost
	}
	report.Limits = r.limits(report)
	report.Propose(slices.Concat(report.savings(), wiring(s, report.Skills, project, label))...)
	return report
}

// Propose adds proposals to the report.
func (r *Report) Propose(proposals ...Proposal) {
	r.Proposals = number("P", append(r.Proposals, proposals...))
}

func turnCosts(s *Summary) []TurnCost {
	var turns []TurnCost
	for _, episode := range s.Episodes {
		if len(turns) == 0 || turns[len(turns)-1].Turn != episode.Turn {
			turns = append(turns, TurnCost{Turn: episode.Turn})
		}
		turn := &turns[len(turns)-1]
		turn.Calls += episode.Calls
		turn.Usage.Add(episode.Usage)
		for _, load := range episode.Loads {
			if load.Runs {
				turn.Skills = addNew(turn.Skills, load.Name)
			}
		}
	}
	return turns
}

// savings proposes a rule against the agent's waste that came back, and took a twentieth of the session.
func (r *Report) savings() []Proposal {
	var proposals []Proposal
	for _, found := range r.Waste {
		if total := Weigh(r.Usage); total > 0 && 20*found.Cost >= total && found.Kind != CacheBreak && found.Count > 1 {
			p := found.proposal(total)
			p.Evidence, p.Frequency = sentence(found.Fact+" ("+Cite(found.Turns...)+")"), "in "+retro.Count(len(found.Turns), "turn")
			proposals = append(proposals, p)
		}
	}
	return proposals
}

func (w Waste) proposal(total int64) Proposal {
	p := Proposal{
		Type: Rule, Target: string(w.Kind), Action: w.Fix(), Effort: Low, Confidence: Medium,
		Validation: "This waste is gone from the reports of the next five sessions.",
	}
	if total > 0 {
		p.Impact = fmt.Sprintf("up to %s tokens, %s of the cost", Amount(w.Cost), Percent(share(w.Cost, total)))
	}
	switch w.Kind {
	case CacheBreak:
		p.Type, p.Target, p.Owner = Habit, p.Target+" "+w.Subject, You
	case Redone:
		p.Confidence = Low
	default:
		p.Target = cmp.Or(w.Subject, p.Target)
	}
	return p
}

// wiring proposes wire-ins, and at most three things to create.
func wiring(s *Summary, skills []*SkillUse, project Project, label Labeller) []Proposal {
	const most = 3
	var found []routine
	for _, skill := range skills {
		found = append(found, skill.wireIns(project, 1)...)
	}
	sessions, times := []*Summary{s}, func(episodes []moment) int { return len(episodes) }
	found = append(found, first(slices.Concat(routines(sessions, project, skills, label, times, most), chains(sessions, project, times)), most)...)
	var proposals []Proposal
	for _, r := range found {
		var turns []int
		for _, m := range r.members {
			turns = addNew(turns, m.Turn)
		}
		slices.Sort(turns)
		r.Evidence += " See " + Cite(turns...) + "."
		r.Frequency = cmp.Or(r.Frequency, retro.Count(len(r.members), "time"))
		proposals = append(proposals, r.Proposal)
	}
	return proposals
}

// understatesOutput reports whether most responses have fewer output tokens than any whole one has.
func (r *Record) understatesOutput() bool {
	return 2*count(r.responses, func(r response) bool { return r.Output < 15 }) > len(r.responses)
}

func (r *Record) limits(report *Report) []string {
	var limits []string
	note := func(applies bool, limit string) {
		if applies {
			limits = append(limits, limit)
		}
	}
	note(!r.since.IsZero(), "Only what happened since "+r.since.Format(time.DateTime)+" is counted.")
	note(report.Usage.Total() == 0, "The record holds no usage, so the tokens are unknown, not zero.")
	note(len(r.calls) > 0 && !slices.ContainsFunc(r.calls, func(c *call) bool { return c.outcome != "" }), "The record holds no results of tools, so failures and large output cannot be seen.")
	note(r.understatesOutput(), "The host recorded most output counts before the response ended, so output is understated.")
	note(r.unseenWork(), "The record lacks the work of some subagents, so their tokens, edits and tests are not counted.")
	note(len(r.listed) == 0, "The record does not say which skills were offered.")
	note(len(r.episodes) > 0 && r.episodes[0].Turn == 0 && r.episodes[0].Calls > 0, "Turn 0 is the work before the first typed message, as after a command or a plan carried over.")
	return limits
}
