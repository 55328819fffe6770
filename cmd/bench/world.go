//go:build unix

package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The usual sizes. Sessions are a tenth of those supplied.
const (
	usualFiles   = 1000
	usualRules   = 50
	usualRecords = 20
)

// world is a scratch home folder with a repository and its sessions.
type world struct {
	*bench
	scale            int
	home, repository string
	// sessions are the transcripts in the agent's store.
	sessions []string
	// transcript is one or more sessions of the median size in a row, and ends in the lessons.
	transcript string
}

// lessons are as many as one retro proposes.
var lessons = []string{"Always run the linter before committing.", "Never log customer addresses.", "Never commit generated protobuf files."}

// answer is the lessons as a model would give them.
func answer() string {
	var proposals []string
	for _, lesson := range lessons {
		proposals = append(proposals, fmt.Sprintf(`{"rule":%q,"quote":%[1]q,"explicit":true}`, lesson))
	}
	return `{"lessons":[` + strings.Join(proposals, ",") + `]}`
}

// newWorld builds a world of the usual sizes times scale, which is at most ten.
func (b *bench) newWorld(scale int, files []string) *world {
	w := &world{bench: b, scale: scale, home: filepath.Join(b.dir, fmt.Sprint("home-", scale))}
	w.write(filepath.Join(w.home, ".gitconfig"), "[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n")
	w.repository = w.newRepository("shop", scale*usualFiles, scale*usualRules)

	bySize := slices.SortedFunc(slices.Values(files), func(a, b string) int { return cmp.Compare(megabytes(a), megabytes(b)) })
	w.transcript = b.join(fmt.Sprintf("joined-%d.jsonl", scale), bySize[(len(files)-scale)/2:][:scale])
	cwd := regexp.MustCompile(`"cwd": ?"[^"]*"`)
	for i := 5 / scale; i < len(files); i += 10 / scale {
		content, err := os.ReadFile(bySize[i])
		w.check(err)
		name := filepath.Join(w.home, ".claude", "projects", "shop", fmt.Sprintf("%08d-0000-4000-8000-000000000000.jsonl", i))
		w.write(name, cwd.ReplaceAllLiteralString(string(content), fmt.Sprintf(`"cwd":%q`, w.repository)))
		w.sessions = append(w.sessions, name)
	}

	for range scale * usualRecords {
		w.measure(w.command("predict", "The tests pass", "--confidence", "0.8"))
		w.measure(w.command("outcome", "--result", "hit"))
		w.measure(w.command("skill-fired", "release", "--outcome", "helped"))
	}
	w.measure(w.command("predict", "The build passes", "--confidence", "0.8"))
	w.check(os.Rename(w.state(), w.savedState()))
	return w
}

func (w *world) String() string {
	return fmt.Sprintf("a transcript of %.1f MB, %d sessions of %.0f MB, %d files, %d rules, %d predictions", megabytes(w.transcript),
		len(w.sessions), megabytes(w.sessions...), w.scale*usualFiles, w.scale*usualRules, w.scale*usualRecords)
}

// newRepository makes a repository of that many files and rules. Only the rules and the files that they name are checked out.
func (w *world) newRepository(name string, files, rules int) string {
	dir := filepath.Join(w.home, name)
	var agents, commit strings.Builder
	agents.WriteString("# Shop\n\n## Conventions\n\n")
	for i := range rules {
		fmt.Fprintf(&agents, "- Keep topic%d and area%d in `src/p0/f%d.go`.\n", i, i, i%100)
	}
	fmt.Fprintf(&commit, "blob\nmark :1\ndata 1\nx\ncommit refs/heads/main\ncommitter Bench <bench@example.com> 0 +0000\ndata 5\nStart\n"+
		"M 644 inline AGENTS.md\ndata %d\n%s\n", agents.Len(), &agents)
	for i := range files {
		fmt.Fprintf(&commit, "M 644 :1 src/p%d/f%d.go\n", i/100, i)
	}
	w.measure(call{home: w.home, argv: []string{"git", "init", "--initial-branch=main", dir}})
	w.measure(call{home: w.home, dir: dir, stdin: commit.String(), argv: []string{"git", "fast-import", "--quiet"}})
	w.measure(call{home: w.home, dir: dir, argv: []string{"git", "read-tree", "main"}})
	w.measure(call{home: w.home, dir: dir, argv: []string{"git", "checkout", "main", "--", "AGENTS.md", "src/p0"}})
	return dir
}

// command is a call of harness in the repository.
func (w *world) command(words ...string) call {
	return call{home: w.home, dir: w.repository, argv: append([]string{w.harness}, words...)}
}

func (w *world) state() string      { return filepath.Join(w.repository, ".git", "harness") }
func (w *world) savedState() string { return filepath.Join(w.home, "saved-state") }

// reset removes the state, caches and branches that earlier runs left.
func (w *world) reset() {
	for _, dir := range []string{w.state(), filepath.Join(w.repository, ".git", "refs", "heads", "retro"), filepath.Join(w.home, ".cache")} {
		w.check(os.RemoveAll(dir))
	}
	w.check(os.CopyFS(w.state(), os.DirFS(w.savedState())))
}

func (w *world) write(name, content string) {
	w.check(errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600)))
}

// join writes the transcripts in a row, then the lessons, and returns the file's path.
func (b *bench) join(name string, parts []string) string {
	file, err := os.Create(filepath.Join(b.dir, name))
	if b.check(err); err != nil {
		return ""
	}
	for _, part := range parts {
		content, readErr := os.ReadFile(part)
		_, writeErr := file.Write(append(content, '\n'))
		b.check(errors.Join(readErr, writeErr))
	}
	for _, lesson := range lessons {
		_, err := fmt.Fprintf(file, `{"type":"user","uuid":%q,"message":{"role":"user","content":%[1]q}}`+"\n", lesson)
		b.check(err)
	}
	b.check(file.Close())
	return file.Name()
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
