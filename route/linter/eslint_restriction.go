package linter

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"harness/retro"
	"harness/route/edit"
)

// restriction is one way to forbid something: an entry in the options of a core rule.
type restriction struct {
	rule  string
	entry edit.Map
	// subpaths is the pattern that goes with the ban of a package, if any.
	subpaths edit.Map
}

// setting is the rule with this restriction alone.
func (r restriction) setting() []any {
	if r.subpaths == nil {
		return []any{"error", r.entry}
	}
	return []any{"error", fields("paths", []any{r.entry}, "patterns", []any{r.subpaths})}
}

// subpaths returns the pattern that bans lodash/get along with lodash, unless such a path is what the lesson asks for.
func (c *Check) subpaths() edit.Map {
	if !matches(`^(@[\w.-]+/)?\w[\w.-]*$`, c.value) || strings.Contains(c.message, c.value+"/") {
		return nil
	}
	return fields("group", []string{c.value + "/**"}, "message", c.message)
}

// restrictions lists the rule that is made for the recipe, if one is, and then the rule that can forbid anything.
func (e *eslint) restrictions() []restriction {
	by := func(rule string, pairs ...any) restriction {
		return restriction{rule: "no-restricted-" + rule, entry: fields(append(pairs, "message", e.message)...)}
	}
	syntax := func(format string, args ...any) restriction {
		return by("syntax", "selector", fmt.Sprintf(format, args...))
	}
	parts := strings.Split(e.value, ".")
	switch {
	case e.kind == retro.ForbidImport && e.usesRequire():
		return []restriction{syntax("CallExpression[callee.name='require'][arguments.0.value='%s']", e.value)}
	case e.kind == retro.ForbidImport:
		imports := by("imports", "name", e.value)
		imports.subpaths = e.subpaths()
		return []restriction{imports, syntax("ImportDeclaration[source.value='%s']", e.value)}
	case isBrowserOrNodeGlobal(e.value):
		return []restriction{by("globals", "name", e.value), syntax(":matches(CallExpression, NewExpression)[callee.name='%s']", e.value)}
	case len(parts) == 1:
		return []restriction{syntax("CallExpression[callee.name='%s']", e.value)}
	case len(parts) == 2 && parts[0] == "":
		return []restriction{by("properties", "property", parts[1]), syntax("MemberExpression[property.name='%s']", parts[1])}
	}
	selector, at := "MemberExpression", ""
	for _, name := range slices.Backward(parts[1:]) {
		selector, at = selector+"["+at+"property.name='"+name+"']", at+"object."
	}
	general := syntax("%s[%sname='%s']", selector, at, parts[0])
	if len(parts) > 2 {
		return []restriction{general}
	}
	return []restriction{by("properties", "object", parts[0], "property", parts[1]), general}
}

func isBrowserOrNodeGlobal(name string) bool {
	return slices.Contains(strings.Fields(`alert atob btoa Buffer confirm console Date document eval event fetch isFinite isNaN
		localStorage parseFloat parseInt process prompt sessionStorage setInterval setTimeout window XMLHttpRequest`), name)
}

// usesRequire reports whether the code is CommonJS, whose imports no-restricted-imports does not see.
func (e *eslint) usesRequire() bool {
	code, _ := fs.ReadFile(e.tree, e.samples()[0]) // without code, modules are the default
	return matches(`\brequire\(|\bmodule\.exports\b`, string(code)) && !matches(`(?m)^(import|export)\b`, string(code))
}

// repeats reports whether an existing entry forbids the same thing.
func (r restriction) repeats(entry any) bool {
	known, ok := entry.(map[string]any)
	if !ok {
		return entry == r.entry[0].Value
	}
	differs := func(pair edit.Pair) bool { return pair.Key != "message" && known[pair.Key] != pair.Value }
	return known["importNames"] == nil && !slices.ContainsFunc(r.entry, differs)
}
