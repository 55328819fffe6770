package linter

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-json-experiment/json"

	"harness/retro"
	"harness/route/edit"
)

func ruffTool() tool {
	return tool{
		name: "ruff", language: python, open: openRuff, configs: []string{".ruff.toml", "ruff.toml", "pyproject.toml"},
		lints: func(doc *document) bool {
			file, err := readRuff(doc)
			return err != nil || file.top != nil // a broken file is reported, not passed over
		},
		unconfigured: projectThatRunsRuff,
	}
}

// projectThatRunsRuff returns the top pyproject.toml if it, or a file that lists or runs tools, names Ruff.
func projectThatRunsRuff(tree Tree) string {
	const project = "pyproject.toml"
	runsRuff := func(name string) bool {
		const places = "{pyproject.toml,.pre-commit-config.yaml,*requirements*.txt,tox.ini,Makefile,justfile,Taskfile.yml,.github/workflows/*}"
		return doublestar.MatchUnvalidated(places, name) &&
			matches(`(?m)^[^#\n]*(\bruff check\b|ruff-(action|check)|id: ruff\s*$)|(^|")ruff *($|["=<>~\r])`, string(read(tree, name).src))
	}
	if slices.Contains(tree.Paths(), project) && slices.ContainsFunc(tree.Paths(), runsRuff) {
		return project
	}
	return ""
}

// ruffLint is the lint table. Old files have its keys one level up.
type ruffLint struct {
	Select               []string            `json:"select"`
	ExtendSelect         []string            `json:"extend-select"`
	Ignore               []string            `json:"ignore"`
	ExtendIgnore         []string            `json:"extend-ignore"`
	PerFileIgnores       map[string][]string `json:"per-file-ignores"`
	ExtendPerFileIgnores map[string][]string `json:"extend-per-file-ignores"`
	TidyImports          struct {
		BannedAPI map[string]any `json:"banned-api"`
	} `json:"flake8-tidy-imports"`
}

// ruffFile is Ruff's part of one file.
type ruffFile struct {
	ruffLint
	root      edit.Path
	top, lint map[string]any
}

// readRuff returns a file without top for a pyproject.toml that does not configure Ruff.
func readRuff(doc *document) (ruffFile, error) {
	var f ruffFile
	if err := doc.decode(&f.top); err != nil {
		return f, err
	}
	if path.Base(doc.name) == "pyproject.toml" {
		tools, _ := f.top["tool"].(map[string]any)
		f.top, _ = tools["ruff"].(map[string]any)
		f.root = edit.Path{"tool", "ruff"}
	}
	f.lint, _ = f.top["lint"].(map[string]any)
	merged := map[string]any{}
	maps.Copy(merged, f.top)
	maps.Copy(merged, f.lint)
	text, err := json.Marshal(merged)
	if err == nil {
		err = json.Unmarshal(text, &f.ruffLint)
	}
	return f, err
}

// at is the path of a lint setting, which stays in the old place if it is there.
func (f ruffFile) at(key string) edit.Path {
	if f.top[key] != nil && f.lint[key] == nil {
		return f.root.To(key)
	}
	return f.root.To("lint", key)
}

type ruff struct {
	*Check
	doc *document
	// chain is the edited file, which is own, and then the files that it extends.
	chain []*ruffFile
	own   *ruffFile
}

func openRuff(c *Check, doc *document) (driver, error) {
	own, err := readRuff(doc)
	r := &ruff{Check: c, doc: doc, own: &own, chain: []*ruffFile{&own}}
	const maxChain = 10
	for name := doc.name; err == nil && len(r.chain) < maxChain; {
		extend, ok := r.chain[len(r.chain)-1].top["extend"].(string)
		if !ok {
			break
		}
		name = path.Join(path.Dir(name), extend)
		parent, err := readRuff(read(c.tree, name))
		if err != nil {
			return nil, fmt.Errorf("it extends %s, which is not a Ruff configuration in this repository", name)
		}
		r.chain = append(r.chain, &parent)
	}
	return r, err
}

func (r *ruff) edit() error {
	// Banned APIs are matched through imports, so a built-in function needs the rule that is made for it.
	builtIns := map[string]string{"print": "T201", "eval": "S307", "exec": "S102", "breakpoint": "T100"}
	var err error
	switch {
	case r.kind == retro.EnableRule:
		err = r.enable(r.value)
	case r.kind == retro.ForbidCall && !matches(`^\w+(\.\w+)+$`, r.value):
		if builtIns[r.value] == "" {
			return fmt.Errorf("ruff can forbid only a name with its module, such as os.system, not %s", r.value)
		}
		err = r.enable(builtIns[r.value])
	default:
		err = r.ban()
	}
	r.narrow()
	return err
}

func (r *ruff) enable(code string) error {
	if r.Rule = code; r.selected() {
		return r.errEnforced()
	}
	r.choose(r.message)
	return nil
}

func (r *ruff) ban() error {
	r.Rule, r.mark = "TID251", "`"+r.value+"` is banned"
	var banned map[string]any
	for _, settings := range slices.Backward(r.chain) {
		if settings.TidyImports.BannedAPI != nil {
			banned = settings.TidyImports.BannedAPI
		}
	}
	covers := func(name string) bool { return strings.HasPrefix(r.value+".", name+".") }
	switch {
	case len(banned) == 0:
	case !r.selected():
		return errors.New("TID251 is off but has banned APIs, which turning it on would enforce too")
	case slices.ContainsFunc(slices.Collect(maps.Keys(banned)), covers):
		return r.errEnforced()
	case r.own.TidyImports.BannedAPI == nil:
		return errors.New("a list of banned APIs there would replace the one that it inherits")
	case r.narrowed():
		return errors.New("ruff cannot exempt files from one banned API without lifting the others there")
	}
	if !r.selected() {
		r.choose("")
	}
	r.doc.set(r.own.at("flake8-tidy-imports").To("banned-api", r.value), fields("msg", r.message))
	return nil
}

// selected applies Ruff's rule: the longest selector wins, ignore on a tie, and select forgets what was inherited.
func (r *ruff) selected() bool {
	for _, s := range r.chain {
		on, off := r.longest(slices.Concat(s.Select, s.ExtendSelect)), r.longest(slices.Concat(s.Ignore, s.ExtendIgnore))
		if on > 0 || off > 0 || s.Select != nil {
			return on > off
		}
	}
	return false
}

// longest measures the longest selector that takes in the rule. T takes in T201, but not TID251.
func (r *ruff) longest(selectors []string) (longest int) {
	for _, selector := range selectors {
		rest, isPrefix := strings.CutPrefix(r.Rule, selector)
		if selector == "ALL" {
			longest = max(longest, 1)
		} else if isPrefix && (selector == "PL" || strings.Trim(rest, "0123456789") == "") {
			longest = max(longest, 1+len(selector))
		}
	}
	return longest
}

// choose selects the rule. A new select would replace the defaults, so only an existing one is added to.
func (r *ruff) choose(comment string) {
	if r.doc.delist(r.own.at("ignore"), r.own.Ignore, r.Rule) {
		r.own.Ignore = slices.DeleteFunc(slices.Clone(r.own.Ignore), func(code string) bool { return code == r.Rule })
	}
	switch {
	case r.selected():
	case r.own.Select != nil && r.own.ExtendSelect == nil:
		r.doc.enlist(r.own.at("select"), r.own.Select, r.Rule, comment)
	case r.own.ExtendSelect != nil:
		r.doc.enlist(r.own.at("extend-select"), r.own.ExtendSelect, r.Rule, comment)
	default:
		r.doc.set(r.own.at("extend-select"), edit.Commented{Comment: comment, Value: []string{r.Rule}})
	}
}

// narrow ignores the rule outside the scope and in the baseline.
func (r *ruff) narrow() {
	at, known := r.own.at("per-file-ignores"), r.own.PerFileIgnores
	if known == nil && len(r.chain) > 1 { // a table of its own would replace the inherited one
		at, known = r.own.at("extend-per-file-ignores"), r.own.ExtendPerFileIgnores
	}
	ignore := func(glob, comment string) {
		if known[glob] != nil {
			r.doc.append(at.To(glob), r.Rule)
		} else {
			r.doc.set(at.To(glob), edit.Commented{Comment: comment, Value: []string{r.Rule}})
		}
	}
	if only := r.only(r.dir()); len(only) == 1 {
		ignore("!"+only[0], "")
	} else if len(only) > 1 {
		ignore("!{"+strings.Join(only, ",")+"}", "")
	}
	comment := r.baselineNote()
	for _, glob := range r.except() {
		if !strings.Contains(glob, "/") {
			glob = "./" + glob // a bare name would match in every folder
		}
		ignore(glob, comment)
		comment = ""
	}
}

func (r *ruff) examples(run Runner, beside string) []Example {
	code := []string{r.value + "(\"example\")\n"}
	if r.kind == retro.EnableRule {
		code = documentedExample(run, Command{Dir: r.dir(), Argv: []string{r.Tool, "rule", r.Rule}}, "(?s)## Example.*?```python\n(.*?)```")
	} else if r.mark != "" {
		module, _, _ := strings.Cut(r.value, ".")
		code = []string{fmt.Sprintf("import %s\n\nEXAMPLE = %s\n", module, r.value)}
	}
	return examplesOf(exampleName(beside), code...)
}

func (r *ruff) commands(example *Example) []Command {
	argv := []string{r.Tool, "check", "--no-fix", "--no-fix-only", "--force-exclude", "--output-format=json", r.target(example)}
	return []Command{{Dir: r.dir(), Argv: argv}}
}

func (r *ruff) findings(_ Command, stdout string) ([]Finding, error) {
	var report []struct {
		Filename string `json:"filename"`
		Code     string `json:"code"`
		Message  string `json:"message"`
	}
	if json.Unmarshal([]byte(stdout), &report) != nil {
		return nil, errNoReport
	}
	findings := make([]Finding, len(report))
	for i, item := range report {
		findings[i] = Finding{item.Filename, item.Code, item.Message}
	}
	return findings, nil
}
