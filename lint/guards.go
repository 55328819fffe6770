package lint

import (
	"fmt"

	"harness/route"
	"harness/route/guard"
)

// badGuards checks the guards file, because a hook that cannot read it lets everything pass.
func badGuards(s survey) []Problem {
	set, err := guard.Load(s.repo)
	if err != nil {
		return []Problem{{Path: guard.File, Rule: "guards", Message: err.Error()}}
	}
	var problems []Problem
	for _, action := range set.AfterEdit {
		if _, found := route.Tasks(s.repo).Named(action.Task); !found {
			problems = append(problems, Problem{
				Path: guard.File, Line: action.Line, Rule: "missing-task", subject: action.Task,
				Message: fmt.Sprintf("the repository has no task %q to run after an edit", action.Task),
			})
		}
	}
	return problems
}
