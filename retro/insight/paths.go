package insight

import (
	"path"
	"strings"

	"harness/retro/session"
)

func (r *Record) relative(name string) string {
	if name = slashed(name); name == "" {
		return ""
	}
	if !isOutside(name) {
		name = path.Join(slashed(r.ref.Dir), name)
	}
	if inside, ok := strings.CutPrefix(name, r.root+"/"); ok && r.root != "" {
		return inside
	}
	return name
}

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

func isOutside(name string) bool {
	return path.IsAbs(name) || strings.HasPrefix(name, "~") || strings.Contains(name, ":/")
}

// isCode reports whether a change to the file calls for a test or a build.
func isCode(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return !among(extension, "", ".md", ".mdx", ".mdc", ".txt", ".rst", ".log", ".gitignore", ".json", ".yml", ".yaml", ".toml", ".csv", ".svg")
}

// SkillOf names the skill or command whose file this is, or returns nothing.
func SkillOf(name string) string {
	dir, file := path.Split(name)
	switch {
	case file == "SKILL.md" && dir != "":
		return path.Base(dir)
	case strings.HasSuffix(dir, "/commands/") && strings.HasPrefix(path.Base(path.Dir(path.Clean(dir))), ".") && path.Ext(file) == ".md":
		return strings.TrimSuffix(file, ".md")
	}
	return ""
}

// fullName puts a skill's plugin before its name, as hosts do in some places and not in others.
func fullName(skill *session.Skill) string {
	_, inCache, _ := strings.Cut(slashed(skill.Path), "/plugins/cache/")
	if folders := strings.Split(inCache, "/"); len(folders) > 2 && !strings.Contains(skill.Name, ":") {
		return folders[1] + ":" + skill.Name // after the marketplace
	}
	return skill.Name
}
