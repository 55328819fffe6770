package linter

import (
	"errors"
	"fmt"
	"maps"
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
	// plain is true for an unnamed block that has rules and is limited in no way, not even to some extensions.
	plain bool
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
	plain := rules != nil && !slices.ContainsFunc(slices.Collect(maps.Keys(block)), func(key string) bool {
		return !slices.Contains([]string{"rules", "plugins", "settings", "languageOptions", "linterOptions"}, key)
	})
	return eslintBlock{at, rules, at == nil || everywhere && block["ignores"] == nil && block["excludedFiles"] == nil, plain}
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

// edit adds the entry to every setting of the rule, because later options replace earlier ones.
func (e *eslint) edit() error {
	if e.kind == retro.EnableRule {
		return e.enableRule()
	}
	e.mark = e.message
	var taken []string
	for _, r := range e.restrictions() {
		e.Rule = r.rule
		if done, err := e.restrict(r); done {
			return err
		}
		taken = append(taken, r.rule)
	}
	return fmt.Errorf("one more setting of %s would replace the options that it has there", strings.Join(taken, " or "))
}

// restrict is not done if a setting of the rule cannot take the entry, or would take it where it must not hold.
func (e *eslint) restrict(r restriction) (done bool, err error) {
	blocks, seen := e.setting(r.rule)
	if !seen || len(blocks) > 0 && e.narrowed() {
		return false, nil
	}
	var lists, patterns []edit.Path
	for _, block := range blocks {
		if setting := block.rules[r.rule]; !block.everywhere && (setting == "off" || setting == 0.0) {
			continue // an exception that holds for the new entry too
		}
		at, entries, ok := block.entries(r.rule)
		if !ok {
			return false, nil
		}
		if block.everywhere && slices.ContainsFunc(entries, r.repeats) {
			return true, e.errEnforced()
		} else if !slices.ContainsFunc(entries, r.repeats) {
			lists = append(lists, at)
			if r.subpaths != nil && block.takesPatterns(r.rule) {
				patterns = append(patterns, block.at.To("rules", r.rule, 1, "patterns"))
			}
		}
	}
	for _, at := range lists {
		e.doc.append(at, r.entry)
	}
	for _, at := range patterns {
		e.doc.append(at, r.subpaths)
	}
	if len(blocks) == 0 {
		e.addRule(r.setting(), len(e.blocks), "")
	} else if !slices.ContainsFunc(blocks, func(b eslintBlock) bool { return b.everywhere }) {
		e.addRule(r.setting(), blocks[0].index(), "")
	}
	return true, nil
}

// entries finds the list of things that a rule restricts, if the rule is an error and the list is written out.
func (b eslintBlock) entries(rule string) (at edit.Path, entries []any, ok bool) {
	at = b.at.To("rules", rule)
	setting, _ := b.rules[rule].([]any)
	if len(setting) == 0 || !isError(setting[0]) {
		return nil, nil, false
	}
	if rule != "no-restricted-imports" || len(setting) != 2 {
		return at, setting[1:], true
	}
	if options, ok := setting[1].(map[string]any); ok && options["name"] == nil {
		entries, ok = options["paths"].([]any)
		return at.To(1, "paths"), entries, ok || options["paths"] == nil
	}
	return at, setting[1:], !strings.HasPrefix(fmt.Sprint(setting[1]), "${")
}

// takesPatterns reports whether the rule's options can hold a pattern with a message, which bare names cannot mix with.
func (b eslintBlock) takesPatterns(rule string) bool {
	setting, _ := b.rules[rule].([]any)
	options, ok := setting[len(setting)-1].(map[string]any)
	patterns, isList := options["patterns"].([]any)
	return ok && options["name"] == nil && (isList || options["patterns"] == nil) && !slices.ContainsFunc(patterns, func(pattern any) bool {
		_, bare := pattern.(string)
		return bare
	})
}

// index is the block's place in the list of entries or overrides.
func (b eslintBlock) index() int { return b.at[len(b.at)-1].(int) }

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
			index = block.index()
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

// addRule sets the rule at the top level of an eslintrc file, or at the given index: in the block before it if that
// holds rules for all files, and else in a new one.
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
	oneLine := matches(`rules\W*\{.*\}`, string(e.doc.src)) // options would make that line too long
	if e.flat && !e.narrowed() && index > 0 && e.blocks[index-1].plain && !oneLine {
		e.doc.set(edit.Path{index - 1, "rules", e.Rule}, setting)
		return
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
