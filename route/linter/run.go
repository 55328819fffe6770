package linter

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"harness/templates"
)

// Command is one run of a linter, which fixes nothing and reports old code like new.
type Command struct {
	// Dir starts at the top of the repository.
	Dir       string
	Env, Argv []string
}

// resolve turns a path that the command printed into the path of a Finding.
func (c Command) resolve(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return path.Join(c.Dir, filepath.ToSlash(name))
}

// Runner runs a command and returns its standard output.
type Runner func(Command) (string, error)

// Finding is a diagnostic that fails the linter.
type Finding struct {
	// Path is absolute, or starts at the top of the repository.
	Path          string
	Rule, Message string
}

// errNoReport means that a linter ended before it linted; its error output says why.
var errNoReport = errors.New("the linter wrote no report")

// Example is synthetic code that breaks a rule.
type Example struct {
	// File holds the code, and Support whatever else it needs.
	File
	Support []File
}

// Examples returns the bad examples to try in turn; there may be none for a named rule.
func (c *Check) Examples(run Runner) []Example {
	var examples []Example
	for _, sample := range c.samples() {
		examples = append(examples, c.driver.examples(run, sample)...)
	}
	return examples
}

// Commands returns the commands that lint an example, or with nil the repository.
func (c *Check) Commands(example *Example) []Command { return c.driver.commands(example) }

// Formatters returns the commands that lay out the edited files in place, as the repository's own checks may demand.
func (c *Check) Formatters() []Command {
	config := "./" + path.Base(c.Config)
	switch d := c.driver.(type) {
	case *biome:
		argv := []string{c.Tool, "format", "--write"}
		for _, file := range c.Files {
			argv = append(argv, "./"+relative(c.dir(), file.Path))
		}
		return []Command{{Dir: c.dir(), Argv: argv}}
	case *eslint:
		commands := []Command{d.command("--fix", "--fix-type=layout", config)}
		if c.inManifest(`"`, "prettier") {
			return append(commands, Command{Dir: c.dir(), Argv: []string{"prettier", "--write", config}})
		}
		return commands
	}
	return nil
}

// Findings reads the output of one of the check's commands. An error means that the linter did not lint.
func (c *Check) Findings(cmd Command, stdout, stderr string, failed bool) ([]Finding, error) {
	findings, err := c.driver.findings(cmd, stdout)
	switch {
	case !errors.Is(err, errNoReport) && (err != nil || !failed || len(findings) > 0):
		return findings, err
	case strings.Contains(stderr, "unknown flag: --out"):
		return nil, fmt.Errorf("%s is written for another major version than the one that is installed", c.Config)
	}
	return nil, errors.New(stderr)
}

// Made reports whether a finding is this check's.
func (c *Check) Made(f Finding) bool { return f.Rule == c.Rule && strings.Contains(f.Message, c.mark) }

// Inherited lists the options that the rule has for a file, where only the linter can tell what they are.
// An edit must lose none of them.
func (c *Check) Inherited(run Runner, file string) ([]string, error) {
	if e, ok := c.driver.(*eslint); ok {
		return e.options(run, file)
	}
	return nil, nil
}

func examplesOf(name string, code ...string) []Example {
	examples := make([]Example, len(code))
	for i, text := range code {
		examples[i].File = File{name, []byte(text)}
	}
	return examples
}

// stockExample returns the built-in bad example for a rule of a linter whose own documentation is not installed.
func (c *Check) stockExample() []string {
	_, rest, found := strings.Cut(templates.BadExamples, "-- "+c.Tool+" "+c.Rule+" --\n")
	if !found {
		return nil
	}
	code, _, _ := strings.Cut(rest, "\n-- ")
	return []string{code + "\n"}
}

// documentedExample returns the first block of code that the pattern captures in a linter's help for a rule.
func documentedExample(run Runner, help Command, pattern string) []string {
	text, _ := run(help) // without help there is no example, and the proof says so
	if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match != nil {
		return match[1:]
	}
	return nil
}

// target is the argument that names an example, or else all that the configuration governs.
func (c *Check) target(example *Example) string {
	if example == nil {
		return "."
	}
	return "./" + relative(c.dir(), example.Path)
}
