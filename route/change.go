// Package route finds the best home for a lesson and writes the smallest edit that puts it there.
package route

import (
	"fmt"
	"io/fs"
	"strconv"

	"harness/retro"
)

// Edit is the new content of one file. Path is the real file, never a symlink.
type Edit struct {
	Path string
	// Before is nil for a new file.
	Before, After []byte
}

// replacing is the edit that gives a file, or the file that it links to, new content.
func replacing(repo Repo, name string, after []byte) (Edit, error) {
	target, inside := repo.Resolve(name)
	if !inside {
		return Edit{}, fmt.Errorf("%s links to a file outside the repository", name)
	}
	if !repo.Exists(target) {
		return Edit{Path: target, After: after}, nil
	}
	before, err := fs.ReadFile(repo, target)
	return Edit{Path: target, Before: before, After: after}, err
}

// Change is one way to apply a lesson.
type Change struct {
	Lesson retro.Lesson
	Target retro.Target
	// Reason tells a reviewer why this home was chosen.
	Reason string
	Edits  []Edit
	// Replaced is the older rule that the change removes, if any.
	Replaced string
	// Check is how to prove the change; nil for prose.
	Check *Check
	// line is the rule as the instruction file should word it, where the check calls for other words.
	line string
}

// Paths lists the files that the change edits.
func (c Change) Paths() []string {
	paths := make([]string, len(c.Edits))
	for i, edit := range c.Edits {
		paths[i] = edit.Path
	}
	return paths
}

// Check tells a prover which tool enforces a change.
type Check struct {
	// Tool is the linter, the task runner, "actions" or "guard".
	Tool string
	// File is the edited file that the tool reads.
	File string
	// Name is the rule, task, step or guard that the change adds.
	Name string
}

// Place is a line of a file.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

func (p Place) String() string { return p.Path + ":" + strconv.Itoa(p.Line) }

// Routing is the router's answer for one lesson.
type Routing struct {
	// Options are in order of preference.
	Options []Change
	// Declined says why each better home could not be used.
	Declined []string
	// Written is where the rule stands already. Options then hold only a check or a move.
	Written *Place
}
