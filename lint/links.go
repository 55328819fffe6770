package lint

import (
	"fmt"
	"path"
	"slices"

	"harness/route"
)

// brokenLinks finds instruction files that are symlinks to nothing, which agents skip without a word.
func brokenLinks(s survey) []Problem {
	var problems []Problem
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(s.dirs))) {
		for _, name := range route.InstructionNames() {
			name = path.Join(dir, name)
			if target, err := s.repo.ReadLink(name); err == nil && !s.repo.Exists(name) {
				problems = append(problems, Problem{
					Path: name, Rule: "broken-link",
					Message: fmt.Sprintf("the symlink leads to %s, which is no file of the repository", target),
				})
			}
		}
	}
	return problems
}
