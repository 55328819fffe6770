package runner

import (
	"cmp"
	"slices"
	"strings"

	"harness/retro/shell"
)

// Answer says what a command line means to the inventory.
type Answer int

// The answers.
const (
	// Unknown is no call of a runner here, or one that only the runner could judge.
	Unknown Answer = iota
	Found
	// Missing is certain: the runner would say that it has no such task.
	Missing
)

// Resolve finds the task that a line such as "make test" runs. Of several, it answers for the first that is not
// found. A Missing task has only its Name, Runner and File.
func (inv Inventory) Resolve(line string) (Task, Answer) {
	command, simple := shell.Simple(line)
	runner, names, certain := request(command)
	file := inv.Of(runner)
	if !simple || file.Path == "" || len(names) == 0 {
		return Task{}, Unknown
	}
	for _, name := range names {
		if _, found := file.Named(name); found {
			continue
		}
		if !certain || file.Incomplete != "" || strings.ContainsAny(name, "*[]{}…") || strings.Contains(name, "...") {
			return Task{}, Unknown
		}
		return Task{Name: name, Runner: runner, File: file.Path}, Missing
	}
	task, _ := file.Named(names[0])
	return task, Found
}

// CalledBy lists the tasks that a script invokes.
func (inv Inventory) CalledBy(script string) []Task {
	var called []Task
	commands, _ := shell.Read(strings.ReplaceAll(script, "$(MAKE)", "make"), ".")
	for _, command := range commands {
		runner, names, _ := request(command)
		for _, name := range names {
			if task, found := inv.Of(runner).Named(name); found && command.Dir == "." {
				called = append(called, task)
			}
		}
	}
	return called
}

// request returns the tasks that a command asks a runner for. It is not certain where the name may also mean
// an installed program or a file.
func request(command shell.Command) (runner string, names []string, certain bool) {
	var optionBefore, optionAfter bool
	for i, word := range command.Words {
		switch {
		case i == 0 || slices.Contains([]string{"-s", "--silent", "-k", "-B", "--no-print-directory"}, word):
		case word == "--":
			return requestOf(command.Program(), names, optionBefore, optionAfter)
		case shell.IsFlag(word):
			optionAfter, optionBefore = true, optionBefore || len(names) == 0 || len(names) == 1 && names[0] == "run"
		case !strings.Contains(word, "=") && !optionAfter:
			names = append(names, word)
		}
	}
	return requestOf(command.Program(), names, optionBefore, optionAfter)
}

// requestOf declines a command with options that could choose another file or folder.
func requestOf(program string, operands []string, optionBefore, optionAfter bool) (runner string, names []string, certain bool) {
	if len(operands) == 0 || optionBefore {
		return "", nil, false
	}
	explicit := len(operands) > 1 && (operands[0] == "run" || operands[0] == "run-script")
	name := operands[:1]
	if explicit {
		name = operands[1:2]
	}
	switch program {
	case "make", "task":
		// A name with a dot or a slash may be a file that make's built-in rules can build.
		return program, operands, !optionAfter && !strings.ContainsAny(strings.Join(operands, ""), "./")
	case "just":
		return Just, operands[:1], !strings.Contains(operands[0], "/")
	case "mise":
		if explicit {
			return Mise, name, true
		}
	case "npm", "pnpm", "yarn", "bun":
		if explicit || hasShorthand(program, name[0]) {
			return Scripts, name, !optionAfter && name[0] != "start" && (program == "npm" || program == "pnpm" && explicit)
		}
	}
	return "", nil, false
}

// Running finds a task that is the command line, or that runs it and nothing else of substance.
func (inv Inventory) Running(line string) (Task, bool) {
	if task, answer := inv.Resolve(line); answer == Found && strings.HasSuffix(line, " "+task.Name) && len(inv.CalledBy(line)) == 1 && !strings.Contains(line, "=") {
		return task, true
	}
	for _, task := range inv.All() {
		if !task.Particular && !task.Internal && substance(strings.Join(task.Commands, " && ")) == substance(line) {
			return task, true
		}
	}
	return Task{}, false
}

// substance is a script without its announcements, quotes and spacing.
func substance(script string) string {
	var kept []string
	for part := range strings.SplitSeq(script, " && ") {
		command, simple := shell.Simple(part)
		switch {
		case strings.HasPrefix(part, "$(info ") || simple && command.Program() == "echo":
		case simple:
			kept = append(kept, shell.Join(slices.Concat(command.Env, command.Words)...))
		default:
			kept = append(kept, part)
		}
	}
	return cmp.Or(strings.Join(kept, " && "), script)
}
