package insight

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"harness/retro"
	"harness/retro/ledger"
)

// RetireAfter is how many sessions a skill must have been offered in, to no effect, before it may go.
const RetireAfter = 50

// skillFixes proposes wire-ins, and a revision of each skill that is corrected far more often than other work.
func (a *Audit) skillFixes() []Proposal {
	var proposals []Proposal
	for _, use := range a.Skills {
		for _, r := range use.wireIns(a.in.Project, recurs) {
			if countSessions(r.members) >= recurs {
				proposals = append(proposals, a.seenIn(r.Proposal, r.members))
			}
		}
		if a.isTroubled(use) {
			proposals = append(proposals, a.seenIn(use.owned(a.in.Project, Proposal{
				Type: Revision, Effort: Medium, Confidence: Low,
				Action:     "Read the corrections that follow this skill (`harness corrections list`), and write what they share into it.",
				Evidence:   fmt.Sprintf("The next message read as push-back after %d of its %d runs, against %s of all messages.", use.Corrected, use.Runs, Percent(a.pushBackRate())),
				Validation: "Over its next ten runs, push-back falls to the rate of other work.",
			}), use.runs))
		}
	}
	for _, tally := range a.Ledger.Skills {
		if tally.Hurt > 0 && !tally.hurtsMost() {
			proposals = append(proposals, a.tagged(tally, Revision, "Mend what went wrong in the uses that were tagged as hurt."))
		}
	}
	return proposals
}

func (a *Audit) pushBackRate() float64 { return share(a.PushBack, a.Messages) }

func (a *Audit) isTroubled(use *SkillUse) bool {
	return use.Corrected >= teaches && countSessions(use.runs) >= recurs && share(use.Corrected, use.Runs) >= max(0.4, 2*a.pushBackRate())
}

func (t SkillTally) hurtsMost() bool { return t.Hurt > t.Helped }

func (t SkillTally) names(use *SkillUse) bool {
	return strings.EqualFold(t.Skill, use.Name) || use.file.answersTo(t.Skill)
}

func (a *Audit) tagged(tally SkillTally, kind Type, action string) Proposal {
	file, tracked := a.in.Project.skill(Load{Name: tally.Skill})
	p := Proposal{
		Type: kind, Action: action, Effort: Low, Confidence: confidence(tally.Hurt),
		Evidence:   fmt.Sprintf("Agents tagged it as hurt %d, neutral %d and helped %d.", tally.Hurt, tally.Neutral, tally.Helped),
		Frequency:  retro.Count(tally.Hurt+tally.Neutral+tally.Helped, "tagged use"),
		Validation: "`harness stats` shows no new hurt tag for it.",
	}
	for _, tag := range slices.Backward(a.in.Tags) {
		if tag.Skill == tally.Skill && tag.Effect == ledger.Hurt && tag.Note != "" {
			p.Evidence += " The last note: " + retro.Clip(tag.Note, 200)
			break
		}
	}
	return (&SkillUse{Name: tally.Skill, Path: file.Path, Tracked: tracked, file: file}).owned(a.in.Project, p)
}

// blindSpots names the categories in which most predictions missed.
func (a *Audit) blindSpots() []Proposal {
	var proposals []Proposal
	for _, category := range slices.Sorted(maps.Keys(a.Ledger.Categories)) {
		if tally := a.Ledger.Categories[category]; tally.Misses >= recurs && tally.Misses > tally.Hits {
			proposals = append(proposals, Proposal{
				Type: Rule, Target: "what agents know of " + category, Effort: Medium, Confidence: confidence(tally.Misses),
				Action:     "Write down the fact that these predictions lacked.",
				Evidence:   fmt.Sprintf("%d of %d predictions in this category missed.", tally.Misses, tally.Scored()),
				Frequency:  retro.Count(tally.Scored(), "prediction"),
				Validation: "`harness stats --since` shows a higher hit rate for the category.",
			})
		}
	}
	return proposals
}

// retirements names the repository's skills that do nothing or do harm. A person's own may serve other repositories.
func (a *Audit) retirements() []Proposal {
	var proposals []Proposal
	for _, tally := range a.Ledger.Skills {
		if tally.hurtsMost() {
			proposals = append(proposals, a.tagged(tally, Retire, "Rewrite or retire it: it hurt more often than it helped."))
		}
	}
	for _, use := range a.Skills {
		tagged := slices.ContainsFunc(a.Ledger.Skills, func(t SkillTally) bool { return t.names(use) })
		if !use.Tracked || use.Listed < RetireAfter || use.Met() || tagged || use.file.guardsSafety() || a.in.Project.dependants(use.file) != nil {
			continue
		}
		proposals = append(proposals, Proposal{
			Type: Retire, Target: use.Path, Effort: Low, Confidence: Low, Sessions: use.Listed,
			Action:     "Ask whether teammates use it. If not, retire it or sharpen its description.",
			Evidence:   "It was never mentioned, injected, read or edited, and no other agent file names it.",
			Frequency:  "offered in " + retro.Count(use.Listed, "session"),
			Validation: "Move it aside for a month; nobody asks for it.",
		})
	}
	return proposals
}

// guardsSafety reports whether the skill is for a rare and grave occasion, so that disuse says nothing against it.
func (f File) guardsSafety() bool {
	about := strings.ToLower(f.Name + " " + f.Description)
	return slices.ContainsFunc(strings.Fields("secur safe secret credential vulnerab incident outage rollback backup restore recover disaster emergency hotfix privacy complian destruct guard"),
		func(stem string) bool { return strings.Contains(about, stem) })
}

// merges names the pairs of skills whose descriptions give an agent no way to choose.
func (a *Audit) merges() []Proposal {
	const alike, enough = 0.8, 5
	skills := a.in.Project.Skills
	terms := make([]Terms, len(skills))
	var proposals []Proposal
	for i, skill := range skills {
		terms[i] = TermsOf(skill.Description)
		for j, other := range skills[:i] {
			// One name in two folders is a copy for another agent.
			if len(terms[i]) < enough || path.Dir(path.Dir(skill.Path)) != path.Dir(path.Dir(other.Path)) || skill.isAgent() != other.isAgent() || terms[i].likeness(terms[j]) < alike {
				continue
			}
			proposals = append(proposals, Proposal{
				Type: Merge, Target: skill.Path, Overlap: []string{other.Path}, UsedBy: a.in.Project.dependants(skill), Effort: Medium, Confidence: Low,
				Action:     "Merge the two, or say in each description when to use which.",
				Evidence:   "Their descriptions share " + Percent(terms[i].likeness(terms[j])) + " of their words.",
				Frequency:  "whenever both are offered",
				Validation: "A request for each of the two jobs loads the right skill.",
			})
			break
		}
	}
	return proposals
}

// keep lists what earns its place.
func (a *Audit) keep() []string {
	const most = 10
	var kept []string
	for _, use := range a.Skills {
		hurts := slices.ContainsFunc(a.Ledger.Skills, func(t SkillTally) bool { return t.names(use) && t.hurtsMost() })
		if n := countSessions(use.runs); n >= recurs && !a.isTroubled(use) && !hurts && len(kept) < most {
			kept = append(kept, fmt.Sprintf("%s: %d runs in %d sessions, %d of them followed by push-back.", code(use.Name), use.Runs, n, use.Corrected))
		}
	}
	for _, e := range a.Lessons {
		if e.Reading == holds || e.GuardHits > 0 {
			kept = append(kept, fmt.Sprintf("Lesson %s: %s in %s since its merge, and %s.",
				code(e.ID), retro.Count(e.After.Corrections, "correction"), retro.Count(e.After.Sessions, "session"), retro.Count(e.GuardHits, "guard hit")))
		}
	}
	return kept
}
