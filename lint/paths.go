package lint

import (
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"harness/route"
	"harness/route/markdown"
)

var (
	pathShape = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\./)?(?:\.?[\w][\w.-]*/)+(?:[\w.-]*\w\.[a-z][a-z0-9]{0,5})?$`)
	})
	placeholder = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:^|[/_.-])(?:foo|bar|baz|x+|my\w*|your\w*|example|some\w*|name|new|path|file|N+|yyyy|\w+name)(?:$|[/_.-])`)
	})
	// hedge marks text that does not claim that what it names is there now.
	hedge = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:e\.g|for example|examples?|such as|like|if|unless|optional\w*|never|not|no|don['’]t|avoid|instead of|creat\w+|new|` +
			`generat\w+|writ\w+ (?:\w+ ){0,3}(?:to|in|under)|writes|sav\w+|outputs?|produc\w+|emits?|stor\w+|remov\w+|delet\w+|old|legacy|former\w*|renamed|moved|was|were|\w*ignored|planned|future|will|would|upstream|that repo\w*|user-level|alias)\b|例|生成|创建|不`)
	})
)

// missingPaths finds files that the text names and the repository lacks.
func missingPaths(s survey) []Problem {
	var problems []Problem
	for _, doc := range s.documents() {
		isSkill := slices.Contains(s.skills, doc)
		var seen []string
		report := func(reference markdown.Reference, name string) {
			if !slices.Contains(seen, name) && !s.isAccountedFor(doc, name) {
				seen = append(seen, name)
				problems = append(problems, Problem{
					Path: doc.Path, Line: reference.Line, Rule: "missing-path", subject: name,
					Message: fmt.Sprintf("%s does not exist; correct the path or remove it", name),
				})
			}
		}
		for _, reference := range s.unsettled(doc.References) {
			if name := namedPath(reference); name != "" && (reference.Kind == markdown.Link || s.isClaimed(doc, name, isSkill)) {
				report(reference, name)
			}
		}
		if !isSkill {
			for _, imported := range s.unsettled(doc.Imports()) {
				report(imported, imported.Text)
			}
		}
	}
	return problems
}

// namedPath returns the path that a reference says is there, or "".
func namedPath(reference markdown.Reference) string {
	name, _, _ := strings.Cut(reference.Text, "#")
	switch reference.Kind {
	case markdown.Link:
		name, err := url.PathUnescape(name)
		if err == nil && path.Ext(name) != "" && !strings.ContainsAny(name, ":?{}<>$*~@") && !strings.HasPrefix(name, "/") && !placeholder().MatchString(name) {
			return name
		}
	case markdown.CodeSpan:
		if pathShape().MatchString(name) && !placeholder().MatchString(name) && !isHedged(reference) {
			return name
		}
	}
	return ""
}

func isHedged(reference markdown.Reference) bool {
	for _, sentence := range markdown.Sentences(reference.Context) {
		if strings.Contains(sentence, reference.Text) && hedge().MatchString(markdown.WithoutCode(sentence)) {
			return true
		}
	}
	return hedge().MatchString(reference.Section.Title)
}

// isClaimed reports whether a path in code is meant as one of this repository. Skills are often written for any
// project, so there the file's folder must exist.
func (s survey) isClaimed(doc *route.Document, name string, isSkill bool) bool {
	name = strings.TrimPrefix(name, "./")
	anchor, _, _ := strings.Cut(name, "/")
	switch isFolder := strings.HasSuffix(name, "/"); {
	case isSkill && isFolder:
		return false
	case isSkill:
		return s.repo.Exists(path.Join(path.Dir(doc.Path), path.Dir(name))) ||
			strings.Count(name, "/") > 1 && !strings.HasPrefix(name, ".") && s.repo.Exists(path.Dir(name))
	case !isFolder && slices.Contains([]string{"docs", "scripts", "src"}, anchor):
		return true
	}
	return s.repo.Exists(anchor) || s.repo.Exists(path.Join(path.Dir(doc.Path), anchor))
}

// isAccountedFor reports whether the path exists from some folder, or is one that git does not track.
func (s survey) isAccountedFor(doc *route.Document, name string) bool {
	candidates := []string{path.Clean(name), path.Join(path.Dir(doc.Path), name)}
	if !fs.ValidPath(candidates[1]) || slices.ContainsFunc(candidates, s.repo.Exists) {
		return true
	}
	if slices.ContainsFunc(candidates, func(candidate string) bool { return isUntracked(s.repo, candidate) }) {
		return true
	}
	tail := "/" + strings.TrimLeft(strings.ReplaceAll(path.Clean(name), "../", ""), "/")
	return slices.ContainsFunc(s.repo.Paths(), func(file string) bool {
		return strings.HasSuffix("/"+file, tail) || strings.Contains(file, tail+"/")
	})
}

// isUntracked reports whether a path is ignored or lies in a submodule.
func isUntracked(repo route.Repo, name string) bool {
	parts := strings.Split(name, "/")
	modules, _ := fs.ReadFile(repo.Tree, ".gitmodules") // most repositories have none
	var patterns []gitignore.Pattern
	for depth := range parts {
		if strings.Contains(strings.ReplaceAll(string(modules), "\r", "")+"\n", "= "+path.Join(parts[:depth+1]...)+"\n") {
			return true
		}
		content, _ := fs.ReadFile(repo.Tree, path.Join(path.Join(parts[:depth]...), ".gitignore")) // as do most folders
		for line := range strings.Lines(strings.TrimPrefix(string(content), "\ufeff")) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				patterns = append(patterns, gitignore.ParsePattern(line, parts[:depth]))
			}
		}
	}
	return gitignore.NewMatcher(patterns).Match(parts, true)
}
