package prove

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"harness/retro"
	"harness/retro/shell"
	"harness/route/linter"
)

// linting is what a linter said about an example or the repository.
type linting struct {
	command string
	failed  bool
	// ours are the check's own findings.
	ours, others []linter.Finding
}

// lint runs the linter on an example, or with nil on the repository, with or without the edit.
func (l *linterTrial) lint(ctx context.Context, example *linter.Example, edited bool) (linting, error) {
	if err := l.writeConfig(ctx, edited); err != nil {
		return linting{}, err
	}
	var result linting
	var shown []string
	for _, cmd := range l.check.Commands(example) {
		out, err := l.exec(ctx, cmd)
		if err != nil {
			return linting{}, err
		}
		findings, err := l.check.Findings(cmd, out.stdout, out.stderr, out.status != 0)
		if err != nil {
			return linting{}, fmt.Errorf("%s could not run: %s", l.check.Tool, l.excerpt(err.Error()))
		}
		for _, finding := range findings {
			if name, err := filepath.Rel(l.root(), finding.Path); err == nil {
				finding.Path = filepath.ToSlash(name)
			}
			if l.check.Made(finding) {
				result.ours = append(result.ours, finding)
			} else {
				result.others = append(result.others, finding)
			}
		}
		shown, result.failed = append(shown, display(cmd)), result.failed || out.status != 0
	}
	result.command = strings.Join(shown, " && ")
	return result, nil
}

func (l *linterTrial) writeConfig(ctx context.Context, edited bool) error {
	edits := slices.Clone(l.change.Edits)
	for i, edit := range edits {
		if !edited && edit.Before != nil {
			edits[i].After = edit.Before
		}
	}
	return l.write(ctx, edits...)
}

// format lets a formatter lay out the edit, if it leaves the file as it was before the edit alone. So a repository
// that checks its formatting stays green, and one that does not gets no unrelated lines.
func (l *linterTrial) format(ctx context.Context, formatter linter.Command) error {
	after, err := l.formatted(ctx, formatter, true)
	if err != nil || bytes.Equal(after[0], l.change.Edits[0].After) && len(l.check.Files) == 1 {
		return err
	}
	before, err := l.formatted(ctx, formatter, false)
	if err != nil || !bytes.Equal(before[0], l.change.Edits[0].Before) {
		return err
	}
	for i := range l.change.Edits {
		l.change.Edits[i].After = after[i]
	}
	return nil
}

// formatted returns the content of each edited file, the configuration first, after a formatter has run.
func (l *linterTrial) formatted(ctx context.Context, formatter linter.Command, edited bool) (contents [][]byte, err error) {
	if err := l.writeConfig(ctx, edited); err != nil {
		return nil, err
	}
	_, _ = l.exec(ctx, formatter) // one that is missing or fails changes nothing
	for _, name := range l.change.Paths() {
		content, err := os.ReadFile(filepath.Join(l.root(), name))
		if err != nil {
			return nil, err
		}
		contents = append(contents, content)
	}
	return contents, nil
}

func (l *linterTrial) exec(ctx context.Context, cmd linter.Command) (outcome, error) {
	// golangci-lint's own cache would hand these paths to the person's next run, and jiti's lies among the packages.
	env := append([]string{"GOLANGCI_LINT_CACHE=" + filepath.Join(l.temp, "cache"), "JITI_FS_CACHE=false"}, cmd.Env...)
	return l.run(ctx, invocation{dir: cmd.Dir, argv: cmd.Argv, env: env})
}

func (l *linterTrial) runner(ctx context.Context) linter.Runner {
	return func(cmd linter.Command) (string, error) {
		out, err := l.exec(ctx, cmd)
		return out.stdout, err
	}
}

func display(cmd linter.Command) string {
	line := strings.Join(append(slices.Clone(cmd.Env), shell.Join(cmd.Argv...)), " ")
	if cmd.Dir == "." {
		return line
	}
	return "(" + shell.Join("cd", cmd.Dir) + " && " + line + ")"
}

// verdict describes a run in which the check found nothing.
func (l linting) verdict() string {
	if len(l.others) == 0 {
		return "passes"
	}
	return "passes this check; unrelated rules report " + retro.Count(len(l.others), "finding")
}

func filesOf(findings []linter.Finding) []string {
	files := make([]string, len(findings))
	for i, finding := range findings {
		files[i] = finding.Path
	}
	return distinct(files)
}
