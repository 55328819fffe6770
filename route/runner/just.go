package runner

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"harness/retro/shell"
)

var justSyntax = sync.OnceValue(func() (re struct{ recipe, alias, other, particular *regexp.Regexp }) {
	re.recipe = regexp.MustCompile(`^@?([A-Za-z_][\w-]*)((?:\s(?:[^:'"]|'[^']*'|"[^"]*")*)?):($|[^=].*)`)
	re.alias = regexp.MustCompile(`^alias\s+([\w-]+)\s*:=\s*([\w-]+)`)
	re.other = regexp.MustCompile(`^(import|mod)\??\s[^:]*$|^set\s+fallback`)
	re.particular = regexp.MustCompile(`^\[.*\b(script|working-directory|no-cd|confirm|env|linux|macos|unix|windows)\b`)
	return re
})

func readJustfile(file *File, _ fs.FS) error {
	syntax, lines := justSyntax(), linesOf(file.content)
	inString := false
	for at := 0; at < len(lines); at++ {
		line, wasInString := lines[at], inString
		if (strings.Count(line, `'''`)+strings.Count(line, `"""`)+strings.Count(line, "```"))%2 == 1 && line[0] != '#' {
			inString = !inString
		}
		if wasInString || inString {
			continue
		}
		if syntax.other.MatchString(line) {
			file.Incomplete = "it has imports, modules or a fallback"
		} else if header := syntax.recipe.FindStringSubmatch(line); header != nil {
			task := readJustRecipe(lines, at, header)
			task.File, at = file.Path, task.last
			file.add(task)
		}
	}
	for _, line := range lines {
		if alias := syntax.alias.FindStringSubmatch(line); alias != nil {
			if at := slices.IndexFunc(file.Tasks, func(t Task) bool { return t.Name == alias[2] }); at >= 0 {
				file.Tasks[at].Aliases = append(file.Tasks[at].Aliases, alias[1])
			}
		}
	}
	return nil
}

func readJustRecipe(lines []string, first int, header []string) Task {
	needs, _, _ := strings.Cut(header[3], "#")
	task := Task{
		Name: header[1], Needs: strings.FieldsFunc(needs, func(r rune) bool { return strings.ContainsRune(" \t()&", r) }),
		Particular: strings.TrimSpace(header[2]) != "", first: first, last: first,
	}
	above := attributes(lines, first)
	task.Particular = task.Particular || slices.ContainsFunc(above, justSyntax().particular.MatchString)
	if at := first - len(above) - 1; at >= 0 && strings.HasPrefix(lines[at], "# ") {
		task.Description = lines[at][2:]
	}
	for at := first + 1; at < len(lines) && (lines[at] == "" || indentOf(lines[at]) != ""); at++ {
		var line string
		if line, at = statement(lines, at); strings.TrimSpace(line) == "" {
			continue
		}
		task.last = at
		command := strings.TrimLeft(strings.TrimSpace(line), "@-")
		task.Particular = task.Particular || strings.HasPrefix(command, "#!")
		if !strings.HasPrefix(command, "#") {
			task.Commands = append(task.Commands, strings.ReplaceAll(command, "{{{{", "{{"))
		}
	}
	return task
}

// attributes returns the [attribute] lines above a recipe.
func attributes(lines []string, recipe int) []string {
	start := recipe
	for start > 0 && strings.HasPrefix(lines[start-1], "[") {
		start--
	}
	return lines[start:recipe]
}

func addToJustfile(f File, draft Draft) ([]byte, error) {
	lines := linesOf(f.content)
	command, err := justCommand(lines, draft.Command)
	if err != nil {
		return nil, err
	}
	var recipe []string
	if f.describes() || len(f.Tasks) == 0 {
		recipe = append(recipe, "# "+draft.Description)
	}
	after := lastLine(lines)
	if sibling, found := f.sibling(draft.Name); found {
		after = sibling.last
		for _, attribute := range attributes(lines, sibling.first) {
			if strings.HasPrefix(attribute, "[group") && !strings.Contains(attribute, ",") {
				recipe = append(recipe, attribute)
			}
		}
	}
	indent := "    "
	if at := slices.IndexFunc(f.Tasks, func(t Task) bool { return t.last > t.first }); at >= 0 {
		indent = bodyIndent(lines, f.Tasks[at])
	}
	return insertBlock(f.content, after, append(recipe, draft.Name+":", indent+command)), nil
}

func amendJustfile(f File, task Task, index int, command string) ([]byte, error) {
	command, err := justCommand(linesOf(f.content), command)
	if err != nil {
		return nil, err
	}
	return amendRecipe(f.content, task, index, command, "    ")
}

func justCommand(lines []string, command string) (string, error) {
	if !shell.Portable(command) && !setsBash(lines, "set shell") {
		return "", errNeedsBash
	}
	return strings.ReplaceAll(command, "{{", "{{{{"), nil
}
