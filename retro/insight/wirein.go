package insight

import (
	"fmt"
	"slices"
	"strings"

	"harness/retro"
	"harness/retro/session"
)

// isRoutine reports whether the episode is a short request for commands, and no change to the work itself.
func (e *Episode) isRoutine() bool {
	const short = 120
	return e.Via == session.Typed && e.Length <= short && e.Edits == 0 && len(e.Steps) > 0 && e.skill() == "" && !e.PushBack
}

// byHand returns a request beside a run of the skill, with only the steps that could belong in the skill and that it
// neither ran nor names.
func (s *SkillUse) byHand(run moment, request *Episode, belongs func(step string) bool) moment {
	left := *request
	left.Steps = slices.DeleteFunc(slices.Clone(request.Steps), func(step string) bool {
		return !belongs(step) || slices.Contains(run.Steps, step) || strings.Contains(s.file.Text, step)
	})
	return moment{&left, run.session}
}

// prepares leaves out what ends the work before the skill.
func prepares(step string) bool {
	return roleOf(step) == acts && !isChore(step) || among(step, "git fetch", "git pull", "git checkout", "git switch")
}

func finishes(step string) bool { return roleOf(step) != acts || !isChore(step) }

// wireIns proposes the steps that were asked for by hand around at least some runs of the skill, and a third of all.
func (s *SkillUse) wireIns(project Project, atLeast int) []routine {
	// Nobody here can edit a skill that is built in or comes with a plugin.
	if !s.Tracked && (s.Path == "" || strings.Contains(s.Path, "/plugins/")) {
		return nil
	}
	var found []routine
	for _, side := range []struct {
		requests     []moment
		when, action string
	}{{s.preludes, "before", "Start %s by running %s."}, {s.sequels, "after", "End %s by offering to run %s."}} {
		steps := usualSteps(side.requests, max(atLeast, (s.Runs+2)/3))
		if len(steps) == 0 {
			continue
		}
		asked := slices.DeleteFunc(slices.Clone(side.requests), func(m moment) bool { return !slices.Contains(m.Steps, steps[0]) })
		// Once is enough only where the steps finished the skill's edits, and not as any edit is finished.
		particular := slices.ContainsFunc(steps, func(step string) bool { return !among(step, "git commit", "git push", "gh pr create") })
		if len(asked) == 1 && (side.when == "before" || s.Runs > 1 || s.runs[0].Edits == 0 || !particular) {
			continue
		}
		found = append(found, routine{members: asked, Proposal: s.owned(project, Proposal{
			Type: WireIn, Effort: Low, Confidence: confidence(len(asked)),
			Action:     fmt.Sprintf(side.action, code(s.Name), code(steps...)),
			Evidence:   "The message right " + side.when + " the skill was a short request that led to these steps, which the skill did not run.",
			Impact:     "saves " + retro.Count(len(asked), "message"),
			Frequency:  fmt.Sprintf("%d of %s", len(asked), retro.Count(s.Runs, "run")),
			Validation: "In the next five runs of the skill, nobody has to ask for these steps.",
		})})
	}
	return found
}
