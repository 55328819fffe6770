package runner

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"harness/retro/shell"
	"harness/route/edit"
)

func miseNames() []string {
	return []string{"mise.toml", ".mise.toml", "mise/config.toml", ".mise/config.toml", ".config/mise.toml", ".config/mise/config.toml"}
}

// miseConfig leaves tasks untyped, since each is a string, a list or a table.
type miseConfig struct {
	Tasks      map[string]any
	TaskConfig struct{ Includes []string } `toml:"task_config"`
}

func readMise(file *File, repo fs.FS) error {
	var config miseConfig
	if err := toml.Unmarshal(withoutBOM(file.content), &config); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(config.Tasks)) {
		task := Task{Name: name, File: file.Path, Commands: stringsOf(config.Tasks[name])}
		if table, ok := config.Tasks[name].(map[string]any); ok {
			task.Commands, task.Needs, task.Aliases = stringsOf(table["run"]), stringsOf(table["depends"]), stringsOf(table["alias"])
			task.Description, _ = table["description"].(string)
			task.Particular = table["dir"] != nil || table["env"] != nil || table["usage"] != nil
		}
		file.add(task)
	}
	if len(config.TaskConfig.Includes) > 0 {
		file.Incomplete = "it includes " + config.TaskConfig.Includes[0]
	}
	for _, dir := range []string{"mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"} {
		dir = path.Join(file.Dir, dir)
		// A folder that is absent holds no tasks.
		_ = fs.WalkDir(repo, dir, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				full := strings.ReplaceAll(strings.TrimPrefix(name, dir+"/"), "/", ":")
				short := strings.TrimSuffix(strings.TrimSuffix(full, path.Ext(full)), ":_default")
				file.add(Task{Name: short, Aliases: []string{full}, File: name, Particular: true})
				file.Incomplete = "its script tasks may have aliases"
			}
			return err
		})
	}
	return nil
}

func stringsOf(value any) []string {
	switch value := value.(type) {
	case string:
		return []string{strings.TrimSpace(strings.NewReplacer(rawStart, "", rawEnd, "").Replace(value))}
	case []any:
		var all []string
		for _, item := range value {
			all = append(all, stringsOf(item)...)
		}
		return all
	}
	return nil
}

// A mise script is a Tera template.
const rawStart, rawEnd = "{% raw %}", "{% endraw %}"

func miseText(text string) string {
	if strings.Contains(text, "{{") || strings.Contains(text, "{%") || strings.Contains(text, "{#") {
		return rawStart + text + rawEnd
	}
	return text
}

func addToMise(f File, draft Draft) ([]byte, error) {
	if !shell.Portable(draft.Command) {
		return nil, errNeedsBash
	}
	at, content := edit.Path{"tasks", draft.Name}, f.content
	if text := string(content); strings.Contains(text, "[tasks]") && !strings.Contains(text, "[tasks.") {
		return edit.TOML.Set(content, at, miseText(draft.Command))
	}
	header := "[tasks." + draft.Name + "]"
	if strings.Contains(draft.Name, ":") {
		header = `[tasks."` + draft.Name + `"]`
	}
	content, err := edit.TOML.Set(insertBlock(content, lastLine(linesOf(content)), []string{header}), at.To("description"), miseText(draft.Description))
	if err != nil {
		return nil, err
	}
	return edit.TOML.Set(content, at.To("run"), miseText(draft.Command))
}

func amendMise(f File, task Task, index int, command string) ([]byte, error) {
	var config miseConfig
	if err := toml.Unmarshal(withoutBOM(f.content), &config); err != nil {
		return nil, err
	}
	run, at := config.Tasks[task.Name], edit.Path{"tasks", task.Name}
	if table, ok := run.(map[string]any); ok {
		run, at = table["run"], at.To("run")
	}
	list, isList := run.([]any)
	switch appends := index == len(task.Commands); {
	case isList && len(list) != len(task.Commands):
		return nil, errors.New("it mixes commands with other tasks")
	case isList && appends:
		return edit.TOML.Append(f.content, at, miseText(command))
	case isList:
		at = at.To(index)
	case appends && index > 0:
		return edit.TOML.Set(f.content, at, []any{run, miseText(command)})
	}
	return edit.TOML.Set(f.content, at, miseText(command))
}
