package route

import (
	"io/fs"
	"path"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// isIgnored reports whether the repository's .gitignore files keep a file out, so that a pull request must not add it.
func isIgnored(repo Repo, name string) bool {
	parts := strings.Split(name, "/")
	var patterns []gitignore.Pattern
	for depth := range parts {
		content, _ := fs.ReadFile(repo.Tree, path.Join(path.Join(parts[:depth]...), ".gitignore")) // most folders have none
		for line := range strings.Lines(string(content)) {
			if line = strings.TrimRight(line, "\r\n"); line != "" && line[0] != '#' {
				patterns = append(patterns, gitignore.ParsePattern(line, parts[:depth]))
			}
		}
	}
	return gitignore.NewMatcher(patterns).Match(parts, false)
}
