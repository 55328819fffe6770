package linter

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"harness/retro"
	"harness/route/edit"
)

func eslintTool() tool {
	return tool{name: "eslint", language: javascript, open: openESLint, configs: []string{
		"eslint.config.js", "eslint.config.mjs", "eslint.config.cjs", "eslint.config.ts", "eslint.config.mts", "eslint.config.cts",
		".eslintrc.js", ".eslintrc.cjs", ".eslintrc.yaml", ".eslintrc.yml", ".eslintrc.json", ".eslintrc",
	}}
}

type eslint struct {
	*Check
	doc  *document
	flat bool
	// blocks are the entries of a flat file, or the top level and the overrides of an eslintrc file.
	blocks []eslintBlock
}

type eslintBlock struct {
	at    edit.Path
	rules map[string]any
	// everywhere is false for a block that is limited to some folders or files.
	everywhere bool
}

func openESLint(c *Check, doc *document) (driver, error) {
	c.RunsCode = true // even a JSON file loads the plugins and parsers that it names
	e := &eslint{Check: c, doc: doc, flat: strings.HasPrefix(path.Base(doc.name), "eslint.config.")}
	var root any
	if err := doc.decode(&root); err != nil {
		return nil, err
	}
	entries, isList := root.([]any)
	if e.flat && !isList {
		return nil, errors.New("it exports one object, not a list of them")
	}
	var at edit.Path
	if top, _ := root.(map[string]any); !e.flat {
		e.blocks = []eslintBlock{newESLintBlock(nil, top)}
		entries, _ = top["overrides"].([]any)
		at = edit.Path{"overrides"}
	}
	for i, entry := range entries {
		block, _ := entry.(map[string]any)
		e.blocks = append(e.blocks, newESLintBlock(at.To(i), block))
	}
	return e, nil
}

func newESLintBlock(at edit.Path, block map[string]any) eslintBlock {
	rules, _ := block["rules"].(map[string]any)
	globs, isList := block["files"].([]any)
	partial := func(glob any) bool { return !matches(`^\*\*/\*\.[^./]+$`, fmt.Sprint(glob)) }
	everywhere := block["files"] == nil || isList && !slices.ContainsFunc(globs, partial)
	return eslintBlock{at, rules, everywhere && block["ignores"] == nil && block["excludedFiles"] == nil}
}

// setting returns the blocks that set a rule. seen is false if the file also names the rule where it cannot be edited.
func (e *eslint) setting(rule string) (blocks []eslintBlock, seen bool) {
	for _, block := range e.blocks {
		if block.rules[rule] != nil {
			blocks = append(blocks, block)
		}
	}
	mentions := 0
	for _, key := range []string{`'` + rule + `':`, `"` + rule + `":`, " " + rule + ":"} {
		mentions += strings.Count(string(e.doc.src), key)
	}
	return blocks, mentions <= len(blocks)
}

// restriction is one way to forbid something: an entry in the options of a core rule.
type restriction struct {
	rule  string
	entry edit.Map
}

// restrictions lists the rule that is made for the recipe, if one is, and then the rule that can forbid anything.
func (e *eslint) restrictions() []restriction {
	by := func(rule string, pairs ...any) restriction {
		return restriction{"no-restricted-" + rule, fields(append(pairs, "message", e.message)...)}
	}
	syntax := func(format string, args ...any) restriction {
		return by("syntax", "selector", fmt.Sprintf(format, args...))
	}
	parts := strings.Split(e.value, ".")
	switch {
	case e.kind == retro.ForbidImport && e.usesRequire():
		return []restriction{syntax("CallExpression[callee.name='require'][arguments.0.value='%s']", e.value)}
	case e.kind == retro.ForbidImport:
		return []restriction{by("imports", "name", e.value), syntax("ImportDeclaration[source.value='%s']", e.value)}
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

// edit never sets a rule that the file sets already, because later options replace earlier ones.
func (e *eslint) edit() error {
	if e.kind == retro.EnableRule {
		return e.enableRule()
	}
	e.mark = e.message
	var taken []string
	for _, r := range e.restrictions() {
		e.Rule = r.rule
		blocks, seen := e.setting(r.rule)
		if seen && len(blocks) == 0 {
			e.addRule([]any{"error", r.entry}, len(e.blocks), "")
			return nil
		}
		if seen && len(blocks) == 1 && blocks[0].everywhere {
			if done, err := e.extend(blocks[0], r); done {
				return err
			}
		}
		taken = append(taken, r.rule)
	}
	return fmt.Errorf("one more setting of %s would replace the options that it has there", strings.Join(taken, " or "))
}

// extend adds an entry to a rule's options, if they are written out and the entry is to hold wherever they do.
func (e *eslint) extend(block eslintBlock, r restriction) (done bool, err error) {
	at := block.at.To("rules", r.rule)
	setting, _ := block.rules[r.rule].([]any)
	if len(setting) == 0 || !isError(setting[0]) {
		return false, nil
	}
	entries := setting[1:]
	if r.rule == "no-restricted-imports" && len(entries) == 1 {
		if options, ok := entries[0].(map[string]any); ok && options["name"] == nil {
			if entries, ok = options["paths"].([]any); !ok && options["paths"] != nil {
				return false, nil
			}
			at = at.To(1, "paths")
		} else if strings.HasPrefix(fmt.Sprint(entries[0]), "${") {
			return false, nil
		}
	}
	if slices.ContainsFunc(entries, r.repeats) {
		return true, e.errEnforced()
	}
	if !e.narrowed() {
		e.doc.append(at, r.entry)
	}
	return !e.narrowed(), nil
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

func isError(severity any) bool { return severity == "error" || severity == 2.0 }

// enableRule gives only a severity, which keeps the rule's options, and leaves the exceptions for some files in force.
func (e *eslint) enableRule() error {
	e.Rule = e.value
	if matches(`[A-Z]`, e.Rule) {
		return fmt.Errorf("%s is not the name of an ESLint rule", e.Rule)
	}
	blocks, _ := e.setting(e.Rule)
	index := len(e.blocks)
	for _, block := range slices.Backward(blocks) {
		at, severity := block.at.To("rules", e.Rule), block.rules[e.Rule]
		if setting, _ := severity.([]any); len(setting) > 0 {
			at, severity = at.To(0), setting[0]
		}
		switch {
		case !block.everywhere:
			index = block.at[len(block.at)-1].(int)
			continue
		case isError(severity):
			return e.errEnforced()
		case !e.narrowed():
			e.doc.set(at, "error")
			return nil
		}
		break
	}
	e.addRule("error", index, e.message)
	return nil
}

// addRule sets the rule in a block of its own at the given index, or at the top level of an eslintrc file.
func (e *eslint) addRule(setting any, index int, comment string) {
	setting = edit.Commented{Comment: comment, Value: setting}
	only, ignores, list := e.only(e.dir()), "ignores", edit.Path{}
	if !e.flat {
		if !e.narrowed() {
			e.doc.set(edit.Path{"rules", e.Rule}, setting)
			return
		}
		ignores, list = "excludedFiles", edit.Path{"overrides"}
		if len(only) == 0 {
			only = []string{"*"}
		}
	}
	block := fields("files", only)
	if except := e.except(); len(except) > 0 {
		for i, glob := range except {
			if !e.flat && !strings.Contains(glob, "/") {
				except[i] = "./" + glob // a bare name would match in every folder
			}
		}
		block = append(block, fields(ignores, edit.Commented{Comment: e.baselineNote(), Value: except})...)
	}
	e.doc.insert(list, index, append(block, fields("rules", fields(e.Rule, setting))...))
}
