package provenance

import (
	"io/fs"
	"path"
	"regexp"
	"strings"
)

// maxTemplate keeps a body well under GitHub's limit of 65,536 characters.
const maxTemplate = 20_000

// RepoTemplate returns the repository's pull request template, from the places where GitHub looks, or nothing.
func RepoTemplate(files fs.FS) string {
	for _, dir := range []string{".github", ".", "docs"} {
		entries, _ := fs.ReadDir(files, dir) // the folder need not exist
		for _, entry := range entries {
			name := strings.ToLower(entry.Name())
			if strings.TrimSuffix(name, path.Ext(name)) != "pull_request_template" {
				continue
			}
			if content, err := fs.ReadFile(files, path.Join(dir, entry.Name())); err == nil && len(content) <= maxTemplate {
				return string(content)
			}
		}
	}
	return ""
}

// form is a repository's template, cut where the description belongs.
type form struct {
	before, after string
	// level is that of the heading that asks for the description, or 0.
	level int
}

// parseForm drops the template's advice to authors, and keeps its headings and checklists as they are: harness
// ticks no box for the person.
func parseForm(repoTemplate string) form {
	text := strings.NewReplacer("\r\n", "\n", "\ufeff", "").Replace(repoTemplate)
	if text == "" {
		return form{}
	}
	text = regexp.MustCompile(`(?s)<!--.*?(-->|\z)`).ReplaceAllString(text, "")
	text = regexp.MustCompile(`\n\s*\n`).ReplaceAllString(text, "\n\n")
	description := regexp.MustCompile(`(?im)^(#{1,6}) [^\w\n]*(summary|description|describe|overview|what|(proposed )?changes|purpose).*\n?`)
	at := description.FindStringSubmatchIndex(text)
	if at == nil {
		return form{after: text}
	}
	return form{before: text[:at[1]], after: text[at[1]:], level: at[3] - at[2]}
}

func (f form) sectionLevel() int { return min(max(f.level+1, 2), 6) }

func (f form) fill(sections string) string {
	return strings.TrimSpace(strings.TrimSpace(f.before) + "\n\n" + strings.TrimSpace(sections) + "\n\n" + strings.TrimSpace(f.after))
}
