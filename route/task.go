package route

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"harness/retro"
	"harness/retro/shell"
	"harness/route/runner"
)

// Tasks lists the task runners at the top of the repository.
func Tasks(repo Repo) runner.Inventory { return runner.Read(repo, "") }

// taskChange gives a command a name in the repository's runner, and points to it from the instruction file.
func taskChange(repo Repo, lesson retro.Lesson) (Change, error) {
	command, err := taskCommand(lesson.Recipe.Value)
	if err != nil {
		return Change{}, err
	}
	inventory := runner.Read(repo, lesson.Dir)
	if len(inventory) == 0 {
		inventory = Tasks(repo)
	}
	if task, found := inventory.Running(command); found {
		return pointerChange(repo, lesson, task)
	}
	file, found := usualRunner(repo, inventory)
	if !found {
		return Change{}, errors.New("the repository has no task runner (Taskfile, justfile, Makefile, mise.toml or package.json)")
	}
	name, reason := lesson.Recipe.Name, "The repository keeps its commands in %s, and a task is easier to get right than a command in prose."
	var after []byte
	if owner, task, index, amends := amendment(inventory, lesson, command); amends {
		file, name, reason = owner, task.Name, "%s has a task for this, so that task is corrected and no second one is added."
		after, err = file.Amend(task, index, command)
	} else if name, err = file.NameFor(name, command); err == nil {
		after, err = file.Add(runner.Draft{Name: name, Description: summaryOf(lesson), Command: command})
	}
	if err != nil {
		return Change{}, fmt.Errorf("%s cannot take the task: %w", file.Path, err)
	}
	edit, err := replacing(repo, file.Path, after)
	if err != nil {
		return Change{}, err
	}
	task, found := runner.Read(repo.With(edit), file.Dir).Of(file.Runner).Named(name)
	if !found {
		return Change{}, fmt.Errorf("%s has no safe place for the task", file.Path)
	}
	pointer, err := pointerEdits(repo, lesson, task)
	return Change{
		Lesson: lesson, Target: retro.Task, Reason: fmt.Sprintf(reason, file.Path), Edits: append([]Edit{edit}, pointer...),
		Check: &Check{Tool: file.Runner, File: file.Path, Name: name}, line: pointing(lesson.Rule, command, task),
	}, err
}

// pointerChange names the task that the repository has for the command.
func pointerChange(repo Repo, lesson retro.Lesson, task runner.Task) (Change, error) {
	edits, err := pointerEdits(repo, lesson, task)
	if err == nil && len(edits) == 0 && len(findPrecedent(repo, lesson).stale) == 0 {
		err = fmt.Errorf("`%s` runs that command already, and the instructions say so", task.Invocation())
	}
	return Change{
		Lesson: lesson, Target: retro.Agents, Edits: edits, line: pointing(lesson.Rule, lesson.Recipe.Value, task),
		Reason: fmt.Sprintf("`%s` in %s already runs this command, so the rule points to it.", task.Invocation(), task.File),
	}, err
}

// taskCommand refuses what would not work for everyone as one line of a task.
func taskCommand(value string) (string, error) {
	command := strings.TrimSpace(strings.ReplaceAll(value, "\\\n", ""))
	commands, err := shell.Read(command, ".")
	switch {
	case strings.ContainsFunc(command, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }) || strings.HasSuffix(command, `\`):
		return "", errors.New("the command is not one line")
	case err != nil:
		return "", fmt.Errorf("the command is not valid shell: %w", err)
	case len(commands) == 0 || strings.ContainsAny(command[:1], "@-+"):
		return "", errors.New("the command runs no program")
	}
	for _, c := range commands {
		for _, word := range slices.Concat(c.Env, c.Words) {
			word = word[strings.Index(word, "=")+1:]
			if strings.HasPrefix(word, "/home/") || strings.HasPrefix(word, "/Users/") || strings.HasPrefix(word, "~/") {
				return "", errors.New("the command names a folder of one person's machine")
			}
		}
	}
	return command, nil
}

// usualRunner picks the runner that the instruction files invoke most, and else the first that has tasks.
func usualRunner(repo Repo, inventory runner.Inventory) (runner.File, bool) {
	var written strings.Builder
	for _, rule := range Rules(InstructionFiles(repo)) {
		written.WriteString(rule.Text + "\n")
	}
	files := slices.DeleteFunc(slices.Clone(inventory), func(f runner.File) bool {
		return f.Runner == runner.Mise && len(f.Tasks) == 0 // it only pins tools
	})
	if len(files) == 0 {
		return runner.File{}, false
	}
	use := func(f runner.File) int {
		n := min(len(f.Tasks), 1)
		for _, task := range f.Tasks {
			n += strings.Count(written.String(), "`"+task.Invocation())
		}
		return n
	}
	return slices.MaxFunc(files, func(a, b runner.File) int { return cmp.Compare(use(a), use(b)) }), true
}

// amendment finds an existing task that the lesson corrects, and the index of the command to replace or append.
func amendment(inventory runner.Inventory, lesson retro.Lesson, command string) (runner.File, runner.Task, int, bool) {
	for _, file := range inventory {
		task, found := file.Named(lesson.Recipe.Name)
		if !found {
			continue
		}
		index := slices.IndexFunc(task.Commands, func(old string) bool { return old == lesson.Old || refines(command, old) })
		if index >= 0 {
			return file, task, index, true
		}
		if strings.Contains(lesson.Rule, task.Invocation()) && !slices.Contains(task.Commands, command) {
			return file, task, len(task.Commands), true
		}
	}
	return runner.File{}, runner.Task{}, 0, false
}

// refines reports whether command is old with more options or variables.
func refines(command, old string) bool {
	longer, ok := shell.Simple(command)
	shorter, okToo := shell.Simple(old)
	return ok && okToo && command != old && longer.Program() == shorter.Program() &&
		!slices.ContainsFunc(slices.Concat(shorter.Env, shorter.Words), func(word string) bool {
			return !slices.Contains(longer.Words, word) && !slices.Contains(longer.Env, word)
		})
}

// pointerEdits makes the instruction file name the task. A rule that is written already is reworded in place.
func pointerEdits(repo Repo, lesson retro.Lesson, task runner.Task) ([]Edit, error) {
	found := findPrecedent(repo, lesson)
	if len(found.same) == 0 {
		if len(found.stale) > 0 {
			return nil, nil // the router replaces the older rule
		}
		lesson.Rule = pointing(lesson.Rule, lesson.Recipe.Value, task)
		found = findPrecedent(repo, lesson)
	}
	if slices.ContainsFunc(found.same, func(s Statement) bool { return strings.Contains(s.Passage.Text, task.Invocation()) }) {
		return nil, nil
	}
	if len(found.same) == 0 || HomeOf(repo, found.same[0].Path, lesson.Dir) != retro.Agents {
		lesson.Rule = pointing(lesson.Rule, lesson.Recipe.Value, task)
		return instructionEdits(repo, lesson)
	}
	written := found.same[0]
	lesson.Rule = pointing(withoutLabel(written.Text), lesson.Recipe.Value, task)
	reworded, err := replaceChange(repo, lesson, precedent{stale: found.same[:1]})
	return reworded.Edits, err
}

// pointing words a rule with the task in the place of its command.
func pointing(rule, command string, task runner.Task) string {
	pointer := "`" + task.Invocation() + "`"
	if task.Dir != "." {
		pointer += " in `" + task.Dir + "/`"
	}
	switch {
	case strings.Contains(rule, "`"+task.Invocation()+"`"):
		return rule
	case strings.Contains(rule, "`"+command+"`"):
		return strings.Replace(rule, "`"+command+"`", pointer, 1)
	case strings.Contains(command, " ") && strings.Contains(rule, " "+command) && !strings.Contains(rule, "`"):
		return strings.Replace(rule, command, pointer, 1)
	}
	return withoutFullStop(rule) + " (" + pointer + ")."
}

// summaryOf words the rule as the description of a task, which says what it does and not how often.
func summaryOf(lesson retro.Lesson) string {
	summary := strings.ReplaceAll(withoutFullStop(lesson.Rule), "`", "")
	if verb := find(`^Always ([a-z])`, summary); verb != "" {
		summary = strings.ToUpper(verb) + summary[len("Always ")+1:]
	}
	return retro.Clip(summary, 100)
}
