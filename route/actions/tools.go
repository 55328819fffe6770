package actions

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"harness/retro/shell"
	"harness/route/runner"
)

// signs is the text that shows which programs a job has: its actions, its commands and the tasks that they call.
func (j Job) signs(repo fs.FS, inventory runner.Inventory) string {
	text, steps := scalars(&j.Container), slices.Clone(j.Steps)
	for _, step := range j.Steps {
		for _, name := range []string{"action.yml", "action.yaml"} {
			var action struct{ Runs struct{ Steps []Step } }
			if content, err := fs.ReadFile(repo, path.Join(step.Uses, name)); err == nil && step.Uses != "" && yaml.Unmarshal(content, &action) == nil {
				steps = append(steps, action.Runs.Steps...)
			}
		}
	}
	for _, step := range steps {
		text = append(append(text, step.action(), step.Run), slices.Collect(maps.Values(step.With))...)
		for _, called := range inventory.CalledBy(step.Run) {
			text = append(text, programsOf(inventory, called)...)
		}
		if step.action() == "jdx/mise-action" {
			content, _ := fs.ReadFile(repo, inventory.Of(runner.Mise).Path) // it installs the tools that the file pins
			text = append(text, string(content))
		}
	}
	return strings.Join(text, "\n")
}

// nodeModules stands among a task's programs for the installed packages that a script may call.
const nodeModules = "the node packages"

// programsOf lists the programs that a task takes from PATH.
func programsOf(inventory runner.Inventory, task runner.Task) []string {
	var programs, installs []string
	variable := regexp.MustCompile(`\{\{.*?\}\}|\$\([\w.-]+\)|^\$\(.*`)
	for _, reached := range inventory.Reached(task) {
		programs = append(programs, reached.Argv[0])
		for _, line := range reached.Commands {
			if strings.Contains(line, "install ") {
				installs = append(installs, line)
			}
			commands, _ := shell.Read(variable.ReplaceAllString(line, "$$unknown"), ".")
			for _, command := range commands {
				switch name := command.Program(); {
				case name == "" || strings.ContainsAny(command.Words[0], "/"+shell.Unknown) || isBasic(name):
				case reached.Runner == runner.Scripts && !preinstalled(name):
					programs = append(programs, nodeModules)
				case !shows(strings.Join(installs, "\n"), name) || name == "go":
					programs = append(programs, name)
				}
			}
		}
	}
	slices.Sort(programs)
	return slices.Compact(programs)
}

func shows(signs, program string) bool {
	pattern := regexp.QuoteMeta(program)
	switch program {
	case nodeModules:
		pattern = `(npm|pnpm|yarn|bun) (ci|i|install|--\S+)|yarn$|npm-install|run_install|` + nodeModules
	case "gofmt":
		pattern = "go"
	case "npm", "npx":
		pattern = "node|npm"
	case "cargo", "rustfmt":
		pattern = "cargo|rust"
	case "uvx":
		pattern = "uv"
	case "pnpm", "yarn":
		pattern += "|corepack"
	}
	return regexp.MustCompile(`(?m)\b(` + pattern + `)\b`).MatchString(signs)
}

func isBasic(program string) bool {
	return slices.Contains(strings.Fields(`. : [ awk basename bash cat cd chmod cmp command cp curl cut date diff dirname echo env
		exit export false find git grep head jq ln ls mkdir mktemp mv printf pwd read rm sed set sh sleep sort source tail tar tee
		test touch tr trap true uniq wc which xargs`), program)
}

// preinstalled reports whether GitHub's Linux runners have the program, if perhaps not in the wanted version.
func preinstalled(program string) bool {
	return slices.Contains(strings.Fields("make go gofmt node npm npx python python3 pip cargo docker gcc gh shellcheck yamllint perl"), program)
}

// setupOf returns the step that installs a runner: the one that the repository uses elsewhere, else the one that the
// runner's manual gives. A repository that pins actions to commits gets none that it does not have.
func (all Workflows) setupOf(program string) Step {
	actions := map[string][]string{
		runner.Taskfile: {"go-task/setup-task", "arduino/setup-task"},
		runner.Just:     {"extractions/setup-just"},
		runner.Mise:     {"jdx/mise-action"},
	}[program]
	if step, found := all.using(actions...); found {
		step.With = maps.Clone(step.With)
		maps.DeleteFunc(step.With, func(_, value string) bool {
			return strings.Contains(value, "${{") && !strings.Contains(strings.ToLower(value), "token")
		})
		return step
	}
	if model, _ := all.using(checkout); len(model.Uses) > len(checkout)+40 {
		return Step{}
	}
	return Step{Uses: map[string]string{
		runner.Taskfile: "go-task/setup-task@v2", runner.Just: "extractions/setup-just@v3", runner.Mise: "jdx/mise-action@v3",
	}[program]}
}
