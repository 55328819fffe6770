package runner

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var makeSyntax = sync.OnceValue(func() (re struct{ assignment, reference, rule, directive *regexp.Regexp }) {
	re.assignment = regexp.MustCompile(`^\s*(?:(?:export|override)\s+)*([^\s:=#]+?)\s*([?+!]|:*)=\s*([^#]*)`)
	re.reference = regexp.MustCompile(`\$\$|\$[({][\w.-]+[)}]`)
	re.rule = regexp.MustCompile(`^([^:#=]+?)\s*&?::?([^#;]*)(?:;(.*)|#+\s*(.*))?$`)
	re.directive = regexp.MustCompile(`^ *(?:override |export )?(if|else|endif|define|endef|include|-include|sinclude)(?:n?eq|n?def)?(?:[\s(]+(.*))?$`)
	return re
})

type makeReader struct {
	*File
	repo fs.FS
	// variables holds those with one plain value.
	variables map[string]string
}

func readMakefile(file *File, repo fs.FS) error {
	r := makeReader{file, repo, map[string]string{}}
	r.read(file.Path, file.content, 0)
	return nil
}

func (r makeReader) read(name string, content []byte, depth int) {
	syntax, lines := makeSyntax(), linesOf(content)
	var current []int // the tasks that the next recipe line belongs to
	conditions, inDefine := 0, false
	for at := 0; at < len(lines); at++ {
		first := at
		var line string
		line, at = statement(lines, first)
		directive := syntax.directive.FindStringSubmatch(line)
		switch {
		case inDefine:
			inDefine = strings.TrimSpace(line) != "endef"
		case strings.HasPrefix(line, "\t"):
			r.recipeLine(current, line, at, conditions > 0)
		case strings.TrimSpace(line) == "" || strings.HasPrefix(strings.TrimSpace(line), "#"):
		case directive != nil:
			conditions += map[string]int{"if": 1, "endif": -1}[directive[1]]
			inDefine = directive[1] == "define"
			if strings.HasSuffix(directive[1], "include") {
				r.include(directive[2], depth)
			}
		case syntax.assignment.MatchString(line):
			current = nil
			r.assign(syntax.assignment.FindStringSubmatch(line))
		default:
			current = r.rule(name, line, first, at)
			r.recipeLine(current, "", at, conditions > 0)
		}
	}
}

func (r makeReader) assign(match []string) {
	name, value := match[1], strings.TrimSpace(r.expand(match[3]))
	if _, again := r.variables[name]; again || match[2] == "+" || match[2] == "!" || strings.Contains(value, "$") {
		value = "$(" + name + ")"
	}
	r.variables[name] = value
	if name == ".RECIPEPREFIX" {
		r.Incomplete = "it sets .RECIPEPREFIX"
	}
}

// maxValue keeps variables that double one another from filling memory.
const maxValue = 1000

func (r makeReader) expand(text string) string {
	return makeSyntax().reference.ReplaceAllStringFunc(text, func(reference string) string {
		if reference == "$$" {
			return "$"
		}
		if value, known := r.variables[reference[2:len(reference)-1]]; known && len(value) < maxValue {
			return value
		}
		return reference
	})
}

func (r makeReader) include(names string, depth int) {
	for name := range strings.FieldsSeq(r.expand(names)) {
		name = path.Join(r.Dir, name)
		if content, err := fs.ReadFile(r.repo, name); err == nil && depth < maxIncludes {
			r.read(name, content, depth+1)
		} else {
			r.Incomplete = "it includes " + name
		}
	}
}

// rule adds the targets of a rule, and returns their indexes.
func (r makeReader) rule(file, line string, first, last int) (tasks []int) {
	match := makeSyntax().rule.FindStringSubmatch(line)
	if strings.Contains(line, "$(eval") || match == nil && strings.Contains(line, "$(call") {
		r.Incomplete = "it computes rules"
	}
	if match == nil {
		return nil
	}
	targets := r.expand(match[1])
	if strings.ContainsAny(targets, "$%") || targets == ".DEFAULT" {
		r.Incomplete = "it has pattern rules or computed targets"
	}
	for name := range strings.FieldsSeq(targets) {
		if strings.ContainsAny(name, "$%(),") || name[0] == '.' && name == strings.ToUpper(name) {
			continue
		}
		at := slices.IndexFunc(r.Tasks, func(t Task) bool { return t.Name == name })
		if at < 0 {
			at = len(r.Tasks)
			r.add(Task{Name: name})
		}
		task := &r.Tasks[at]
		if len(task.Commands) == 0 {
			task.File, task.first, task.last = file, first, last
		}
		if strings.Contains(match[2], "=") || strings.Contains(targets, " ") {
			task.Particular = true
		} else {
			task.Needs = append(task.Needs, strings.Fields(r.expand(match[2]))...)
		}
		if match[4] != "" {
			task.Description = match[4]
		}
		tasks = append(tasks, at)
	}
	if match[3] != "" {
		r.recipeLine(tasks, match[3], last, false)
	}
	return tasks
}

func (r makeReader) recipeLine(tasks []int, line string, at int, conditional bool) {
	command := strings.TrimSpace(r.expand(strings.TrimLeft(line, "\t @+-")))
	for _, index := range tasks {
		task := &r.Tasks[index]
		if conditional {
			task.conditional, task.Particular = true, true
		}
		if command != "" && command[0] != '#' {
			task.Commands, task.last = append(task.Commands, command), at
		}
	}
}
