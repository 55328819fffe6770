package route

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"harness/route/markdown"
)

// Skill is a skill, command or subagent file that the repository tracks.
type Skill struct {
	// Path is the real file.
	Path        string
	Name        string
	Description string
}

const skillFile = "SKILL.md"

// IsSkill tells a skill, which needs front matter, from a command or subagent.
func IsSkill(file string) bool {
	// Outside a folder of skills, skill.md is a command or a page on that subject.
	return path.Base(file) == skillFile || strings.EqualFold(path.Base(file), skillFile) && strings.Contains("/"+file, "/skills/")
}

// SkillHeader is the front matter that every agent reads.
type SkillHeader struct {
	Name        string `yaml:"name"`
	Description string `yaml:"description"`
}

// Header decodes the document's front matter.
func (d *Document) Header() (SkillHeader, error) { return headerIn(d.FrontMatter) }

func headerIn(frontMatter string) (header SkillHeader, err error) {
	err = yaml.Unmarshal([]byte("\n"+frontMatter), &header) // so that an error's line is the file's
	return header, err
}

// Skills lists the repository's skills, commands and subagents. Of several copies, the canonical one comes first.
func Skills(repo Repo) []Skill {
	var skills []Skill
	for _, name := range SkillPaths(repo) {
		if content, err := fs.ReadFile(repo.Tree, name); err == nil {
			header, _ := headerIn(markdown.FrontMatter(content)) // the linter reports front matter that does not parse
			skills = append(skills, Skill{Path: name, Name: cmp.Or(header.Name, skillName(name)), Description: header.Description})
		}
	}
	return skills
}

// SkillPaths lists the real files of Skills without reading them.
func SkillPaths(repo Repo) []string {
	// A plugin's own folder and the folder that agents share are sources; the others may be copies.
	homes := []string{".", ".agents"}
	entries, _ := fs.ReadDir(repo.Tree, ".") // an unreadable tree has no skills
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, ".") && !entry.Type().IsRegular() && name != ".agents" && name != ".git" {
			homes = append(homes, name)
		}
	}
	var names []string
	for _, home := range homes {
		names = append(names, skillsIn(repo, path.Join(home, "skills"), 1)...)
	}
	for _, home := range homes[1:] {
		for _, folder := range []string{"commands", "command", "agents", "agent", "prompts"} {
			names = append(names, markdownIn(repo, path.Join(home, folder), 1)...)
		}
	}
	var files []string
	for _, name := range names {
		if target, ok := repo.Resolve(name); ok && !slices.Contains(files, target) && path.Base(target) != "README.md" {
			files = append(files, target)
		}
	}
	return files
}

func skillsIn(repo Repo, dir string, depth int) []string {
	var names []string
	entries, _ := fs.ReadDir(repo.Tree, dir) // most of the folders asked for do not exist
	for _, entry := range entries {
		folder := path.Join(dir, entry.Name())
		if name := repo.spelled(path.Join(folder, skillFile)); repo.Exists(name) {
			names = append(names, name)
		} else if depth > 0 && !entry.Type().IsRegular() {
			names = append(names, skillsIn(repo, folder, depth-1)...)
		}
	}
	return names
}

// skillName is the name that a file's place gives it.
func skillName(file string) string {
	if IsSkill(file) {
		return path.Base(path.Dir(file))
	}
	name, _, _ := strings.Cut(path.Base(file), ".")
	return name
}

// namedSkill finds the canonical copy of a tracked skill by its name, its command or any path to it.
func namedSkill(repo Repo, reference string) (Skill, bool) {
	if reference == "" {
		return Skill{}, false
	}
	reference = strings.ReplaceAll(reference, `\`, "/")
	name := strings.TrimPrefix(path.Base(reference), "$")
	if IsMarkdown(reference) {
		name = skillName(reference)
	}
	// "group:name" is a command in a folder or a plugin's skill, which only the plugin's own repository tracks.
	group, short, qualified := strings.Cut(name, ":")
	fromPlugin := strings.Contains(reference, "/plugins/cache/")
	skills := Skills(repo)
	at := slices.IndexFunc(skills, func(skill Skill) bool {
		isPlugin := !strings.HasPrefix(skill.Path, ".")
		if qualified && skill.Name != name {
			return skillName(skill.Path) == short && (isPlugin || path.Base(path.Dir(skill.Path)) == group)
		}
		return (isPlugin || !fromPlugin) && (strings.EqualFold(skill.Name, name) || skillName(skill.Path) == name)
	})
	if at >= 0 {
		return skills[at], true
	}
	if doc := repo.Document(reference); doc != nil && IsSkill(doc.Path) {
		return Skill{Path: doc.Path, Name: name}, true
	}
	return Skill{}, false
}
