package guard

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"harness/retro/shell"
)

// branches follows the checked-out branch through a script, so that "git switch -c fix && git commit" is not a
// commit on main.
type branches struct {
	call Call
	// switched is the branch that the script has moved to, if any.
	switched string
}

func (b *branches) follow(command shell.Command) {
	operands := command.Operands("--conflict")
	if command.Program() != "git" || len(operands) == 0 || operands[0] != "switch" && operands[0] != "checkout" {
		return
	}
	if _, inside := b.call.inside(command.Dir); !inside {
		return
	}
	created, creates := command.Option("-b", "-B", "-c", "-C", "-qb", "-qc", "--create", "--force-create", "--orphan")
	switch {
	case creates:
		b.switched = created
	case slices.Contains(command.Words, "--detach") || slices.Contains(command.Words, "-"):
		b.switched = shell.Unknown
	case len(operands) != 2 || slices.Contains(command.Words, "--"): // restores files
	case operands[0] == "switch" || !namesFile(operands[1]):
		b.switched = operands[1]
	}
}

// namesFile guesses whether the operand of git checkout is a path: "." and "a.go" are, "release/1.2" is not.
func namesFile(operand string) bool {
	return operand == "." || strings.HasSuffix(operand, "/") || strings.Trim(path.Ext(operand), ".0123456789x") != ""
}

// match reports whether the command acts on a branch that matches the glob. The empty glob always matches.
func (b *branches) match(glob string, command shell.Command) bool {
	if glob == "" {
		return true
	}
	if _, inside := b.call.inside(command.Dir); !inside {
		return false
	}
	current := b.switched
	if current == "" && b.call.Branch != nil {
		current = b.call.Branch(filepath.FromSlash(command.Dir))
	}
	return slices.ContainsFunc(affected(command, current), func(branch string) bool {
		return branch != "" && branch != shell.Unknown && doublestar.MatchUnvalidated(glob, branch)
	})
}

// affected is the current branch, or for a push that names branches, those.
func affected(command shell.Command, current string) []string {
	operands := command.Operands("-o", "--push-option")
	if command.Program() != "git" || len(operands) < 3 || operands[0] != "push" {
		return []string{current}
	}
	var destinations []string
	for _, refspec := range operands[2:] {
		name := strings.TrimPrefix(strings.TrimPrefix(refspec[strings.LastIndex(refspec, ":")+1:], "+"), "refs/heads/")
		if name == "HEAD" {
			name = current
		}
		destinations = append(destinations, name)
	}
	return destinations
}
