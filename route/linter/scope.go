package linter

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// globsOf turns the paths of a lesson about dir into globs that start at the repository's top.
func globsOf(tree Tree, dir string, paths []string) ([]string, error) {
	globs := slices.Clone(paths)
	for i, glob := range globs {
		glob = path.Clean(glob)
		if !fs.ValidPath(glob) || !doublestar.ValidatePattern(glob) || glob[0] == '!' {
			return nil, fmt.Errorf("%q is not a glob inside the repository", glob)
		}
		if info, err := fs.Stat(tree, glob); err == nil && info.IsDir() {
			glob = path.Join(glob, "**")
		} else if err != nil && !strings.Contains(glob, "/") {
			glob = path.Join(dir, "**", glob)
		}
		globs[i] = glob
	}
	return globs, nil
}

// literal makes a glob that matches just the one path.
func literal(name string) string {
	return strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, "*", `\*`, "?", `\?`, "!", `\!`).Replace(name)
}

func inside(dir, name string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

func relative(dir, name string) string { return strings.TrimPrefix(name, dir+"/") }

// isForeign reports whether a file is a fixture, or someone else's code.
func isForeign(name string) bool {
	for part := range strings.SplitSeq(path.Dir(name), "/") {
		switch part {
		case "vendor", "_vendor", "node_modules", "third_party", "testdata", "fixtures", "__fixtures__":
			return true
		}
	}
	return false
}

// sources lists the language's files that are in scope.
func (r request) sources() []string {
	var files []string
	for _, name := range r.tree.Paths() {
		matched := func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) }
		if slices.Contains(r.language.extensions, path.Ext(name)) && !isForeign(name) &&
			(len(r.scope) == 0 || slices.ContainsFunc(r.scope, matched)) && !slices.ContainsFunc(r.allowed, matched) {
			files = append(files, name)
		}
	}
	return files
}

// configOf returns the tool's configuration that governs the whole scope, or else the one that governs most of it,
// and the ones below it.
func (r request) configOf(t tool) (config string, nested []string) {
	byDir := map[string]string{}
	for _, name := range r.tree.Paths() {
		rank, dir := slices.Index(t.configs, path.Base(name)), path.Dir(name)
		if rank < 0 || isForeign(name) || byDir[dir] != "" && slices.Index(t.configs, path.Base(byDir[dir])) < rank {
			continue
		}
		if t.lints == nil || t.lints(read(r.tree, name)) {
			byDir[dir] = name
		}
	}
	if len(byDir) == 0 && t.unconfigured != nil {
		return t.unconfigured(r.tree), nil
	}
	sources, best := r.sources(), -1
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		governed := 0
		for _, name := range sources {
			if inside(dir, name) {
				governed++
			}
		}
		// Of two that cover as much, the linter reads the deeper one.
		if governed > 0 && governed >= best || len(sources) == 0 && dir == "." {
			config, best = byDir[dir], governed
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		governs := func(name string) bool { return inside(dir, name) }
		if byDir[dir] != config && inside(path.Dir(config), dir) && slices.ContainsFunc(sources, governs) {
			nested = append(nested, byDir[dir])
		}
	}
	return config, nested
}

// only returns the scope as globs that start at dir; there are none if it takes in all of dir.
func (c *Check) only(dir string) []string {
	var globs []string
	for _, glob := range c.scope {
		base, rest := doublestar.SplitPattern(glob)
		wholeLanguage := slices.Equal(c.language.extensions, []string{strings.TrimPrefix(rest, "**/*")})
		if inside(base, dir) && (rest == "**" || rest == "**/*" || wholeLanguage) {
			return nil
		}
		globs = append(globs, relative(dir, glob))
	}
	return globs
}

// except returns the baseline and the allowed places as globs that start at the configuration's folder.
func (c *Check) except() []string {
	var globs []string
	for _, name := range c.exempt {
		globs = append(globs, literal(relative(c.dir(), name)))
	}
	return append(globs, c.allowedFrom(c.dir())...)
}

func (c *Check) allowedFrom(dir string) []string {
	globs := make([]string, len(c.allowed))
	for i, glob := range c.allowed {
		globs[i] = relative(dir, glob)
	}
	return globs
}

// narrowed reports whether the check leaves out some of the code that its configuration governs.
func (c *Check) narrowed() bool { return len(c.only(c.dir()))+len(c.except()) > 0 }

// governs reports whether the check's configuration is the nearest one to a file.
func (c *Check) governs(name string) bool {
	nearer := func(config string) bool { return inside(path.Dir(config), name) }
	return inside(c.dir(), name) && !slices.ContainsFunc(c.Nested, nearer)
}

// samples picks a few source files in different folders, the most ordinary first, since a linter may skip any one.
func (c *Check) samples() []string {
	byKind := map[string][]string{}
	for _, name := range c.sources() {
		if c.governs(name) && !strings.HasSuffix(name, ".d.ts") {
			byKind[exampleName(name)] = append(byKind[exampleName(name)], name)
		}
	}
	unusual := func(kind string) int {
		return strings.Count(kind, "test") + strings.Count(kind, "spec") + strings.Count(kind, "example") + strings.Count("/"+kind, "/.")
	}
	kinds := slices.SortedFunc(maps.Keys(byKind), func(a, b string) int {
		return cmp.Or(unusual(a)-unusual(b), len(byKind[b])-len(byKind[a]), cmp.Compare(a, b))
	})
	var samples []string
	for _, kind := range kinds[:min(len(kinds), 3)] {
		samples = append(samples, byKind[kind][0])
	}
	if len(samples) == 0 {
		return []string{path.Join(c.dir(), "main"+c.language.extensions[0])}
	}
	return samples
}

// exampleName names a new file that the same globs match as the given one.
func exampleName(beside string) string {
	dir, name := path.Split(beside)
	stem, extensions, _ := strings.Cut(strings.TrimLeft(name, "."), ".")
	if strings.HasPrefix(stem, "test_") {
		dir += "test_"
	}
	if strings.HasSuffix(stem, "_test") {
		return dir + "harness_example_test." + extensions
	}
	return dir + "harness_example." + cmp.Or(extensions, stem)
}
