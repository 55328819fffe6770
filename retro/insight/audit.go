package insight

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"harness/retro"
	"harness/retro/ledger"
	"harness/retro/session"
)

// Input is all that an audit draws on.
type Input struct {
	Sessions []*Summary
	Project  Project
	Label    Labeller
	// Size gives the size of a file of the repository, or zero.
	Size        func(path string) int64
	Merged      []Merged
	GuardHits   []ledger.GuardHit
	Predictions []ledger.Prediction
	Tags        []ledger.SkillTag
	Retros      ledger.Done
	// Trims are the written rules that are out of date.
	Trims  []Proposal
	Limits []string
}

// Audit is the analysis of many sessions.
type Audit struct {
	Sessions   int            `json:"sessions"`
	Hosts      map[string]int `json:"hosts"`
	From       time.Time      `json:"from,omitzero"`
	To         time.Time      `json:"to,omitzero"`
	Confidence Level          `json:"confidence"`
	Limits     []string       `json:"limits"`

	Messages     int            `json:"human_messages"`
	PushBack     int            `json:"push_back"`
	Usage        session.Tokens `json:"usage"`
	Shapes       map[Shape]int  `json:"shapes"`
	Verification map[Status]int `json:"verification"`
	// Waste is the cost of each kind, in input-equivalent tokens.
	Waste   map[WasteKind]int64 `json:"waste"`
	Periods []Period            `json:"periods"`

	Create  []Proposal `json:"create"`
	Improve []Proposal `json:"improve"`
	Retire  []Proposal `json:"merge_or_retire"`
	Keep    []string   `json:"keep"`
	// Next are the ids of the proposals to start with.
	Next []string `json:"next_actions"`

	Skills  []*SkillUse `json:"skills"`
	Lessons []Effect    `json:"lessons"`
	Ledger  Stats       `json:"ledger"`

	in Input
}

// Period is the sessions that started in one stretch of days.
type Period struct {
	Start    time.Time `json:"start"`
	Days     int       `json:"days"`
	Sessions int       `json:"sessions"`
	Messages int       `json:"human_messages"`
	PushBack int       `json:"push_back"`
}

// NewAudit analyses the sessions.
func NewAudit(in Input) *Audit {
	const mostRoutines, mostChains = 8, 2
	in.Sessions = withoutReplays(in.Sessions)
	a := &Audit{
		in: in, Sessions: len(in.Sessions), Ledger: StatsOf(in.Predictions, in.Tags),
		Hosts: map[string]int{}, Shapes: map[Shape]int{}, Verification: map[Status]int{}, Waste: map[WasteKind]int64{},
		Skills: skillUses(in.Project, in.Sessions, func(m moment) any { return m.session }),
	}
	a.tally()
	for _, lesson := range in.Merged {
		a.Lessons = append(a.Lessons, effectOf(lesson, in.Sessions, in.GuardHits))
	}
	repeated := routines(in.Sessions, in.Project, a.Skills, in.Label, countSessions, mostRoutines)
	for _, r := range append(repeated, first(chains(in.Sessions, in.Project, countSessions), mostChains)...) {
		a.Create = append(a.Create, a.seenIn(r.Proposal, r.members))
	}
	slices.SortStableFunc(a.Create, func(x, y Proposal) int { return y.Sessions - x.Sessions })
	a.Create = number("C", a.Create)
	a.Improve = number("I", slices.Concat(a.escalations(), a.skillFixes(), a.recurringWaste(), a.blindSpots()))
	a.Retire = number("R", slices.Concat(in.Trims, a.retirements(), a.merges()))
	a.Keep, a.Limits = a.keep(), slices.Concat(in.Limits, a.limits())
	for _, p := range first(a.Ranked(), 5) {
		a.Next = append(a.Next, p.ID)
	}
	return a
}

// Ranked lists all proposals, those with the surest and widest evidence first.
func (a *Audit) Ranked() []Proposal {
	rank := func(p Proposal) int { return slices.Index([]Level{High, Medium, Low}, p.Confidence) }
	all := slices.Concat(a.Improve, a.Create, a.Retire)
	slices.SortStableFunc(all, func(x, y Proposal) int { return cmp.Or(rank(x)-rank(y), y.Sessions-x.Sessions) })
	return all
}

// TopLessons returns the changes that harness can make itself, the best first.
func (a *Audit) TopLessons() []retro.Lesson {
	var lessons []retro.Lesson
	for _, p := range a.Ranked() {
		lessons = append(lessons, p.Lessons...)
	}
	return lessons
}

// withoutReplays returns the sessions, oldest first, with each episode only in the first that has it. A session that
// only replays others is left out.
func withoutReplays(sessions []*Summary) []*Summary {
	sessions = slices.Clone(sessions)
	slices.SortStableFunc(sessions, func(a, b *Summary) int {
		return cmp.Or(a.Started.Compare(b.Started), len(a.Episodes)-len(b.Episodes), cmp.Compare(a.ID, b.ID))
	})
	var primary []*Summary
	seen := map[uint64]**Episode{}
	for _, s := range sessions {
		own := *s
		own.Episodes = make([]*Episode, 0, len(s.Episodes))
		for _, episode := range s.Episodes {
			if earlier := seen[episode.Key]; earlier == nil || episode.Key == 0 {
				own.Episodes = append(own.Episodes, episode)
				seen[episode.Key] = &own.Episodes[len(own.Episodes)-1]
			} else if episode.Usage.Total() > (*earlier).Usage.Total() {
				*earlier = episode // one of the two was cut off in the middle
			}
		}
		if len(own.Episodes) > 0 {
			primary = append(primary, &own)
		}
	}
	return primary
}

func (a *Audit) tally() {
	const mostPeriods, day = 12, 24 * time.Hour
	if a.Confidence = confidence(a.Sessions / 5); a.Sessions == 0 {
		return
	}
	a.From, a.To = a.in.Sessions[0].Started, a.in.Sessions[a.Sessions-1].Started
	start := a.From.Truncate(day)
	days := int(a.To.Sub(start)/day)/mostPeriods + 1
	for _, s := range a.in.Sessions {
		at := int(s.Started.Sub(start)/day) / days
		for n := len(a.Periods); n <= at; n++ {
			a.Periods = append(a.Periods, Period{Start: start.AddDate(0, 0, n*days), Days: days})
		}
		period := &a.Periods[at]
		messages, pushBack := messagesIn(s.Episodes), count(s.Episodes, func(e *Episode) bool { return e.PushBack })
		period.Sessions, period.Messages, period.PushBack = period.Sessions+1, period.Messages+messages, period.PushBack+pushBack
		a.Messages, a.PushBack = a.Messages+messages, a.PushBack+pushBack
		a.Hosts[s.Host]++
		a.Shapes[s.Shape]++
		a.Verification[s.Verified]++
		a.Usage.Add(s.usage())
		for _, waste := range s.Waste() {
			a.Waste[waste.Kind] += waste.Cost
		}
	}
}

func (a *Audit) limits() []string {
	limits := []string{"Only this machine's sessions are read, so teammates' use of a skill is not seen.",
		"Push-back is a classifier's reading of each message, and is sometimes wrong; compare rates, not single counts."}
	note := func(lacks func(*Summary) bool, limit string) {
		if n := count(a.in.Sessions, lacks); n > 0 {
			limits = append(limits, fmt.Sprintf("In %d of %s, %s.", n, retro.Count(a.Sessions, "session"), limit))
		}
	}
	note(func(s *Summary) bool { return s.usage().Total() == 0 }, "no usage is recorded, so their tokens are unknown")
	note(func(s *Summary) bool { return s.ShortOutput }, "the host counted output before the responses ended, so output is understated")
	note(func(s *Summary) bool { return s.UnseenWork }, "the work of some subagents is not recorded, so it is not counted")
	note(func(s *Summary) bool { return len(s.Listed) == 0 }, "the skills on offer are not recorded, so these sessions do not count towards retiring one")
	return limits
}

func sessionsOf(episodes []moment) []*Summary {
	var sessions []*Summary
	for _, m := range episodes {
		sessions = addNew(sessions, m.session)
	}
	return sessions
}

func countSessions(episodes []moment) int { return len(sessionsOf(episodes)) }

// seenIn adds to a proposal where its evidence lies, with the latest sessions as samples.
func (a *Audit) seenIn(p Proposal, episodes []moment) Proposal {
	const samples = 3
	episodes = slices.SortedStableFunc(slices.Values(episodes), func(x, y moment) int { return y.session.Started.Compare(x.session.Started) })
	episodes = slices.CompactFunc(episodes, func(x, y moment) bool { return x.session == y.session })
	p.Sessions = countSessions(episodes)
	p.Frequency = strings.TrimPrefix(fmt.Sprintf("%s, in %d of %d sessions", p.Frequency, p.Sessions, a.Sessions), ", ")
	for _, m := range first(episodes, samples) {
		p.Samples = append(p.Samples, fmt.Sprintf("%s [%s, %s]", m.session.Title, shortID(m.session.ID), Cite(m.Turn)))
	}
	return p
}

// shortID is enough of a session's id for --session. Some hosts start an id with the time, so it takes two groups.
func shortID(id string) string { return id[:min(len(id), 13)] }
