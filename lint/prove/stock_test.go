package prove_test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"harness/route/routetest"
	"harness/templates"
)

// stockExamples returns the built-in bad examples of a linter by rule, without those that need a plugin.
func stockExamples(tool string) map[string]string {
	examples := map[string]string{}
	for section := range strings.SplitSeq("\n"+templates.BadExamples, "\n-- ") {
		header, code, _ := strings.Cut(section, " --\n")
		if rule, ok := strings.CutPrefix(header, tool+" "); ok && !strings.Contains(rule, "/") {
			examples[rule] = code + "\n"
		}
	}
	return examples
}

func lintFiles(t *testing.T, all files, argv ...string) []byte {
	t.Helper()
	needLinter(t, argv[0])
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Dir = t.TempDir()
	if err := os.CopyFS(cmd.Dir, routetest.Repo(all)); err != nil {
		t.Fatal(err)
	}
	output, _ := cmd.CombinedOutput() // it is meant to fail
	return output
}

func TestEveryStockGoExampleBreaksItsRule(t *testing.T) {
	examples := stockExamples("golangci-lint")
	all := files{"go.mod": "module example.com/bad\n\ngo 1.22\n"}
	argv := []string{"golangci-lint", "run", "--no-config", "--allow-parallel-runners", "--uniq-by-line=false", "--max-same-issues=0"}
	for rule, code := range examples {
		all[rule+"/bad.go"] = "// Package bad breaks one rule.\npackage bad\n\n" + code
		argv = append(argv, "--enable="+rule)
	}
	output := lintFiles(t, all, argv...)
	for rule := range examples {
		if !regexp.MustCompile(fmt.Sprintf(`(?m)%s.bad\.go:.*\(%[1]s\)$`, rule)).Match(output) {
			t.Errorf("%s does not report its example", rule)
		}
	}
}

func TestEveryStockScriptExampleBreaksItsRule(t *testing.T) {
	examples := stockExamples("eslint")
	all, blocks := files{}, ""
	for rule, code := range examples {
		all[rule+".js"] = code
		blocks += fmt.Sprintf("{ files: ['%s.js'], rules: { '%[1]s': 2 } },", rule)
	}
	all["eslint.config.mjs"] = "export default [" + blocks + "];"
	output := lintFiles(t, all, "eslint", ".")
	for rule := range examples {
		if !regexp.MustCompile(`(?m)error .* ` + rule + `$`).Match(output) {
			t.Errorf("%s does not report its example", rule)
		}
	}
}
