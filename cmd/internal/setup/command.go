package setup

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"harness/retro/shell"
)

// name is harness as the PATH finds it.
const name = "harness"

// quiet keeps a missing harness from troubling the agent, or from making it refuse every tool.
const quiet = " 2>/dev/null || true"

// Program returns the path of this executable, and whether the PATH leads to it. It prefers the PATH's spelling,
// which a package manager keeps across upgrades.
func Program() (path string, onPath bool, err error) {
	path, err = os.Executable()
	if err != nil {
		return "", false, fmt.Errorf("find harness's own executable: %w", err)
	}
	found, _ := exec.LookPath(name)
	self, _ := os.Stat(path)
	if other, _ := os.Stat(found); other != nil && self != nil && filepath.IsAbs(found) && os.SameFile(self, other) {
		return found, true, nil
	}
	return path, false, nil
}

// hookCommand is the shell command in an agent's settings.
type hookCommand struct {
	program, host string
	// clone is set in personal settings, which the agent reads in every repository.
	clone string
}

func (c hookCommand) arguments() string {
	if c.clone != "" {
		return " " + shell.Join("hook", "--host", c.host, "--clone", c.clone)
	}
	return " " + shell.Join("hook", "--host", c.host)
}

func (c hookCommand) String() string {
	// Agents on Windows use three different shells, which agree on nothing more than this.
	if runtime.GOOS == "windows" {
		return name + c.arguments()
	}
	return shell.Join(c.program) + c.arguments() + quiet
}

// parse returns the program of a line that is this command, whichever copy of harness it runs.
func (c hookCommand) parse(line string) (program string, ok bool) {
	start, found := strings.CutSuffix(strings.TrimSuffix(line, quiet), c.arguments())
	command, simple := shell.Simple(start)
	if !found || !simple || len(command.Words) != 1 {
		return "", false
	}
	program = command.Words[0]
	return program, program == c.program || strings.Contains(filepath.Base(program), name)
}
