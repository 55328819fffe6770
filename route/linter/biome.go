package linter

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"harness/retro"
	"harness/route/edit"
)

func biomeTool() tool {
	return tool{
		name: "biome", language: javascript, open: openBiome, configs: []string{"biome.json", "biome.jsonc"},
		lints: func(doc *document) bool {
			var config biomeConfig
			return doc.decode(&config) != nil || config.Linter.Enabled != false // many use it as a formatter alone
		},
	}
}

type biomeConfig struct {
	Schema  string `json:"$schema"`
	Extends any    `json:"extends"`
	Linter  struct {
		Enabled any            `json:"enabled"`
		Rules   map[string]any `json:"rules"`
	} `json:"linter"`
}

type biome struct {
	*Check
	doc    *document
	config biomeConfig
	v1     bool
	// hasPatterns is true from version 2.2, which can ban the subpaths of a package.
	hasPatterns bool
}

func openBiome(c *Check, doc *document) (driver, error) {
	b := &biome{Check: c, doc: doc}
	err := doc.decode(&b.config)
	manifest, _ := fs.ReadFile(c.tree, path.Join(c.dir(), "package.json")) // the schema may tell instead
	isVersion := func(pattern string) bool {
		return matches(`(/schemas/|"@biomejs/biome":\s*"[~^]?)`+pattern, b.config.Schema+string(manifest))
	}
	b.v1, b.hasPatterns = isVersion(`1\.`), isVersion(`2\.([2-9]|\d\d)`) && !isVersion(`2\.[01]\.`)
	return b, err
}

func (b *biome) edit() error {
	b.mark = b.message
	switch {
	case b.kind == retro.EnableRule:
		b.mark = ""
		return b.enableRule()
	case b.kind == retro.ForbidImport && b.v1:
		return b.restrict("nursery", "noRestrictedImports", "paths")
	case b.kind == retro.ForbidImport:
		return b.restrict("style", "noRestrictedImports", "paths")
	case b.v1:
		return errors.New("forbidding a call with a message needs Biome 2")
	case isBrowserOrNodeGlobal(b.value):
		b.mark = "variable " + b.value + "."
		return b.restrict("style", "noRestrictedGlobals", "deniedGlobals")
	}
	return b.addPlugin()
}

// setting returns a rule's level and options at the top level of the file.
func (b *biome) setting(group, rule string) (level any, options map[string]any) {
	rules, _ := b.config.Linter.Rules[group].(map[string]any)
	if setting, ok := rules[rule].(map[string]any); ok {
		options, _ = setting["options"].(map[string]any)
		return setting["level"], options
	}
	return rules[rule], nil
}

// restrict adds the value and its message to a table in a rule's options.
func (b *biome) restrict(group, rule, table string) error {
	b.Rule = "lint/" + group + "/" + rule
	level, options := b.setting(group, rule)
	known, _ := options[table].(map[string]any)
	var patterns []any
	if subpaths := b.subpaths(); subpaths != nil && b.kind == retro.ForbidImport && b.hasPatterns {
		patterns = []any{subpaths}
	}
	switch {
	case options != nil && level != "error":
		return fmt.Errorf("%s is not an error there, and making it one would enforce its other entries too", rule)
	case known[b.value] != nil:
		return b.errEnforced()
	case options != nil && !b.narrowed():
		at := edit.Path{"linter", "rules", group, rule, "options"}
		b.doc.set(at.To(table, b.value), b.message)
		if patterns != nil {
			b.doc.append(at.To("patterns"), patterns[0])
		}
		return nil
	case options != nil || b.narrowed() && bytes.Contains(b.doc.src, []byte(rule)):
		return fmt.Errorf("an override for %s would replace the options that it has there", rule)
	}
	if parent := b.mayInherit(rule); parent != "" {
		return fmt.Errorf("options for %s there could replace those of %s", rule, parent)
	}
	added := fields(table, fields(b.value, b.message))
	if patterns != nil {
		added = append(added, fields("patterns", patterns)...)
	}
	b.set(edit.Path{"linter", "rules", group, rule}, fields("level", "error", "options", added))
	return nil
}

// mayInherit returns an extended configuration that sets the rule, or that is not in the repository to be read.
func (b *biome) mayInherit(rule string) string {
	for _, parent := range leaves(b.config.Extends) {
		names := []string{path.Join(b.dir(), parent)}
		if parent == "//" {
			names = b.tool.configs
		}
		if !slices.ContainsFunc(names, func(name string) bool {
			src, err := fs.ReadFile(b.tree, name)
			return err == nil && !bytes.Contains(src, []byte(rule))
		}) {
			return parent
		}
	}
	return ""
}

func (b *biome) enableRule() error {
	group, rule := path.Split(strings.TrimPrefix(b.value, "lint/"))
	if group = cmp.Or(strings.TrimSuffix(group, "/"), b.groupOf(rule)); group == "" {
		return fmt.Errorf("%s needs its group for Biome, as in style/useConst", rule)
	}
	b.Rule = "lint/" + group + "/" + rule
	at := edit.Path{"linter", "rules", group, rule}
	level, options := b.setting(group, rule)
	switch {
	case level == "error":
		return b.errEnforced()
	case options != nil && b.narrowed():
		return fmt.Errorf("an override for %s would replace the options that it has there", rule)
	case options != nil:
		at = at.To("level")
	}
	b.set(at, "error")
	return nil
}

// groupOf knows the groups of the rules that people ask for most.
func (b *biome) groupOf(rule string) string {
	groups := map[string]string{
		"complexity":  "noForEach noBannedTypes useArrowFunction useOptionalChain useLiteralKeys",
		"correctness": "noUnusedImports noUnusedVariables noUnusedFunctionParameters useExhaustiveDependencies useImportExtensions",
		"performance": "noBarrelFile noDelete noReExportAll noNamespaceImport",
		"style": `noDefaultExport noEnum noNamespace noNestedTernary noNonNullAssertion noParameterAssign noProcessEnv
			useBlockStatements useConst useExportType useImportType useNodejsImportProtocol useTemplate useThrowOnlyError`,
		"suspicious": "noConsole noDebugger noDoubleEquals noEmptyBlockStatements noExplicitAny noFocusedTests noSkippedTests noTsIgnore noVar useAwait",
	}
	for group, rules := range groups {
		if slices.Contains(strings.Fields(rules), rule) {
			return group
		}
	}
	return ""
}

// addPlugin forbids a call with a GritQL pattern, since no rule of Biome takes a name and a message.
func (b *biome) addPlugin() error {
	// GritQL keeps the backslashes of a string.
	b.Rule, b.mark = "plugin", strings.NewReplacer(`"`, "'", `\`, "/").Replace(b.message)
	if strings.Contains(b.value, "$") {
		return fmt.Errorf("a Biome plugin cannot name %s", b.value)
	}
	name := ".biome/no-" + strings.NewReplacer(".", "-", "/", "-").Replace(strings.TrimPrefix(b.value, ".")) + ".grit"
	if bytes.Contains(b.doc.src, []byte(name)) {
		return b.errEnforced()
	}
	if _, err := fs.Stat(b.tree, path.Join(b.dir(), name)); err == nil {
		return fmt.Errorf("%s exists already", name)
	}
	pattern := b.value
	if strings.HasPrefix(pattern, ".") {
		pattern = "$_" + pattern
	}
	plugin := fmt.Sprintf("`%s` as $use where {\n\tregister_diagnostic(span=$use, message=\"%s\")\n}\n", pattern, b.mark)
	b.Files = []File{{path.Join(b.dir(), name), []byte(plugin)}}
	if b.narrowed() {
		b.set(edit.Path{"plugins"}, []string{"./" + name})
	} else {
		b.doc.append(edit.Path{"plugins"}, "./"+name)
	}
	return nil
}

// set writes a setting at the top level, or in an override if the check is narrowed.
func (b *biome) set(at edit.Path, value any) {
	if !b.narrowed() {
		b.doc.set(at, value)
		return
	}
	for _, key := range slices.Backward(at) {
		value = fields(key, value)
	}
	only, except := b.only(b.dir()), b.except()
	if len(only) == 0 {
		only = []string{"**"}
	}
	override := fields("include", only, "ignore", except)
	if !b.v1 {
		for _, glob := range except {
			only = append(only, "!"+glob)
		}
		override = fields("includes", only)
	}
	// The first override comes before the file's own exceptions, which stay in force.
	b.doc.insert(edit.Path{"overrides"}, 0, append(override, value.(edit.Map)...))
}

func (b *biome) examples(run Runner, beside string) []Example {
	if b.kind != retro.EnableRule {
		return examplesOf(exampleName(beside), b.scriptExample())
	}
	help := Command{Dir: b.dir(), Argv: []string{b.Tool, "explain", path.Base(b.Rule)}}
	return examplesOf(exampleName(beside), documentedExample(run, help, "(?s)```[jt]sx?,expect_diagnostic\n(.*?)```")...)
}

func (b *biome) commands(example *Example) []Command {
	argv := []string{b.Tool, "lint", "--reporter=github", "--max-diagnostics=none", "--no-errors-on-unmatched", b.target(example)}
	return []Command{{Dir: b.dir(), Argv: argv}}
}

// findings reads GitHub's annotations, the one format that is the same in every version.
func (b *biome) findings(cmd Command, stdout string) ([]Finding, error) {
	unescape := func(text string) string {
		if plain, err := url.PathUnescape(text); err == nil {
			return plain
		}
		return text
	}
	var findings []Finding
	for _, match := range regexp.MustCompile(`(?m)^::error title=([^,]*),file=(.*?),line=.*?::(.*)`).FindAllStringSubmatch(stdout, -1) {
		findings = append(findings, Finding{cmd.resolve(unescape(match[2])), match[1], unescape(match[3])})
	}
	return findings, nil
}
