package actions

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"harness/route/guard"
)

// Scope is the files that a check of a diff looks at. A glob with a wildcard and no slash holds at any depth.
type Scope struct {
	// Paths is empty for all files.
	Paths, Except []string
}

// Has reports whether the file is in scope. It agrees with what git makes of Pathspecs.
func (s Scope) Has(name string) bool {
	matches := func(glob string) bool {
		glob = anchored(glob)
		return doublestar.MatchUnvalidated(glob, name) || strings.HasPrefix(name, glob+"/")
	}
	return (len(s.Paths) == 0 || slices.ContainsFunc(s.Paths, matches)) && !slices.ContainsFunc(s.Except, matches)
}

// Pathspecs writes the scope for git, as words with spaces between them.
func (s Scope) Pathspecs() (string, error) {
	if err := guard.ValidateGlobs(slices.Concat(s.Paths, s.Except)); err != nil {
		return "", err
	}
	var specs []string
	if len(s.Paths) == 0 {
		specs = append(specs, ".")
	}
	for i, written := range slices.Concat(s.Paths, s.Except) {
		if strings.ContainsAny(written, " \t:") || strings.Count(written, "{") > 3 {
			return "", fmt.Errorf("the path %q cannot be passed to git as one plain word", written)
		}
		for _, glob := range alternatives(written) {
			specs = append(specs, pathspec(anchored(glob), i >= len(s.Paths)))
		}
	}
	return strings.Join(specs, " "), nil
}

func anchored(glob string) string {
	if !strings.ContainsAny(glob, "*?[") {
		glob = "/" + strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
	}
	return guard.Anchor(glob)
}

// pathspec uses git's short forms where they mean the same: there, * crosses slashes.
func pathspec(glob string, excludes bool) string {
	short := strings.TrimSuffix(glob, "/**")
	isShort := !strings.ContainsAny(short, "*?[")
	if suffix, anywhere := strings.CutPrefix(glob, "**/*"); anywhere && !strings.ContainsAny(suffix, "/*?[") {
		short, isShort = "*"+suffix, true
	}
	switch {
	case isShort && excludes:
		return ":!" + short
	case isShort:
		return short
	case excludes:
		return ":(glob,exclude)" + glob
	}
	return ":(glob)" + glob
}

// alternatives expands braces, which git does not know.
func alternatives(glob string) []string {
	open := strings.LastIndex(glob, "{")
	choices, after, closed := strings.Cut(glob[open+1:], "}")
	if open < 0 || !closed {
		return []string{glob}
	}
	var all []string
	for choice := range strings.SplitSeq(choices, ",") {
		all = append(all, alternatives(glob[:open]+choice+after)...)
	}
	return all
}
