package autonomy

import (
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"harness/lint"
	"harness/retro"
	"harness/route"
	"harness/route/markdown"
)

// Commit is one commit of a pull request, as git holds it.
type Commit struct {
	Message string
	Files   []FileChange
}

// FileChange is a changed file. Its mode is 0 on the side where it is absent.
type FileChange struct {
	route.Edit
	BeforeMode, AfterMode fs.FileMode
}

var (
	// Agents run !`command` and ```! blocks when they load a skill.
	inlineShell = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(^|\\s)!`|```!") })
	importWord  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\s)@(\S+)`) })
)

// categories lists the homes that a commit writes to. The line that points agents to a skill or a page is part of
// that skill or page.
func (c Commit) categories(repo route.Repo) []retro.Target {
	var categories []retro.Target
	for _, file := range c.Files {
		home := route.HomeOf(repo, file.Path, ".")
		if home != "" && (home != retro.Agents || !c.onlyPoints(file)) {
			categories = append(categories, home)
		}
	}
	if len(categories) == 0 {
		return []retro.Target{retro.Agents}
	}
	return categories
}

func (c Commit) onlyPoints(from FileChange) bool {
	lines := slices.DeleteFunc(route.AddedLines(from.Before, from.After), func(line string) bool { return strings.HasPrefix(line, "#") })
	return len(lines) == 1 && slices.ContainsFunc(c.Files, func(to FileChange) bool {
		return to.Path != from.Path && strings.Contains(lines[0], to.Path)
	})
}

// enforcement says what makes a change more than words, or returns "".
func (f FileChange) enforcement() string {
	added := route.AddedLines(f.Before, f.After)
	folders := strings.Split(strings.ToLower(path.Dir(f.Path)), "/")
	switch {
	case !route.IsMarkdown(f.Path):
		return "is not Markdown"
	case slices.ContainsFunc(folders, isEnforcementFolder):
		return "is in a folder of checks, hooks or scripts"
	case !f.AfterMode.IsRegular() || f.AfterMode&0o111 != 0:
		return "is a link or a program"
	case f.changesSettings():
		return "changes front matter, which can grant tools or add hooks"
	case slices.ContainsFunc(added, inlineShell().MatchString):
		return "adds a command that agents run when they load the file"
	case slices.ContainsFunc(added, importsFile):
		return "makes agents load another file"
	}
	return ""
}

func isEnforcementFolder(name string) bool {
	return slices.Contains([]string{".harness", "workflows", "hooks", ".githooks", ".husky", "scripts"}, name)
}

// changesSettings lets only a new file have front matter, and there only a name and a description.
func (f FileChange) changesSettings() bool {
	after := markdown.Parse(f.After).FrontMatter
	if f.BeforeMode != 0 {
		return after != markdown.Parse(f.Before).FrontMatter
	}
	decoder := yaml.NewDecoder(strings.NewReader(after))
	decoder.KnownFields(true)
	return after != "" && decoder.Decode(&struct{ Name, Description string }{}) != nil
}

func importsFile(line string) bool {
	return slices.ContainsFunc(importWord().FindAllStringSubmatch(markdown.WithoutCode(line), -1), func(match []string) bool {
		return match[1] != "AGENTS.md"
	})
}

// weakening says what a change takes away, or returns "".
func (f FileChange) weakening() string {
	if f.AfterMode == 0 {
		return "is deleted"
	}
	if !keepsLines(f.Before, f.After) {
		return "loses, changes or moves a line"
	}
	for _, line := range route.AddedLines(f.Before, f.After) {
		// Either would turn the rules after it into something that is not read as rules.
		if strings.Count(markdown.WithoutCode(line), "<!--") > strings.Count(line, "-->") || f.BeforeMode != 0 && isFence(line) {
			return "gains a line that can hide those after it"
		}
		if concerns := lint.Concerns(route.Change{Lesson: retro.Lesson{Rule: line}, Edits: []route.Edit{f.Edit}}); len(concerns) > 0 {
			return "gains a line that loosens the rules: " + concerns[0].Message
		}
	}
	return ""
}

func isFence(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

// keepsLines reports whether after holds every line of before, in order.
func keepsLines(before, after []byte) bool {
	rest := slices.Collect(bytes.Lines(after))
	for line := range bytes.Lines(before) {
		if line = bytes.TrimRight(line, "\r\n"); len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		at := slices.IndexFunc(rest, func(other []byte) bool { return bytes.Equal(bytes.TrimRight(other, "\r\n"), line) })
		if at < 0 {
			return false
		}
		rest = rest[at+1:]
	}
	return true
}

// diff renders the commit with its files in the given order, which is that in which the auditor saw them.
func (c Commit) diff(order []string) string {
	edits := make([]route.Edit, len(c.Files))
	for i, file := range c.Files {
		edits[i] = file.Edit
	}
	slices.SortStableFunc(edits, func(a, b route.Edit) int { return slices.Index(order, a.Path) - slices.Index(order, b.Path) })
	return route.Diff(edits)
}
