package insight

import (
	"maps"
	"path"
	"slices"
	"strings"

	"harness/retro"
)

// Project is what the repository offers its agents. The zero value stands for a session with no repository at hand.
type Project struct {
	Skills []File
	// Instructions are the other files that agents load.
	Instructions []File
	// Tasks maps the command line of each task to the lines that it runs.
	Tasks map[string][]string
}

// File is a skill, command, subagent or instruction file.
type File struct {
	// Path is the real file, behind any link.
	Path, Name, Description, Text string
}

// skill finds the repository's file for a load. A skill that the host found elsewhere is not the repository's.
func (p Project) skill(load Load) (File, bool) {
	at := slices.IndexFunc(p.Skills, func(f File) bool { return f.Path == load.Path })
	if at < 0 && !isOutside(load.Path) {
		at = slices.IndexFunc(p.Skills, func(f File) bool { return !f.isAgent() && f.answersTo(load.Name) })
	}
	if at < 0 {
		return File{}, false
	}
	return p.Skills[at], true
}

// answersTo also holds for "folder:name", as which hosts offer a command in a subfolder.
func (f File) answersTo(name string) bool {
	return strings.EqualFold(f.Name, name) || SkillOf(f.Path) == name ||
		strings.HasSuffix(f.Path, "/"+strings.ReplaceAll(name, ":", "/")+".md")
}

func (f File) isAgent() bool { return strings.HasPrefix(path.Base(path.Dir(f.Path)), "agent") }

// dependants lists the other files that name a skill.
func (p Project) dependants(skill File) []string {
	var paths []string
	for _, file := range slices.Concat(p.Instructions, p.Skills) {
		names := []string{"/" + skill.Name, "$" + skill.Name, "`" + skill.Name + "`", skill.Name + " skill"}
		if strings.Contains(skill.Name, "-") {
			names = []string{skill.Name}
		}
		if file.Name != skill.Name && slices.ContainsFunc(names, func(name string) bool { return strings.Contains(file.Text, name) }) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// taskFor returns the command line of a task that runs all the steps, or nothing.
func (p Project) taskFor(steps []string) string {
	for _, task := range slices.Sorted(maps.Keys(p.Tasks)) {
		if line, _ := readCommandLine(strings.Join(p.Tasks[task], "\n"), "."); retro.Shared(steps, line.steps) == len(steps) {
			return task
		}
	}
	return ""
}

// covering lists the skills that are about a request, or that run all of its steps.
func (p Project) covering(request Terms, steps []string) []string {
	var paths []string
	for _, skill := range p.Skills {
		name := TermsOf(strings.ReplaceAll(skill.Name, "-", " "))
		named := len(name) > 0 && name.shared(request) == len(name) ||
			name.shared(request) > 0 && TermsOf(skill.Description).shared(request) == len(request)
		if named || !skill.isAgent() && len(steps) > 1 && roleOf(steps[0]).has(ships|acts) && !slices.ContainsFunc(steps, func(step string) bool { return !strings.Contains(skill.Text, step) }) {
			paths = append(paths, skill.Path)
		}
	}
	return paths
}
