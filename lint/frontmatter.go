package lint

import (
	"fmt"
	"strings"

	"harness/retro"
	"harness/route"
)

// frontMatter checks what agents need to list a skill. Commands and subagents are read leniently, so they are left alone.
func frontMatter(s survey) []Problem {
	var problems []Problem
	for _, doc := range s.skills {
		if !route.IsSkill(doc.Path) || !doc.IsText() || doc.Unread != nil { // encodings names the cause
			continue
		}
		report := func(key, format string, args ...any) {
			problems = append(problems, Problem{Path: doc.Path, Line: keyLine(doc, key), Rule: "front-matter", Message: fmt.Sprintf(format, args...), subject: key})
		}
		header, err := doc.Header()
		switch {
		case strings.TrimSpace(doc.FrontMatter) == "":
			report("", "the skill has no front matter; open the file with a name and a description between two --- lines")
			continue
		case err != nil:
			report("", `the front matter does not parse (%s); quote a value that holds ": "`, retro.OneLine(err.Error()))
			continue
		case header.Name == "":
			report("name", "the front matter has no name, which the skill format requires")
		case !isSkillName(header.Name):
			report("name", "the name %q must be at most 64 lower-case letters, digits and hyphens", header.Name)
		}
		if strings.TrimSpace(header.Description) == "" {
			report("description", "the front matter has no description, so no agent knows when to use the skill")
		}
	}
	return problems
}

// isSkillName also allows the colon of a plugin's prefix.
func isSkillName(name string) bool {
	return len(name) <= 64 && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-:") == ""
}

// keyLine is the line of a key of the front matter, or 1.
func keyLine(doc *route.Document, key string) int {
	for i, line := range strings.Split(doc.FrontMatter, "\n") {
		if strings.HasPrefix(line, key+":") {
			return i + 2
		}
	}
	return 1
}
