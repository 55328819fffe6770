package linter

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"harness/retro"
)

// module returns the folder of the Go module that holds a file.
func (g *golangci) module(file string) string {
	dir := path.Dir(file)
	for ; dir != "."; dir = path.Dir(dir) {
		if _, found := slices.BinarySearch(g.tree.Paths(), dir+"/go.mod"); found {
			break
		}
	}
	return dir
}

// runDir is where a file is linted from: its module, or the configuration's folder inside that.
func (g *golangci) runDir(file string) string {
	if module := g.module(file); inside(g.dir(), module) {
		return module
	}
	return g.dir()
}

// pathBase is the folder from which golangci-lint counts a file's path.
func (g *golangci) pathBase(file string) string {
	switch mode := g.config.Run.PathMode; {
	case mode == "gomod":
		return g.module(file)
	case mode == "cfg" || mode == "" && g.v2:
		return g.dir()
	}
	return g.runDir(file)
}

// examples stand in a package of their own, so that they compile whatever lies beside them.
func (g *golangci) examples(_ Runner, beside string) []Example {
	dir := path.Join(path.Dir(beside), "harnessexample")
	code := g.stockExample()
	switch g.kind {
	case retro.ForbidImport:
		code = []string{fmt.Sprintf("import _ %q // unused\n", g.value)}
	case retro.ForbidCall:
		code = goCalls(path.Base(g.value))
	}
	for i := range code {
		code[i] = "// Package harnessexample breaks one rule.\npackage harnessexample\n\n" + code[i]
	}
	examples := examplesOf(path.Join(dir, path.Base(exampleName(beside))), code...)
	if g.kind == retro.ForbidImport {
		examples[0].Support = g.standIn(dir)
	}
	return examples
}

// goCalls uses a name as a value and as a type of a standard package, or else of a stand-in.
func goCalls(call string) []string {
	pkg, name, qualified := strings.Cut(call, ".")
	if !qualified {
		return []string{fmt.Sprintf("var _ = func() { %s(\"example\") }\n", call), fmt.Sprintf("var %s func()\n\nvar _ = %[1]s\n", call)}
	}
	var code []string
	for _, standard := range goStandard() {
		if path.Base(standard) == pkg {
			code = append(code, fmt.Sprintf("import %q\n\nvar _ = %s\n", standard, call), fmt.Sprintf("import %q\n\nvar _ %s\n", standard, call))
		}
	}
	if pkg == "" {
		pkg = "value"
	}
	return append(code, fmt.Sprintf("var %s struct{ %s func() }\n\nvar _ = %[1]s.%[2]s\n", pkg, name))
}

// standIn provides a package from outside the module without downloading it.
func (g *golangci) standIn(dir string) []File {
	module := g.module(dir + "/")
	manifest, _ := fs.ReadFile(g.tree, path.Join(module, "go.mod")) // the linter reports a missing one
	own := regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`).FindSubmatch(manifest)
	if own == nil || inside(string(own[1]), g.value) || slices.Contains(goStandard(), g.value) {
		return nil
	}
	stub := path.Join(dir, "standin")
	version := regexp.MustCompile(`(?m)^go \S+`).Find(manifest)
	return []File{
		{path.Join(module, "go.mod"), fmt.Appendf(nil, "module %s\n%s\nreplace %s => %q\n", own[1], version, g.value, "./"+relative(module, stub))},
		{stub + "/go.mod", []byte("module " + g.value + "\n")},
		{stub + "/standin.go", []byte("package standin\n")},
	}
}

// commands lint an example with every configured linter, which shows that the edit turns the check on. For the
// repository, the one linter alone takes a fraction of the time.
func (g *golangci) commands(example *Example) []Command {
	if example != nil {
		cmd := g.command(g.runDir(example.Path))
		if example.Support != nil {
			cmd.Env, cmd.Argv = []string{"GOWORK=off"}, append(cmd.Argv, "--modules-download-mode=mod")
		}
		cmd.Argv = append(cmd.Argv, "./"+relative(cmd.Dir, path.Dir(example.Path)))
		return []Command{cmd}
	}
	var commands []Command
	for _, dir := range g.modulesAtRisk() {
		cmd := g.command(dir)
		if g.v2 { // with this flag, version 1 forgets the file's exclusions
			cmd.Argv = append(cmd.Argv, "--enable-only="+g.Rule)
		}
		cmd.Argv = append(cmd.Argv, "--max-issues-per-linter=0", "--max-same-issues=0", "./...")
		commands = append(commands, cmd)
	}
	return commands
}

// modulesAtRisk leaves out side modules that never mention what is forbidden: few people have their dependencies.
func (g *golangci) modulesAtRisk() []string {
	dirs := map[string]bool{g.runDir(g.samples()[0]): true}
	word := g.value[strings.LastIndexAny(g.value, "./")+1:]
	for _, name := range g.sources() {
		if dir := g.runDir(name); g.governs(name) && !dirs[dir] {
			code, err := fs.ReadFile(g.tree, name)
			dirs[dir] = err != nil || g.kind == retro.EnableRule || bytes.Contains(code, []byte(word))
		}
	}
	maps.DeleteFunc(dirs, func(_ string, atRisk bool) bool { return !atRisk })
	return slices.Sorted(maps.Keys(dirs))
}

// command overrides only what the file sets, because older versions lack some of the flags.
func (g *golangci) command(dir string) Command {
	argv := []string{g.Tool, "run", "--allow-parallel-runners", "--uniq-by-line=false", "--out-format=json"}
	if g.v2 {
		argv[len(argv)-1] = "--output.json.path=stdout"
		formats, _ := g.config.Output.Formats.(map[string]any)
		for _, format := range slices.Sorted(maps.Keys(formats)) {
			if format != "json" && format != "text" {
				argv = append(argv, "--output."+format+".path=") // a report could be written anywhere
			} else if format == "text" {
				argv = append(argv, "--output.text.path=stderr")
			}
		}
	}
	for _, flag := range []string{"fix=false", "new=false", "new-from-rev=", "new-from-patch=", "new-from-merge-base="} {
		if key, _, _ := strings.Cut(flag, "="); g.config.Issues[key] != nil {
			argv = append(argv, "--"+flag)
		}
	}
	if !g.v2 || g.config.Run.Timeout != nil {
		argv = append(argv, "--timeout=1h") // the proof has its own, and starts with a cold cache
	}
	if config, _ := filepath.Rel(dir, g.Config); dir != g.dir() {
		argv = append(argv, "--config="+filepath.ToSlash(config))
	}
	return Command{Dir: dir, Argv: argv}
}

func (g *golangci) findings(cmd Command, stdout string) ([]Finding, error) {
	var report struct {
		Issues []struct {
			FromLinter, Text string
			Pos              struct{ Filename string }
		}
		Report struct{ Error string }
	}
	line, _, _ := strings.Cut(stdout, "\n")
	if err := json.Unmarshal([]byte(line), &report); err != nil {
		return nil, errNoReport
	}
	if report.Report.Error != "" {
		return nil, errors.New(report.Report.Error)
	}
	var findings []Finding
	for _, issue := range report.Issues {
		if issue.FromLinter == "typecheck" {
			return nil, fmt.Errorf("the code does not build without downloads: %s", issue.Text)
		}
		file := path.Join(g.pathBase(cmd.Dir+"/"), filepath.ToSlash(issue.Pos.Filename))
		findings = append(findings, Finding{file, issue.FromLinter, issue.Text})
	}
	return findings, nil
}
