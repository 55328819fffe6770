package guard

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"harness/retro/shell"
)

// Call is a tool call that an agent is about to make.
type Call struct {
	// Command is the script of a shell tool.
	Command string
	// Paths are the files that an edit tool changes, absolute or relative to Dir.
	Paths []string
	// Root is the top of the working tree, and Dir the agent's folder; an empty Dir is Root.
	Root, Dir string
	// Branch returns the branch that is checked out in a folder of the working tree. It is asked only when a
	// guard that is tied to a branch matches otherwise.
	Branch func(dir string) string
}

// Check returns the first guard that the call breaks, or nil.
func (s Set) Check(call Call) *Guard {
	if len(s.Guards) == 0 {
		return nil
	}
	start := call.start()
	// What follows a syntax error never runs.
	commands, _ := shell.Read(call.Command, start.Dir)
	for i := range s.Guards {
		guard := &s.Guards[i]
		branches := branches{call: call}
		if guard.protects(call, call.edited()) && branches.match(guard.Branch, start) {
			return guard
		}
		forbids := guard.matcher(call)
		for _, command := range commands {
			if forbids(command) && branches.match(guard.Branch, command.Plain()) {
				return guard
			}
			branches.follow(command.Plain())
		}
	}
	return nil
}

// After lists the entries that the call's edits set off, each task once.
func (s Set) After(call Call) []AfterEdit {
	var due []AfterEdit
	for _, entry := range s.AfterEdit {
		edited := slices.ContainsFunc(call.edited(), func(file string) bool {
			name, inside := call.inside(file)
			return inside && (len(entry.Paths) == 0 || Covers(entry.Paths, name))
		})
		if edited && !slices.ContainsFunc(due, func(e AfterEdit) bool { return e.Task == entry.Task }) {
			due = append(due, entry)
		}
	}
	return due
}

func (g Guard) matcher(call Call) func(shell.Command) bool {
	if g.Command == "" {
		return func(command shell.Command) bool { return g.protects(call, command.Writes()) }
	}
	forbidden := patternOf(g.Command)
	return func(command shell.Command) bool {
		if !forbidden.matches(command) || slices.ContainsFunc(g.Except, func(line string) bool { return patternOf(line).matches(command) }) {
			return false
		}
		dir, inside := call.inside(command.Plain().Dir)
		return g.Dir == "" || inside && strings.HasPrefix(dir+"/", path.Clean(g.Dir)+"/")
	}
}

func (g Guard) protects(call Call, files []string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		name, inside := call.inside(file)
		return inside && Covers(g.Paths, name) && !Covers(g.Except, name)
	})
}

// Covers reports whether a glob matches the file or a folder above it.
func Covers(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		return doublestar.MatchUnvalidated(Anchor(glob), name) || doublestar.MatchUnvalidated(Anchor(glob)+"/**", name)
	})
}

// Anchor spells a glob from the top of the repository. As in .gitignore, one without a slash holds at any depth.
func Anchor(glob string) string {
	glob = strings.TrimSuffix(glob, "/")
	if !strings.Contains(glob, "/") {
		return "**/" + glob
	}
	return strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
}

// start is the empty command in the agent's folder.
func (c Call) start() shell.Command {
	return shell.Command{Dir: shell.Command{Dir: filepath.ToSlash(c.Root)}.Resolve(c.Dir)}
}

func (c Call) edited() []string {
	files := make([]string, len(c.Paths))
	for i, name := range c.Paths {
		files[i] = c.start().Resolve(name)
	}
	return files
}

// inside returns a path relative to the working tree, if it lies there.
func (c Call) inside(file string) (name string, ok bool) {
	name, err := filepath.Rel(c.Root, filepath.FromSlash(file))
	name = filepath.ToSlash(name)
	return name, err == nil && !strings.HasPrefix(name+"/", "../") && !strings.HasPrefix(file, shell.Unknown)
}
