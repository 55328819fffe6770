package lint

import (
	"slices"

	"harness/route"
)

// Missing is the part of Check that finds the paths and tasks that are named and gone.
func Missing(repo route.Repo) []Problem {
	s := newSurvey(repo.Cached(), route.InstructionDirs(repo), func(string) bool { return true })
	return inOrder(slices.Concat(missingPaths(s), missingTasks(s)))
}

// Subject is what the problem is about, such as the path or the task that is gone.
func (p Problem) Subject() string { return p.subject }
