package runner

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"harness/route/edit"
)

func taskfileNames() []string {
	return []string{
		"Taskfile.yml", "taskfile.yml", "Taskfile.yaml", "taskfile.yaml",
		"Taskfile.dist.yml", "taskfile.dist.yml", "Taskfile.dist.yaml", "taskfile.dist.yaml",
	}
}

// taskBraces is how a Taskfile, whose strings are Go templates, spells "{{".
const taskBraces = `{{"{{"}}`

type taskfile struct {
	Includes map[string]taskInclude
	Tasks    map[string]taskEntry
}

type taskInclude struct {
	Taskfile, Dir     string
	Flatten, Internal bool
	Aliases           []string
}

type taskEntry struct {
	Desc, Dir                                   string
	Aliases                                     []string
	Internal                                    bool
	Cmd                                         *taskCommand
	Cmds, Deps                                  []taskCommand
	Env, Vars, Requires, Status, Platforms, Set yaml.Node

	node *yaml.Node
}

type taskCommand struct {
	Cmd, Task string
	// long is true for a mapping, against a bare string.
	long bool
}

func (i *taskInclude) UnmarshalYAML(node *yaml.Node) error {
	type fields taskInclude
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&i.Taskfile)
	}
	return node.Decode((*fields)(i))
}

func (e *taskEntry) UnmarshalYAML(node *yaml.Node) error {
	type fields taskEntry
	e.node = node
	switch node.Kind {
	case yaml.ScalarNode:
		return node.Decode(&e.Cmd)
	case yaml.SequenceNode:
		return node.Decode(&e.Cmds)
	default:
		return node.Decode((*fields)(e))
	}
}

func (c *taskCommand) UnmarshalYAML(node *yaml.Node) error {
	type fields taskCommand
	if c.long = node.Kind != yaml.ScalarNode; c.long {
		return node.Decode((*fields)(c))
	}
	return node.Decode(&c.Cmd)
}

func readTaskfile(file *File, repo fs.FS) error {
	return file.includeTaskfile(repo, file.Path, file.content, "", taskInclude{}, 0)
}

func (f *File) includeTaskfile(repo fs.FS, name string, content []byte, namespace string, how taskInclude, depth int) error {
	var parsed taskfile
	if err := yaml.Unmarshal(content, &parsed); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(parsed.Tasks)) {
		if strings.Contains(key, "*") {
			f.Incomplete = "it has tasks with wildcards"
		}
		entry := parsed.Tasks[key]
		task := entry.task(namespace, key)
		task.File, task.Internal, task.Particular = name, entry.Internal || how.Internal, task.Particular || how.Dir != ""
		f.add(task)
	}
	for _, key := range slices.Sorted(maps.Keys(parsed.Includes)) {
		include, inner := parsed.Includes[key], namespace
		if !include.Flatten {
			inner += key + ":"
		}
		included, content, found := firstFile(repo, path.Join(path.Dir(name), include.Taskfile), append(taskfileNames(), "."))
		if !found || depth == maxIncludes || f.includeTaskfile(repo, included, content, inner, include, depth+1) != nil || len(include.Aliases) > 0 {
			f.Incomplete = "it includes " + include.Taskfile
		}
	}
	return nil
}

func (e taskEntry) commands() []taskCommand {
	if e.Cmd != nil {
		return []taskCommand{*e.Cmd}
	}
	return e.Cmds
}

func (e taskEntry) task(namespace, name string) Task {
	task := Task{Name: namespace + name, Description: e.Desc}
	task.Particular = e.Dir != "" || e.Env.Kind|e.Vars.Kind|e.Requires.Kind|e.Status.Kind|e.Platforms.Kind|e.Set.Kind != 0
	for _, alias := range e.Aliases {
		task.Aliases = append(task.Aliases, namespace+alias)
	}
	if name == "default" && namespace != "" {
		task.Aliases = append(task.Aliases, strings.TrimSuffix(namespace, ":"))
	}
	need := func(name string) {
		if root, fromRoot := strings.CutPrefix(name, ":"); fromRoot {
			task.Needs = append(task.Needs, root)
		} else {
			task.Needs = append(task.Needs, namespace+name)
		}
	}
	for _, dep := range e.Deps {
		need(cmp.Or(dep.Task, dep.Cmd))
	}
	for _, command := range e.commands() {
		if command.Task != "" {
			need(command.Task)
		} else if command.Cmd != "" {
			task.Commands = append(task.Commands, command.text())
		}
	}
	return task
}

func addToTaskfile(f File, draft Draft) ([]byte, error) {
	command := strings.ReplaceAll(draft.Command, "{{", taskBraces)
	entry := edit.Map{
		{Key: "desc", Value: strings.ReplaceAll(draft.Description, "{{", taskBraces)},
		{Key: "cmds", Value: []string{command}},
	}
	if text := string(f.content); strings.Count(text, " cmd: ")-strings.Count(text, "- cmd: ") > strings.Count(text, " cmds:") {
		entry[1] = edit.Pair{Key: "cmd", Value: command}
	}
	sibling, _ := f.sibling(draft.Name)
	return edit.YAML.SetAfter(f.content, edit.Path{"tasks", draft.Name}, sibling.Name, entry)
}

func amendTaskfile(f File, task Task, index int, command string) ([]byte, error) {
	var parsed taskfile
	if err := yaml.Unmarshal(f.content, &parsed); err != nil {
		return nil, err
	}
	entry, at := parsed.Tasks[task.Name], edit.Path{"tasks", task.Name}
	command = strings.ReplaceAll(command, "{{", taskBraces)
	switch {
	case entry.Cmd != nil && entry.node.Kind == yaml.MappingNode:
		at = at.To("cmd")
	case entry.Cmd == nil && (entry.node == nil || entry.node.Kind == yaml.MappingNode):
		at = at.To("cmds")
	}
	if index == len(task.Commands) {
		if entry.Cmd != nil {
			return nil, errors.New("it holds a single command, not a list")
		}
		return edit.YAML.Append(f.content, at, command)
	}
	for position, existing := range entry.commands() {
		if existing.text() != task.Commands[index] {
			continue
		}
		if entry.Cmd == nil {
			at = at.To(position)
		}
		if existing.long {
			at = at.To("cmd")
		}
		break
	}
	return edit.YAML.Set(f.content, at, command)
}

func (c taskCommand) text() string {
	return strings.TrimSpace(strings.ReplaceAll(c.Cmd, taskBraces, "{{"))
}
