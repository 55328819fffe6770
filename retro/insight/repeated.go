package insight

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"harness/retro"
)

// recurs is how often work must come up to count as repeated.
const recurs = 3

// longRequest is the length from which a request that comes again was pasted, not typed.
const longRequest = 200

// goAheads are the words with which a person lets the agent do what it had proposed.
var goAheads = sync.OnceValue(func() Terms {
	return TermsOf("yes yeah yep ok okay sure approve approved proceed continue go ahead lgtm looks good great thanks let's fix implement apply try next done merged " +
		"follow recommendation suggestion")
})

// Labeller returns the words of a session's message that have the terms. Summaries hold no words, so it reads the
// session again.
type Labeller func(sessionID string, turn int, terms Terms) string

// routine is repeated work, and what would take it over.
type routine struct {
	Proposal
	members []moment
	steps   []string
	core    Terms
}

// routine matches a cluster to a mechanism. Requests that led to no common work, such as "continue", match none.
func (c *cluster) routine() (routine, bool) {
	r := routine{members: c.members, core: c.core(), steps: usualSteps(c.members, (2*len(c.members)+2)/3)}
	// An agent that edits runs the checks whatever it was asked, so they count only if the request was about them.
	edits := !c.most(func(m moment) bool { return m.Edits == 0 })
	r.steps = slices.DeleteFunc(r.steps, func(step string) bool {
		named := r.core.shared(TermsOf(strings.ReplaceAll(step, ":", " "))) > 0
		return edits && roleOf(step).has(tests|checks|formats) && (!named || r.core.shared(TermsOf("fix fail error")) == 0)
	})
	var roles role
	for _, step := range r.steps {
		roles |= roleOf(step)
	}
	switch {
	case r.core.shared(goAheads()) == len(r.core):
		return r, false
	case c.most(func(m moment) bool { return m.Length >= longRequest }) && len(r.core) >= 8:
		r.Type, r.Action = NewTemplate, "Save the prompt as a command that takes what differs as its argument."
	case len(r.core) > recurs && !r.core.has(termOf("agent")) && c.most(func(m moment) bool { return m.Delegations > 0 && m.Edits == 0 }) && !roles.has(ships):
		r.Type, r.Action = NewAgent, "Define a subagent with these instructions, so that they are not improvised each time."
	case len(r.steps) == 0:
		return r, false
	case !roles.has(ships | acts):
		r.Type, r.Action = NewHook, fmt.Sprintf("Run %s from a hook before the agent stops, so that nobody has to ask for it or report its failure.", code(r.steps...))
	case !roles.has(ships) && c.most(func(m moment) bool { return m.Edits == 0 && m.Episode == m.session.Episodes[0] }):
		r.Type, r.Action = NewAutomation, fmt.Sprintf("Run %s on a schedule or from CI; these sessions start with it and edit nothing.", code(r.steps...))
	case len(r.steps) < recurs && len(r.core) < recurs:
		return r, false // asking takes no more words than a skill's name
	default:
		r.Type, r.Action = NewSkill, fmt.Sprintf("Write a skill that runs %s the way this project wants them.", code(r.steps...))
	}
	return r, true
}

// routines finds the work that was asked for again and again, the most frequent first. Times counts a group of episodes.
func routines(sessions []*Summary, project Project, skills []*SkillUse, label Labeller, times func([]moment) int, most int) []routine {
	var found []routine
	for _, c := range clusterRequests(moments(sessions)) {
		if times(c.members) < recurs {
			continue
		}
		if r, ok := c.routine(); ok {
			found = append(found, r)
		}
	}
	slices.SortStableFunc(found, func(a, b routine) int { return cmp.Compare(len(b.members), len(a.members)) })
	var merged []routine
	for _, r := range found {
		if at := slices.IndexFunc(merged, r.sameWork); at >= 0 {
			merged[at].members = slices.Concat(merged[at].members, r.members)
		} else if len(merged) < most && (len(r.members) >= teaches || !slices.ContainsFunc(merged, r.isPartOf)) {
			merged = append(merged, r)
		}
	}
	for i := range merged {
		merged[i].Overlap = merged[i].overlap(project, skills)
		merged[i].describe(label, times(merged[i].members))
	}
	return merged
}

// sameWork reports whether two routines are one piece of work under two wordings.
func (r routine) sameWork(other routine) bool {
	shared := retro.Shared(r.steps, other.steps)
	switch {
	case r.Type != other.Type:
		return false
	case r.Type == NewHook:
		return shared > 0
	case r.Type == NewTemplate:
		return r.core.likeness(other.core) >= 0.25
	}
	most := max(len(r.steps), len(other.steps))
	return r.core.likeness(other.core) >= 0.5 || shared > 0 && (shared == most || 4*shared >= 3*most && r.core.shared(other.core) > 0)
}

func (r routine) isPartOf(other routine) bool {
	return len(r.steps) > 0 && retro.Shared(r.steps, other.steps) == len(r.steps)
}

// overlap lists the repository's skills that cover the work, and any other that has been seen to do it.
func (r routine) overlap(project Project, skills []*SkillUse) []string {
	paths := project.covering(r.core, r.steps)
	for _, use := range skills {
		doesIt := len(r.steps) > 0 && retro.Shared(r.steps, usualSteps(use.runs, max(2, use.Runs/4))) == len(r.steps)
		if doesIt && TermsOf(strings.ReplaceAll(use.Name, "-", " ")).shared(r.core) > 0 {
			paths = addNew(paths, cmp.Or(use.Path, use.Name))
		}
	}
	return paths
}

func (r *routine) describe(label Labeller, times int) {
	var cost int64
	for _, m := range r.members {
		cost += Weigh(m.Usage)
	}
	words := cmp.Or(label(r.members[0].session.ID, r.members[0].Turn, r.core), "(the session could not be read again)")
	r.Target, r.Effort, r.Confidence = "requests with the words "+words, Medium, confidence(times)
	r.Evidence = retro.Count(len(r.members), "request") + " worded alike, made with no skill."
	r.Validation = "Use it for the next three such requests; none should need a follow-up message."
	if cost > 0 {
		r.Impact = fmt.Sprintf("this work cost %s tokens; the saving is %s", Amount(cost), Unmeasured)
	}
	if len(r.Overlap) > 0 && r.Type != NewHook {
		r.Action += " First see whether an overlapping skill does this already, and only needs these words in its description."
	}
}

// chains proposes a task for each line of several checks that came up again and again.
func chains(sessions []*Summary, project Project, times func([]moment) int) []routine {
	runs, counts := map[string][]moment{}, map[string]int{}
	for _, m := range moments(sessions) {
		for _, chain := range m.Chains {
			runs[chain] = append(runs[chain], m)
			counts[chain]++
		}
	}
	var found []routine
	for _, chain := range Commonest(counts) {
		steps := strings.Split(chain, " && ")
		variant := slices.ContainsFunc(found, func(r routine) bool { return retro.Shared(r.steps, steps) > 1 })
		if n := times(runs[chain]); n >= recurs && len(steps) >= recurs && !variant {
			action := "Give this line one name in the task runner, and name that in the instructions."
			if task := project.taskFor(steps); task != "" {
				action = fmt.Sprintf("Name %s in the instructions; it runs these already.", code(task))
			}
			found = append(found, routine{members: runs[chain], steps: steps, Proposal: Proposal{
				Type: NewTask, Target: code(chain), Effort: Low, Confidence: confidence(n),
				Action:     action,
				Evidence:   fmt.Sprintf("The agent put these %d checks together in %s.", len(steps), retro.Count(counts[chain], "turn")),
				Validation: "The next audit finds the task's name in place of the line.",
			}})
		}
	}
	return found
}
