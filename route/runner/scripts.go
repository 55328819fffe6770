package runner

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"harness/retro/shell"
	"harness/route/edit"
)

type packageJSON struct {
	PackageManager string `json:"packageManager"`
	// A value may be a list, which people use as a comment.
	Scripts map[string]any `json:"scripts"`
}

func parsePackage(content []byte) (parsed packageJSON, err error) {
	err = json.Unmarshal(withoutBOM(content), &parsed, jsontext.AllowDuplicateNames(true))
	return parsed, err
}

func readScripts(file *File, repo fs.FS) error {
	parsed, err := parsePackage(file.content)
	file.format.prefix = []string{packageManager(repo, file.Dir), "run"}
	for _, name := range slices.Sorted(maps.Keys(parsed.Scripts)) {
		if command, ok := parsed.Scripts[name].(string); ok {
			file.add(Task{Name: name, File: file.Path, Commands: []string{command}})
		}
	}
	return err
}

// packageManager goes by the nearest packageManager field or lock file.
func packageManager(repo fs.FS, dir string) string {
	content, _ := fs.ReadFile(repo, path.Join(dir, "package.json"))
	parsed, _ := parsePackage(content)
	if name, _, _ := strings.Cut(parsed.PackageManager, "@"); slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, name) {
		return name
	}
	for _, lock := range [][2]string{
		{"pnpm-lock.yaml", "pnpm"}, {"pnpm-workspace.yaml", "pnpm"}, {"yarn.lock", "yarn"},
		{"bun.lock", "bun"}, {"bun.lockb", "bun"}, {"package-lock.json", "npm"},
	} {
		if _, err := fs.Stat(repo, path.Join(dir, lock[0])); err == nil {
			return lock[1]
		}
	}
	if dir == path.Dir(dir) {
		return "npm"
	}
	return packageManager(repo, path.Dir(dir))
}

// hasShorthand reports whether "pnpm NAME" runs the script, rather than a command of the package manager.
func hasShorthand(manager, name string) bool {
	if name == "test" || name == "start" {
		return manager != "bun" || name == "start"
	}
	builtin := "add audit ci config create dlx exec i init install link pack publish remove update upgrade version"
	return manager != "npm" && !slices.Contains(strings.Fields(builtin), name) && (manager != "bun" || name != "build")
}

func addScript(f File, draft Draft) ([]byte, error) {
	if !shell.Portable(draft.Command) {
		return nil, errNeedsBash
	}
	sibling, _ := f.sibling(draft.Name)
	return edit.JSON.SetAfter(f.content, edit.Path{"scripts", draft.Name}, sibling.Name, draft.Command)
}

func amendScript(f File, task Task, index int, command string) ([]byte, error) {
	if index == len(task.Commands) {
		command = task.Commands[0] + " && " + command
	}
	return addScript(f, Draft{Name: task.Name, Command: command})
}
