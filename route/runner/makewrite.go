package runner

import (
	"errors"
	"slices"
	"strings"

	"harness/retro/shell"
)

func addToMakefile(f File, draft Draft) ([]byte, error) {
	lines := linesOf(f.content)
	command, err := makeCommand(lines, draft.Command)
	if err != nil {
		return nil, err
	}
	if 2*f.count(func(t Task) bool { return t.File == f.Path && strings.HasPrefix(lines[t.last], "\t@") }) > len(f.Tasks) {
		command = "@" + command
	}
	rule := append(makeHeader(f, lines, draft), "\t"+command)
	_, listed := phonyList(lines)
	if !listed {
		rule = slices.Insert(rule, 0, ".PHONY: "+draft.Name)
	}
	after := lastLine(lines)
	if sibling, found := f.sibling(draft.Name); found && !declaresPhonyBelow(lines, sibling) {
		after = sibling.last
	} else if len(f.Tasks) > 0 && declaresPhonyBelow(lines, f.Tasks[0]) && !listed {
		rule = append(rule[1:], rule[0])
	}
	content := insertBlock(f.content, after, rule)
	if list, _ := phonyList(linesOf(content)); listed {
		content = rewriteLine(content, list, func(line string) string { return strings.TrimRight(line, " ") + " " + draft.Name })
	}
	return content, nil
}

// makeHeader writes the rule's first line, with a description where the file's help target would find it.
func makeHeader(f File, lines []string, draft Draft) []string {
	// A comment that ends in a backslash would swallow the next line.
	description, header := strings.TrimRight(draft.Description, `\ `), draft.Name+":"
	above := func(prefix func(Task) string) bool {
		n := f.count(func(t Task) bool {
			return t.File == f.Path && slices.ContainsFunc(lines[max(0, t.first-2):t.first], func(line string) bool { return strings.HasPrefix(line, prefix(t)) })
		})
		return n > 0 && 2*n >= len(f.Tasks)
	}
	switch {
	case f.describes():
		return []string{header + " ## " + description}
	case above(func(t Task) string { return "## " + t.Name + ":" }):
		return []string{"## " + header + " " + description, header}
	case above(func(Task) string { return "## " }):
		return []string{"## " + description, header}
	case above(func(Task) string { return "# " }):
		return []string{"# " + description, header}
	}
	return []string{header}
}

// phonyList finds the end of the one .PHONY line, in a file that lists its phony targets together.
func phonyList(lines []string) (last int, found bool) {
	for at, line := range lines {
		if !strings.HasPrefix(line, ".PHONY") {
			continue
		}
		text, end := statement(lines, at)
		if found || len(strings.Fields(text)) < 3 || strings.Contains(text, "#") {
			return 0, false
		}
		last, found = end, true
	}
	return last, found
}

func declaresPhonyBelow(lines []string, task Task) bool {
	return task.last+1 < len(lines) && lines[task.last+1] == ".PHONY: "+task.Name
}

func amendMakefile(f File, task Task, index int, command string) ([]byte, error) {
	command, err := makeCommand(linesOf(f.content), command)
	if err != nil {
		return nil, err
	}
	return amendRecipe(f.content, task, index, command, "\t")
}

func makeCommand(lines []string, command string) (string, error) {
	if slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, ".RECIPEPREFIX") }) {
		return "", errors.New("it sets .RECIPEPREFIX")
	}
	if !shell.Portable(command) && !setsBash(lines, "SHELL") {
		return "", errNeedsBash
	}
	return strings.ReplaceAll(command, "$", "$$"), nil
}
