package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"harness/retro"
	"harness/route"
	"harness/route/guard"
)

// outsideTarget blocks a write to a file that is not of the change's target, so that a pull request's category
// says truly what it can do.
func outsideTarget(repo route.Repo, change route.Change) []Problem {
	var problems []Problem
	for _, name := range change.Paths() {
		message := ""
		if target, ok := repo.Resolve(name); !ok || target != name || slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git") {
			message = "the path is a symlink or lies outside the repository's files"
		} else if !isAllowed(repo.With(change.Edits...), change, name) {
			message = fmt.Sprintf("a change of target %s must not write this file", change.Target)
		}
		if message != "" {
			problems = append(problems, Problem{Path: name, Rule: "target", Message: message})
		}
	}
	return problems
}

func isAllowed(repo route.Repo, change route.Change, name string) bool {
	if change.Target == retro.User {
		return false
	}
	for _, pattern := range targetFiles(change.Target) {
		if doublestar.MatchUnvalidated(pattern, strings.ToLower(name)) {
			return true
		}
	}
	// Any change may point agents to itself, or correct the text that it overrules.
	home := route.HomeOf(repo, name, change.Lesson.Dir)
	return home != "" && (home == retro.Agents || home == change.Target || change.Replaced != "")
}

// targetFiles are lower-case patterns. Prose targets are known by what agents load, not by name.
func targetFiles(target retro.Target) []string {
	switch target {
	case retro.Task:
		return []string{"**/{taskfile,taskfile.dist}.{yml,yaml}", "**/{gnu,}makefile", "**/{.,}justfile", "**/{.,}mise.toml", "**/{.,}mise/config.toml", "**/package.json"}
	case retro.Linter:
		return []string{
			"**/.golangci.{yml,yaml,toml,json}", "**/{.,}ruff.toml", "**/pyproject.toml", "**/eslint.config.*", "**/.eslintrc*",
			"**/biome.{json,jsonc}", "**/.biome/*.grit",
		}
	case retro.CI:
		return []string{".github/workflows/*.{yml,yaml}"}
	case retro.Guard:
		return []string{guard.File, ".claude/settings.json"}
	}
	return nil
}
