package route_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"harness/route"
	"harness/route/routetest"
)

func TestGitAppliesDiff(t *testing.T) {
	edits := []route.Edit{
		{Path: "twice.md", Before: []byte("a\n"), After: []byte("a\nb\n")},
		{Path: "new dir/né.md", After: []byte("new\n")},
		{Path: "crlf.md", Before: []byte("a\r\nb"), After: []byte("a\r\nb\r\nc")},
		{Path: "empty.md", Before: []byte{}, After: []byte("a\n")},
		{Path: "twice.md", Before: []byte("a\nb\n"), After: []byte("a\nb\nc\n")},
	}
	dir := t.TempDir()
	for _, edit := range route.Merge(edits) {
		if edit.Before != nil {
			if err := os.WriteFile(filepath.Join(dir, edit.Path), edit.Before, 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	apply := exec.Command("git", "-c", "core.autocrlf=false", "apply", "--whitespace=nowarn")
	apply.Dir, apply.Stdin = dir, strings.NewReader(route.Diff(edits))
	if out, err := apply.CombinedOutput(); err != nil {
		t.Fatalf("git apply: %v\n%s\n%s", err, out, route.Diff(edits))
	}
	for _, edit := range edits[1:] {
		if got, _ := os.ReadFile(filepath.Join(dir, edit.Path)); string(got) != string(edit.After) {
			t.Errorf("%s is %q, want %q", edit.Path, got, edit.After)
		}
	}
}

func TestWithShowsEditsAsFiles(t *testing.T) {
	repo := routetest.Repo(routetest.Files{"AGENTS.md": "old", "CLAUDE.md": "-> AGENTS.md", "a/kept.md": "kept", "link": "-> a"}).
		With(route.Edit{Path: "AGENTS.md", After: []byte("new")}).
		With(route.Edit{Path: "a/b/made.md", After: []byte("made")})
	for name, want := range map[string]string{"CLAUDE.md": "new", "link/b/made.md": "made", "link/kept.md": "kept"} {
		if got, err := fs.ReadFile(repo, name); string(got) != want {
			t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
		}
	}
	if info, err := repo.Lstat("CLAUDE.md"); err != nil || info.Mode()&fs.ModeSymlink == 0 {
		t.Errorf("the link is no link any more: %v", err)
	}
	if err := fstest.TestFS(repo.Tree, repo.Paths()...); err != nil {
		t.Error(err)
	}
}
