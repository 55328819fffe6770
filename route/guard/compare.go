package guard

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// sampleRoot is the working tree of the calls that are made up here.
const sampleRoot = "/repository"

// choice matches a glob's braces or class, and captures its first alternative.
var choice = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{([^,}]*)[^}]*\}|\[(.)[^\]]*\]`)
})

// Sample returns a name that the glob matches.
func Sample(glob string) string {
	if !strings.Contains(strings.TrimSuffix(glob, "/"), "/") && !strings.HasSuffix(glob, "/") {
		glob = "/" + glob
	}
	if strings.HasSuffix(glob, "/") || strings.HasSuffix(glob, "**") {
		glob = strings.TrimSuffix(glob, "**") + "example"
	}
	glob = choice().ReplaceAllString(glob, "$1$2")
	return strings.TrimPrefix(path.Clean(strings.NewReplacer("**/", "", "*", "example", "?", "x").Replace(glob)), "/")
}

// Trial is a call that runs a script where the guard holds: in its folder, and on its branch.
func (g Guard) Trial(script string) Call {
	return Call{Command: script, Root: sampleRoot, Dir: g.Dir, Branch: func(string) string { return Sample(g.Branch) }}
}

// Example is a call that the guard is there to refuse.
func (g Guard) Example() Call {
	call := g.Trial(g.Command)
	for _, glob := range g.Paths {
		call.Paths = append(call.Paths, Sample(glob))
	}
	return call
}

// Stops reports whether this guard alone refuses the call.
func (g Guard) Stops(call Call) bool { return Set{Guards: []Guard{g}}.Check(call) != nil }

// Refuses reports whether the guard refuses a script where it holds.
func (g Guard) Refuses(script string) bool { return g.Stops(g.Trial(script)) }

// IsAll reports whether an exception for the command would leave nothing of the guard.
func (g Guard) IsAll(command string) bool {
	g.Except = append(slices.Clone(g.Except), command)
	return g.Validate() != nil || !g.Stops(g.Example())
}

// Includes reports whether the guard refuses what the other is there for, wherever the other holds.
func (g Guard) Includes(other Guard) bool {
	return (g.Branch == "" || g.Branch == other.Branch) && g.Stops(other.Example())
}
