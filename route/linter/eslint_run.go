package linter

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"harness/retro"
)

func (e *eslint) examples(_ Runner, beside string) []Example {
	if e.kind == retro.EnableRule {
		return examplesOf(exampleName(beside), e.stockExample()...)
	}
	if e.kind == retro.ForbidImport && e.usesRequire() {
		return examplesOf(exampleName(beside), fmt.Sprintf("require(%q);\n", e.value))
	}
	return examplesOf(exampleName(beside), e.scriptExample())
}

// scriptExample is JavaScript that imports or calls what the check forbids.
func (c *Check) scriptExample() string {
	switch {
	case c.kind == retro.ForbidImport:
		return fmt.Sprintf("import %q;\n", c.value)
	case strings.HasPrefix(c.value, "."):
		return "globalThis" + c.value + "();\n"
	}
	return c.value + "();\n"
}

func (e *eslint) command(args ...string) Command {
	cmd := Command{Dir: e.dir(), Argv: append([]string{e.Tool}, args...)}
	if !e.flat {
		cmd.Env = []string{"ESLINT_USE_FLAT_CONFIG=false"}
	}
	return cmd
}

func (e *eslint) commands(example *Example) []Command {
	cmd := e.command("--format=json", "--no-error-on-unmatched-pattern", e.target(example))
	if !e.flat && example == nil { // with an eslintrc file, a folder stands for its .js files alone
		cmd.Argv = append(cmd.Argv, "--ext="+strings.Join(e.language.extensions, ",")+",.vue")
	}
	return []Command{cmd}
}

func (e *eslint) findings(_ Command, stdout string) ([]Finding, error) {
	var report []struct {
		Path     string `json:"filePath"`
		Messages []struct {
			Rule     string `json:"ruleId"`
			Message  string `json:"message"`
			Severity any    `json:"severity"`
		} `json:"messages"`
	}
	if json.Unmarshal([]byte(lastLine(stdout)), &report) != nil {
		return nil, errNoReport
	}
	var findings []Finding
	for _, file := range report {
		for _, m := range file.Messages {
			if isError(m.Severity) {
				findings = append(findings, Finding{file.Path, m.Rule, m.Message})
			}
		}
	}
	return findings, nil
}

// lastLine skips whatever a configuration or a plugin printed before the report.
func lastLine(output string) string {
	output = strings.TrimSpace(output)
	return output[strings.LastIndexByte(output, '\n')+1:]
}

// options asks ESLint what the rule is set to for a file, shared configurations included.
func (e *eslint) options(run Runner, file string) ([]string, error) {
	stdout, err := run(e.command("--print-config", relative(e.dir(), file)))
	if err != nil {
		return nil, err
	}
	var config struct {
		Rules map[string]any `json:"rules"`
	}
	if json.Unmarshal([]byte(stdout[max(strings.Index(stdout, "{\n"), 0):]), &config) != nil {
		return nil, errNoReport
	}
	setting, _ := config.Rules[e.Rule].([]any)
	if len(setting) == 0 || setting[0] == "off" || setting[0] == 0.0 {
		return nil, nil
	}
	return leaves(setting[1:]), nil
}

// leaves lists the names, selectors and messages in a rule's options.
func leaves(value any) (texts []string) {
	switch v := value.(type) {
	case string:
		return []string{v}
	case []any:
		for _, item := range v {
			texts = append(texts, leaves(item)...)
		}
	case map[string]any:
		for _, item := range v {
			texts = append(texts, leaves(item)...)
		}
	}
	slices.Sort(texts)
	return texts
}
