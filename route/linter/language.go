package linter

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"harness/retro"
	"harness/templates"
)

// language is what tells one language's lessons from another's. Patterns are regular expressions.
type language struct {
	name, linters string
	extensions    []string
	manifests     []string
	// words in a rule name the language or its tools.
	words string
	// imports and rules match the possible values of those recipes, and own matches values that only it has.
	imports, rules, own string
}

const (
	golang     = "Go"
	python     = "Python"
	javascript = "JavaScript"
)

func languages() []language {
	return []language{{
		name: golang, linters: "golangci-lint", extensions: []string{".go"}, manifests: []string{"go.mod"},
		words:   `\b(Go|(?i:golang|golangci))\b`,
		imports: `^\w[\w./~-]*$`, rules: `^[a-z][a-z0-9_]+$`,
		own: `^([\w-]+\.[a-z]{2,}/.+|panic|println|(fmt|errors|ioutil|log|os|time|context|http|reflect|strings|t)\.[A-Z]\w*)$`,
	}, {
		name: python, linters: "Ruff", extensions: []string{".py"}, manifests: []string{"pyproject.toml", "requirements.txt"},
		words:   `(?i)\b(python|ruff|pytest)\b`,
		imports: `^\w+(\.\w+)*$`, rules: `^[A-Z]+[0-9]{3,4}$`,
		own: `^(print|breakpoint|os\.[a-z].*|(typing|datetime|subprocess|pickle|unittest|logging|sys|asyncio|urllib|pdb)(\..+)?)$`,
	}, {
		name: javascript, linters: "ESLint or Biome", manifests: []string{"package.json"},
		extensions: []string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"},
		words:      `(?i)\b(javascript|typescript|eslint|biome|react|node)\b`,
		imports:    `.`, rules: `^([a-z@]\w*[A-Z/-][\w@/-]*|camelcase|complexity|curly|eqeqeq|indent|quotes|radix|semi|strict|yoda)$`,
		own: `^(@.+|node:.+|no-.+|(no|use)[A-Z]\w+|fetch|alert|(console|window|document|process|localStorage|JSON|Math|Date)(\..+)?)$`,
	}}
}

// chooseLanguage finds the language that a lesson is about. It weighs every language of the repository, linted or
// not: a ban on a JavaScript package must not end up in a Python linter, where it would pass its proof and do nothing.
func (r request) chooseLanguage() (language, error) {
	type candidate struct {
		language
		signs, files int
	}
	var found []candidate
	for _, r.language = range languages() {
		if files := len(r.sources()); r.fits() && (files > 0 || r.hasLinter()) {
			found = append(found, candidate{r.language, r.signs(), files})
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Or(b.signs-a.signs, b.files-a.files) })
	const dominant = 4 // times as many files, where nothing else tells
	switch {
	case len(found) == 0 || found[0].signs < 0:
		return language{}, fmt.Errorf("%s fits none of the repository's Go, Python or JavaScript code", r.value)
	case len(found) > 1 && found[0].signs == found[1].signs && found[0].files <= dominant*found[1].files:
		return language{}, fmt.Errorf("%s could be %s or %s, and the lesson does not say which", r.value, found[0].name, found[1].name)
	}
	return found[0].language, nil
}

func (r request) fits() bool {
	switch r.kind {
	case retro.EnableRule:
		return matches(r.language.rules, r.value)
	case retro.ForbidCall:
		return matches(`^[\w$./-]+$`, r.value)
	}
	if first, _, nested := strings.Cut(r.value, "/"); r.language.name == golang {
		return matches(r.language.imports, r.value) &&
			(nested && strings.Contains(first, ".") || slices.Contains(goStandard(), r.value) || r.inManifest(`module\s+`, first))
	}
	return matches(r.language.imports, r.value)
}

func (r request) hasLinter() bool {
	return slices.ContainsFunc(tools(), func(t tool) bool {
		if t.language != r.language.name {
			return false
		}
		config, _ := r.configOf(t)
		return config != ""
	})
}

// signs counts what speaks for the request's language, less what speaks for another.
func (r request) signs() (signs int) {
	if matches(r.language.words, r.message) {
		signs += 3
	}
	for _, l := range languages() {
		if matches(l.own, r.value) && l.name == r.language.name {
			signs += 2
		} else if matches(l.own, r.value) {
			signs -= 2
		}
	}
	if pkg, _, _ := strings.Cut(strings.ReplaceAll(r.value, ".", "/"), "/"); r.inManifest(`(^|["'])`, pkg) {
		signs++
	}
	return signs
}

// inManifest reports whether one of the language's lists of dependencies has the name, after the given pattern.
func (r request) inManifest(before, name string) bool {
	pattern := regexp.MustCompile(`(?m)` + before + regexp.QuoteMeta(name) + `($|[^\w-])`)
	return name != "" && slices.ContainsFunc(r.tree.Paths(), func(file string) bool {
		if !slices.Contains(r.language.manifests, path.Base(file)) || isForeign(file) {
			return false
		}
		manifest, _ := fs.ReadFile(r.tree, file) // one that cannot be read names nothing
		return pattern.Match(manifest)
	})
}

// goStandard lists the import paths of Go's standard library.
func goStandard() []string { return strings.Fields(templates.GoPackages) }
