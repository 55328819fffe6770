//go:build unix

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// world is a scratch home folder with two repositories and the transcripts. It keeps its first error.
type world struct {
	dir, harness string
	runs         int
	err          error

	// small and large are repositories; the sessions belong to small.
	small, large string
	// sessions are the transcripts in the agent's store.
	sessions []string
	// sizes are single transcripts that end in a lesson: a usual one, ten in a row, and all in a row.
	sizes []string
}

const lesson = `{"type":"user","uuid":"bench","message":{"role":"user","content":"Always run the linter before committing."}}` + "\n"

func (w *world) build(files []string) {
	w.write(filepath.Join(w.dir, ".gitconfig"), "[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n")
	w.small, w.large = w.repository("small", 100), w.repository("large", 100_000)
	w.measure(call{dir: w.small, argv: []string{"git", "checkout", "--force", "main"}})

	cwd := regexp.MustCompile(`"cwd": ?"[^"]*"`)
	for i, file := range files {
		content, err := os.ReadFile(file)
		w.err = cmp.Or(w.err, err)
		w.sessions = append(w.sessions, filepath.Join(w.dir, ".claude", "projects", "small", fmt.Sprintf("%08d.jsonl", i)))
		w.write(w.sessions[i], strings.TrimSpace(cwd.ReplaceAllLiteralString(string(content), fmt.Sprintf(`"cwd":%q`, w.small)))+"\n")
	}
	bySize := slices.SortedFunc(slices.Values(w.sessions), func(a, b string) int { return cmp.Compare(megabytes(a), megabytes(b)) })
	middle := len(bySize) / 2
	for i, parts := range [][]string{bySize[middle : middle+1], bySize[middle-5 : middle+5], bySize} {
		w.sizes = append(w.sizes, filepath.Join(w.dir, fmt.Sprintf("joined-%d.jsonl", i)))
		w.err = cmp.Or(w.err, join(w.sizes[i], parts))
	}
}

// repository makes a repository of that many files, and leaves them in git only.
func (w *world) repository(name string, files int) string {
	dir := filepath.Join(w.dir, name)
	var commit strings.Builder
	const rules = "# Shop\n\n## Conventions\n\n- Keep functions small.\n"
	fmt.Fprintf(&commit, "blob\nmark :1\ndata 1\nx\ncommit refs/heads/main\ncommitter Bench <bench@example.com> 0 +0000\ndata 5\nStart\n"+
		"M 644 inline AGENTS.md\ndata %d\n%s\n", len(rules), rules)
	for i := range files {
		fmt.Fprintf(&commit, "M 644 :1 src/p%d/f%d.go\n", i/100, i)
	}
	w.measure(call{argv: []string{"git", "init", "--initial-branch=main", dir}})
	w.measure(call{dir: dir, stdin: commit.String(), argv: []string{"git", "fast-import", "--quiet"}})
	return dir
}

func (w *world) write(name, content string) {
	w.err = cmp.Or(w.err, os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600))
}

func join(name string, parts []string) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	for _, part := range parts {
		content, readErr := os.ReadFile(part)
		_, writeErr := file.Write(content)
		err = cmp.Or(err, readErr, writeErr)
	}
	_, writeErr := io.WriteString(file, lesson)
	return errors.Join(err, writeErr, file.Close())
}

func megabytes(files ...string) float64 {
	var bytes int64
	for _, file := range files {
		if info, err := os.Stat(file); err == nil {
			bytes += info.Size()
		}
	}
	return float64(bytes) / 1e6
}
