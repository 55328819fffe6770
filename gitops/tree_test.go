package gitops_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"harness/gitops"
	"harness/gitops/gittest"
)

func bothTrees(t *testing.T, at *gittest.Repo) []*gitops.Tree {
	repo := open(t, at)
	return []*gitops.Tree{must(repo.Tree(t.Context(), "HEAD")), must(repo.WorkTree(t.Context()))}
}

func TestTreeIsAFileSystem(t *testing.T) {
	at := gittest.New(t, map[string]string{"a.b": "1", "a/b": "22", "a-b/é \"q\"": "", "a0": "#!x", "link": "-> a/b"})
	at.Git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",module")
	at.Git("commit", "--message=Submodule")
	wantErr(t, os.Mkdir(filepath.Join(at.Dir, "module"), 0o755), nil)
	want := []string{"a-b/é \"q\"", "a.b", "a/b", "a0", "link"}
	for _, tree := range bothTrees(t, at) {
		wantErr(t, errors.Join(fstest.TestFS(tree, append(want, "module")...), tree.Err()), nil)
		if !slices.Equal(tree.Paths(), want) {
			t.Errorf("paths = %q", tree.Paths())
		}
	}
}

func TestLinksStayInside(t *testing.T) {
	outside := gittest.At(t, t.TempDir())
	outside.Write(map[string]string{"secret": "x"})
	at := gittest.New(t, map[string]string{
		"shared/skills/a.md": "skill", "shared/top.md": "top", ".claude/skills": "-> ../shared/skills", "up": "-> .claude/skills/../top.md",
		"absolute": "-> " + outside.Dir + "/secret", "escape": "-> ../" + filepath.Base(outside.Dir) + "/secret",
		"loop": "-> loop", "config": "-> .git/config",
	})
	for _, tree := range bothTrees(t, at) {
		if got := string(must(tree.ReadFile(".claude/skills/a.md"))) + string(must(tree.ReadFile("up"))); got != "skilltop" {
			t.Errorf("read %q", got)
		}
		for _, name := range []string{"absolute", "escape", "loop", "config", "shared/top.md/x"} {
			_, err := tree.Open(name)
			wantErr(t, err, fs.ErrNotExist)
		}
		wantErr(t, tree.Err(), nil)
	}
	dir := t.TempDir()
	wantErr(t, open(t, at).Export(t.Context(), "HEAD", dir), nil)
	must(os.Readlink(filepath.Join(dir, "up")))
	_, err := os.Lstat(filepath.Join(dir, "absolute"))
	wantErr(t, err, fs.ErrNotExist)
}

func TestWorkTreeHoldsWhatAddWouldRecord(t *testing.T) {
	clone := gittest.New(t, map[string]string{".gitignore": "*.log\n", "edited": "old", "gone": "", "far/away": "sparse"}).Clone("--sparse")
	clone.Write(map[string]string{"edited": "new", "added": "", "x.log": ""})
	wantErr(t, os.Remove(filepath.Join(clone.Dir, "gone")), nil)
	tree := must(open(t, clone).WorkTree(t.Context()))
	if got := strings.Join(tree.Paths(), " "); got != ".gitignore added edited far/away" {
		t.Errorf("paths = %s", got)
	}
	if got := string(must(tree.ReadFile("edited"))) + string(must(tree.ReadFile("far/away"))); got != "newsparse" {
		t.Errorf("read %q", got)
	}
}

func TestPartialCloneOffline(t *testing.T) {
	origin := gittest.New(t, map[string]string{"d/a": "a", "d/b": "b", "d/c": "c", "top": "t"})
	clone := origin.Clone("--filter=blob:none", "--sparse")
	tree := must(open(t, clone).Tree(t.Context(), "HEAD"))
	tree.Prefetch([]string{"d/a", "d/b", "absent"})
	clone.Git("remote", "set-url", "origin", filepath.Join(origin.Dir, "unreachable"))

	must(tree.ReadFile("d/a"))
	if _, err := tree.ReadFile("d/c"); err == nil || errors.Is(err, fs.ErrNotExist) || tree.Err() == nil {
		t.Errorf("a file that could not be fetched gave %v, and Err gave %v", err, tree.Err())
	}
	must(tree.ReadFile("d/b"))
}

func TestChangesDoNotLoseAnUnreadableFolder(t *testing.T) {
	at := gittest.New(t, map[string]string{"a": ""})
	at.Commit("Add", map[string]string{"b/c/d": "new"})
	folder := at.Git("rev-parse", "HEAD:b/c")
	wantErr(t, os.Remove(filepath.Join(at.Dir, ".git", "objects", folder[:2], folder[2:])), nil)
	_, err := open(t, at).Changes(t.Context(), "HEAD~", "HEAD")
	wantErr(t, err, gitops.ErrUnknownRevision)
}

// BenchmarkLocalProposal is all the git work of a local retro.
func BenchmarkLocalProposal(b *testing.B) {
	for _, files := range []int{100, 100_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			at, ctx := manyFiles(b, files).Clone("--no-checkout"), b.Context()
			for n := 0; b.Loop(); n++ {
				repo := must(gitops.Open(ctx, at.Dir))
				base := must(repo.KnownBase(ctx))
				tree := must(repo.Tree(ctx, base.Commit))
				must(tree.ReadFile(tree.Paths()[files-1]))
				must(repo.Log(ctx, gitops.LogQuery{Range: base.Commit, Limit: 50}))
				commit := must(repo.Commit(ctx, base.Commit, "Teach", file("AGENTS.md", fmt.Sprint(n))))
				if err := errors.Join(repo.SetBranch(ctx, fmt.Sprint("retro/", n), commit, ""), repo.Close()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func manyFiles(b *testing.B, files int) *gittest.Repo {
	at := gittest.New(b, nil)
	var stream strings.Builder
	stream.WriteString("blob\nmark :1\ndata 0\ncommit refs/heads/main\ncommitter T <t@example.com> 0 +0000\ndata 0\n")
	for i := range files {
		fmt.Fprintf(&stream, "M 644 :1 area%d/package%d/file%d.go\n", i/1000, i/20, i)
	}
	at.Write(map[string]string{"stream": stream.String()})
	at.Git("-c", "alias.import=!git fast-import <stream", "import")
	return at
}
