// Package runner reads and extends the files of task runners, and runs nothing.
package runner

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"harness/retro/shell"
)

// The runners. Scripts is package.json, whichever package manager runs it.
const (
	Taskfile = "task"
	Just     = "just"
	Make     = "make"
	Mise     = "mise"
	Scripts  = "package.json"
)

// maxIncludes bounds the depth of included files, which may form a cycle.
const maxIncludes = 3

// Task is one thing that a runner can be asked to do.
type Task struct {
	Name    string
	Aliases []string
	Runner  string
	// File defines the task, and may be one that the runner's main file includes.
	File        string
	Description string
	// Commands are as the shell gets them, as far as that can be told.
	Commands []string
	// Needs are the tasks that it runs besides its own commands.
	Needs []string
	// Argv invokes the task from Dir.
	Argv []string
	Dir  string
	// Particular is true if the task has a folder, variables, conditions or parameters of its own, so that its
	// commands may mean something else there than at a prompt.
	Particular bool
	// Internal is true if only other tasks can call it.
	Internal bool

	// first and last are the indexes of a make or just recipe's lines.
	first, last int
	// conditional is true for a make rule that lies in, or holds, a conditional.
	conditional bool
}

// Invocation is the command line that runs the task from its Dir.
func (t Task) Invocation() string { return shell.Join(t.Argv...) }

// File is the main file of one runner.
type File struct {
	Runner string
	Path   string
	// Dir is the folder in which the runner finds the file.
	Dir   string
	Tasks []Task
	// Incomplete says why the runner may know more tasks than these; it is empty if not.
	Incomplete string
	// Err is why the file could not be read.
	Err error

	content []byte
	format  format
}

// Inventory holds the runners of one folder, those made for the purpose first.
type Inventory []File

// format is all that differs between runners.
type format struct {
	runner string
	// names are in the runner's own order of precedence.
	names []string
	// prefix is what comes before a task's name on the command line.
	prefix []string
	read   func(*File, fs.FS) error
	add    func(File, Draft) ([]byte, error)
	amend  func(f File, task Task, index int, command string) ([]byte, error)
}

func formats() []format {
	return []format{
		{Taskfile, taskfileNames(), []string{"task"}, readTaskfile, addToTaskfile, amendTaskfile},
		{Just, []string{"justfile", "Justfile", "JUSTFILE", ".justfile", ".Justfile"}, []string{"just"}, readJustfile, addToJustfile, amendJustfile},
		{Make, []string{"GNUmakefile", "makefile", "Makefile"}, []string{"make"}, readMakefile, addToMakefile, amendMakefile},
		{Mise, miseNames(), []string{"mise", "run"}, readMise, addToMise, amendMise},
		{Scripts, []string{"package.json"}, nil, readScripts, addScript, amendScript},
	}
}

// Read lists the runners in a folder of the repository; "" is its top.
func Read(repo fs.FS, dir string) Inventory {
	dir = path.Clean(dir)
	var inventory Inventory
	for _, format := range formats() {
		name, content, found := firstFile(repo, dir, format.names)
		if !found {
			continue
		}
		file := File{Runner: format.runner, Path: name, content: content, format: format, Dir: dir}
		if file.Err = format.read(&file, repo); file.Err != nil {
			file.Incomplete = "it does not parse"
		}
		inventory = append(inventory, file)
	}
	return inventory
}

func firstFile(repo fs.FS, dir string, names []string) (name string, content []byte, found bool) {
	for _, name := range names {
		if content, err := fs.ReadFile(repo, path.Join(dir, name)); err == nil {
			return path.Join(dir, name), content, true
		}
	}
	return "", nil, false
}

func (f *File) add(task Task) {
	task.Runner, task.Dir, task.Argv = f.Runner, f.Dir, append(slices.Clone(f.format.prefix), task.Name)
	f.Tasks = append(f.Tasks, task)
}

// Named finds a task by its name or an alias.
func (f File) Named(name string) (Task, bool) {
	for _, task := range f.Tasks {
		if task.Name == name || slices.Contains(task.Aliases, name) {
			return task, true
		}
	}
	return Task{}, false
}

// Named finds a task by its name, such as "lint", or by its invocation, such as "make lint".
func (inv Inventory) Named(name string) (Task, bool) {
	for _, file := range inv {
		if task, found := file.Named(name); found {
			return task, true
		}
	}
	task, answer := inv.Resolve(name)
	return task, answer == Found
}

// All lists the tasks of every runner.
func (inv Inventory) All() []Task {
	var tasks []Task
	for _, file := range inv {
		tasks = append(tasks, file.Tasks...)
	}
	return tasks
}

// Reached lists a task and all that it is seen to run, through its needs and its commands.
func (inv Inventory) Reached(task Task) []Task {
	reached := []Task{task}
	visit := func(next Task, found bool) {
		if found && !slices.ContainsFunc(reached, next.Is) {
			reached = append(reached, next)
		}
	}
	for i := 0; i < len(reached); i++ {
		for _, need := range reached[i].Needs {
			visit(inv.Of(reached[i].Runner).Named(need))
		}
		for _, called := range inv.CalledBy(strings.Join(reached[i].Commands, "\n")) {
			visit(called, true)
		}
	}
	return reached
}

// Is reports whether the two are one task.
func (t Task) Is(other Task) bool { return t.Name == other.Name && t.File == other.File }

// Of returns the file of one runner; its Path is empty if the folder has none.
func (inv Inventory) Of(runner string) File {
	if at := slices.IndexFunc(inv, func(f File) bool { return f.Runner == runner }); at >= 0 {
		return inv[at]
	}
	return File{}
}
