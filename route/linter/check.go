// Package linter writes a recipe into the configuration of a linter that the repository already has, and knows how
// to run that linter. It runs nothing itself.
package linter

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"harness/retro"
)

// Tree is the tracked files of a commit.
type Tree interface {
	fs.FS
	// Paths lists every file, sorted.
	Paths() []string
}

// File is a path from the top of the repository, with its new content.
type File struct {
	Path    string
	Content []byte
}

// Check is a recipe written into one linter's configuration.
type Check struct {
	// Tool is the linter's command, Config its file, and Rule its name for the rule.
	Tool, Config, Rule string
	// Files holds the edited configuration, and any file that it refers to.
	Files []File
	// Nested lists the configurations of the same linter in folders below, which stay as they are.
	Nested []string
	// RunsCode is true if running the linter runs code of the repository.
	RunsCode bool

	request
	tool   tool
	driver driver
	// mark is text that tells this check's diagnostics from others of the same rule.
	mark string
}

// request is a lesson in the terms that every linter shares.
type request struct {
	tree Tree
	kind retro.RecipeKind
	// value is what the recipe names, and message what the linter says about it.
	value, message string
	language       language
	// scope holds globs that limit the check, allowed the globs that the rule leaves out, and exempt the files of its
	// baseline. All start at the repository's top.
	scope, allowed, exempt []string
}

// tool is a linter that can be configured.
type tool struct {
	name, language string
	// configs are the names of its files, in the order in which it looks for them.
	configs []string
	// lints says whether a file with such a name really sets the linter up.
	lints func(*document) bool
	// unconfigured names the file to set the linter up in, where the repository runs it with its defaults. It may be nil.
	unconfigured func(Tree) string
	open         func(*Check, *document) (driver, error)
}

func tools() []tool { return []tool{golangciTool(), ruffTool(), eslintTool(), biomeTool()} }

// driver is one linter with one configuration and one check.
type driver interface {
	// edit writes the check, and sets its Rule and mark.
	edit() error
	// examples returns code that breaks the rule, to stand beside a source file. One of them should fit.
	examples(run Runner, beside string) []Example
	// commands lint an example, or with nil the whole repository.
	commands(*Example) []Command
	findings(cmd Command, stdout string) ([]Finding, error)
}

// Plan writes the lesson's recipe into the configuration that fits it best. An error says why none does.
func Plan(tree Tree, lesson retro.Lesson) (*Check, error) {
	r, err := newRequest(tree, lesson)
	if err != nil {
		return nil, err
	}
	var declined error
	for _, t := range tools() {
		if t.language != r.language.name {
			continue
		}
		config, nested := r.configOf(t)
		if config == "" {
			continue
		}
		check, err := Check{Tool: t.name, Config: config, Nested: nested, request: r, tool: t}.write()
		if err == nil {
			return check, nil
		}
		declined = cmp.Or(declined, err)
	}
	return nil, cmp.Or(declined, fmt.Errorf("the repository has no %s configuration for this code", r.language.linters))
}

// Exempting returns the same check with a baseline of files that it leaves alone.
func (c *Check) Exempting(files []string) (*Check, error) {
	narrowed := *c
	narrowed.exempt = files
	return narrowed.write()
}

func (c Check) write() (*Check, error) {
	c.Files = nil
	doc := read(c.tree, c.Config)
	err := doc.err
	if err == nil {
		c.driver, err = c.tool.open(&c, doc)
	}
	if err == nil {
		err = cmp.Or(c.driver.edit(), doc.err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Config, err)
	}
	c.Files = slices.Insert(c.Files, 0, File{c.Config, doc.src})
	return &c, nil
}

func newRequest(tree Tree, lesson retro.Lesson) (request, error) {
	recipe := lesson.Recipe
	if recipe == nil || recipe.Target() != retro.Linter {
		return request{}, errors.New("the lesson names no import, call or rule for a linter to check")
	}
	r := request{tree: tree, kind: recipe.Kind, message: retro.OneLine(lesson.Rule)}
	r.value = strings.TrimSuffix(strings.Trim(recipe.Value, " \t\"'`"), "()")
	if !matches(`^[\w@.#$][\w@.:/#$~-]*$`, r.value) {
		return request{}, fmt.Errorf("%q is not the name of an import, a call or a rule", retro.Clip(recipe.Value, 60))
	}
	if instead := retro.OneLine(recipe.Instead); !strings.Contains(r.message, instead) {
		r.message = strings.TrimSuffix(r.message, ".") + ". Use " + strings.TrimSuffix(instead, ".") + " instead."
	}
	var err error
	if r.scope, err = globsOf(tree, lesson.Dir, recipe.Paths); err != nil {
		return request{}, err
	}
	if len(r.scope) == 0 && path.Clean(lesson.Dir) != "." {
		r.scope = []string{literal(path.Clean(lesson.Dir)) + "/**"}
	}
	if r.allowed, err = globsOf(tree, lesson.Dir, recipe.Except); err != nil {
		return request{}, err
	}
	r.language, err = r.chooseLanguage()
	return r, err
}

// dir is the folder of the configuration, from which its paths count.
func (c *Check) dir() string { return path.Dir(c.Config) }

func (c *Check) errEnforced() error { return fmt.Errorf("%s is enforced there already", c.value) }

// baselineNote explains a baseline to whoever reads the configuration later.
func (c *Check) baselineNote() string {
	if len(c.exempt) == 0 {
		return ""
	}
	return "Older than the check for " + c.value + "; shrink this list as they are fixed."
}
