package learn

import (
	"context"
	"slices"
	"strings"

	"harness/cmd/internal/plan"
	"harness/gitops/github"
	"harness/retro"
	"harness/retro/ledger"
	"harness/retro/mine"
	"harness/route"
)

// known is what a miner is told of the repository and of earlier lessons.
func (r *run) known() mine.Known {
	known := r.inventory()
	known.Earlier = r.earlier()
	return known
}

func (r *run) takeInventory(ctx context.Context) mine.Known {
	repo := r.files()
	known := mine.Known{
		Remarks:  r.remarks(),
		Exists:   repo.Exists,
		Rules:    plan.WrittenRules(route.InstructionFiles(repo)),
		Mentions: func(text string) bool { return r.ws.Git.Mentions(ctx, text) },
	}
	for _, skill := range route.Skills(repo) {
		known.Skills = append(known.Skills, mine.Skill{Name: skill.Name, Path: skill.Path, Description: skill.Description})
	}
	for _, task := range route.Tasks(repo).All() {
		known.Tasks = append(known.Tasks, strings.Join(task.Argv, " "))
	}
	return known
}

// earlier lists the lessons that a model should match rewordings to. What an unfinished retro of this session left
// behind is not among them, so that its prompt stays the same and the cached answer is used.
func (r *run) earlier() []mine.Earlier {
	var earlier []mine.Earlier
	first := r.sessionID != "" && !slices.ContainsFunc(r.memory.retros, func(done ledger.Retro) bool { return done.Session == r.sessionID })
	add := func(lesson retro.Lesson, status mine.Status) {
		leftBehind := first && slices.Equal(lesson.Sessions(), []string{r.sessionID})
		if !leftBehind && !slices.ContainsFunc(earlier, func(e mine.Earlier) bool { return e.Lesson.ID == lesson.ID }) {
			earlier = append(earlier, mine.Earlier{Lesson: lesson, Status: status})
		}
	}
	for _, proposal := range r.memory.proposals {
		status := mine.Proposed
		if proposal.State == github.Closed && proposal.Merged.IsZero() {
			status = mine.Declined
		}
		for _, entry := range proposal.Marker.Entries {
			add(entry.Lesson, status)
		}
		for _, entry := range proposal.Marker.Dropped {
			add(entry.Lesson, mine.Declined)
		}
	}
	for _, candidate := range slices.Backward(r.memory.candidates) {
		if candidate.Status == ledger.Declined {
			add(candidate.Lesson, mine.Declined)
		} else {
			add(candidate.Lesson, mine.Candidate)
		}
	}
	return earlier
}
