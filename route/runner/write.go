package runner

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Draft is a new task. Its fields are one line each, and not escaped.
type Draft struct{ Name, Description, Command string }

var errNeedsBash = errors.New("the command needs bash, and the runner uses sh")

// Add returns the file with a new task, written in the manner of the others.
func (f File) Add(draft Draft) ([]byte, error) {
	if f.Err != nil {
		return nil, fmt.Errorf("it does not parse: %w", f.Err)
	}
	return f.format.add(f, draft)
}

// Amend returns the file with one of a task's commands replaced. The index len(task.Commands) appends.
func (f File) Amend(task Task, index int, command string) ([]byte, error) {
	switch {
	case task.File != f.Path:
		return nil, fmt.Errorf("it is defined in %s", task.File)
	case task.Particular:
		return nil, errors.New("it has a folder, variables or conditions of its own")
	}
	return f.format.amend(f, task, index, command)
}

// separator is what the file's names most often have between words.
func (f File) separator() string {
	usual, most := "-", 0
	if f.Runner == Scripts {
		usual = ":"
	}
	for _, separator := range []string{"-", ":", "_"} {
		if n := f.count(func(t Task) bool { return strings.Contains(t.Name, separator) }); n > most {
			usual, most = separator, n
		}
	}
	return usual
}

// describes reports whether it is the file's habit to describe its tasks.
func (f File) describes() bool {
	described := f.count(func(t Task) bool { return t.Description != "" })
	return described > 0 && 4*described >= len(f.Tasks)
}

func (f File) count(is func(Task) bool) int {
	n := 0
	for _, task := range f.Tasks {
		if is(task) {
			n++
		}
	}
	return n
}

// sibling finds the task that a new one belongs after: "test" for "test-race", else the last "test-…".
func (f File) sibling(name string) (Task, bool) {
	stem := func(name string) string { return name[:strings.IndexAny(name+"-", "-_:")] }
	family := slices.DeleteFunc(slices.Clone(f.Tasks), func(t Task) bool {
		return stem(t.Name) != stem(name) || t.File != f.Path || t.conditional
	})
	if len(family) == 0 {
		return Task{}, false
	}
	if at := slices.IndexFunc(family, func(t Task) bool { return t.Name == stem(name) }); at >= 0 {
		return family[at], true
	}
	return family[len(family)-1], true
}
