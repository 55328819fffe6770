package runner

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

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
		dir = path.Join(file.dir, dir)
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
		return []string{strings.TrimSpace(value)}
	case []any:
		var all []string
		for _, item := range value {
			all = append(all, stringsOf(item)...)
		}
		return all
	}
	return nil
}
