// Package gittest makes scratch repositories that the developer's own git settings cannot reach.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Repo is a scratch repository. Its methods fail the test on any error.
type Repo struct {
	Dir string
	t   testing.TB
}

// Isolate gives the test an empty home, a git identity, and no inherited git
// or GitHub variables. Like Setenv, it rules out t.Parallel.
func Isolate(t testing.TB) {
	t.Helper()
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if prefix, _, _ := strings.Cut(name, "_"); prefix == "GIT" || prefix == "GH" || prefix == "GITHUB" || prefix == "SSH" {
			t.Setenv(name, "") // restores it afterwards
			os.Unsetenv(name)
		}
	}
	home := At(t, t.TempDir())
	t.Setenv("HOME", home.Dir)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home.Dir, ".config"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	home.Write(map[string]string{
		".gitconfig": "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[maintenance]\nauto = false\n",
	})
}

// New isolates the test and makes a repository on main, with one commit of files unless there are none.
func New(t testing.TB, files map[string]string) *Repo {
	t.Helper()
	Isolate(t)
	repo := At(t, t.TempDir())
	repo.Git("init", "--quiet", "--template=")
	if len(files) > 0 {
		repo.Commit("Start", files)
	}
	return repo
}

// At wraps an existing folder.
func At(t testing.TB, dir string) *Repo {
	t.Helper()
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		t.Fatal(err)
	}
	return &Repo{Dir: dir, t: t}
}

// Clone clones the repository through git's transport, with flags such as --depth=1.
func (r *Repo) Clone(flags ...string) *Repo {
	r.t.Helper()
	r.Git("config", "uploadpack.allowFilter", "true")
	clone := At(r.t, r.t.TempDir())
	clone.Git(append([]string{"clone", "--quiet", "--template=", "file://" + filepath.ToSlash(r.Dir), "."}, flags...)...)
	return clone
}

// Git runs git and returns its trimmed output.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	var stderr strings.Builder
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stderr = r.Dir, &stderr
	output, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(output))
}

// Write writes files. Content "-> TARGET" makes a symbolic link, and content that starts with "#!" an executable.
func (r *Repo) Write(files map[string]string) {
	r.t.Helper()
	for name, content := range files {
		if err := write(filepath.Join(r.Dir, name), content); err != nil {
			r.t.Fatal(err)
		}
	}
}

func write(name, content string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	if target, ok := strings.CutPrefix(content, "-> "); ok {
		return os.Symlink(target, name)
	}
	if strings.HasPrefix(content, "#!") {
		return os.WriteFile(name, []byte(content), 0o755)
	}
	return os.WriteFile(name, []byte(content), 0o644)
}

// Commit writes files, commits everything and returns the hash.
func (r *Repo) Commit(message string, files map[string]string) string {
	r.t.Helper()
	r.Write(files)
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", message)
	return r.Git("rev-parse", "HEAD")
}
