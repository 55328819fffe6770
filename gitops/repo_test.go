package gitops_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"harness/gitops"
	"harness/gitops/gittest"
)

func open(t testing.TB, at *gittest.Repo) *gitops.Repo {
	t.Helper()
	repo, err := gitops.Open(t.Context(), at.Dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { repo.Close() })
	return repo
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantErr(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got error %v, want %v", got, want)
	}
}

func file(path, content string) []gitops.File {
	return []gitops.File{{Path: path, Content: []byte(content)}}
}

func TestLocate(t *testing.T) {
	main := gittest.New(t, map[string]string{"a/b/c": "", "a/.git/not-a-repository": ""})
	outside := gittest.At(t, t.TempDir())
	linked := filepath.Join(outside.Dir, "linked")
	common, private := filepath.Join(main.Dir, ".git"), filepath.Join(main.Dir, ".git", "worktrees", "linked")
	main.Git("worktree", "add", "-b", "fix/x", linked)
	outside.Write(map[string]string{"link": "-> " + main.Dir, "linked/.git": "gitdir: " + must(filepath.Rel(linked, private)) + "\r\n"})

	got := must(gitops.Locate(filepath.Join(outside.Dir, "link", "a", "b")))
	if got != (gitops.Location{Root: main.Dir, GitDir: common, CommonDir: common}) || got.Branch() != "main" {
		t.Errorf("through a link: %+v on %q", got, got.Branch())
	}
	main.Git("switch", "--detach")
	if got.Branch() != "" {
		t.Errorf("detached HEAD is on %q", got.Branch())
	}
	got = must(gitops.Locate(linked))
	if got != (gitops.Location{Root: linked, GitDir: private, CommonDir: common}) || got.Branch() != "fix/x" {
		t.Errorf("linked worktree: %+v on %q", got, got.Branch())
	}
	for _, dir := range []string{outside.Dir, filepath.Join(main.Dir, "absent")} {
		_, err := gitops.Locate(dir)
		wantErr(t, err, gitops.ErrNotRepository)
	}
}

func TestSHA256IsRefused(t *testing.T) {
	gittest.Isolate(t)
	at := gittest.At(t, t.TempDir())
	at.Git("init", "--object-format=sha256")
	if _, err := gitops.Open(t.Context(), at.Dir); err == nil || !strings.Contains(err.Error(), "SHA-1") {
		t.Errorf("got %v", err)
	}
}

// TestProposalInEveryLayout fetches, reads, commits, compares, exports and pushes, and leaves the checkout as it was.
func TestProposalInEveryLayout(t *testing.T) {
	cloned := func(flags ...string) func(*testing.T, *gittest.Repo) *gittest.Repo {
		return func(_ *testing.T, origin *gittest.Repo) *gittest.Repo { return origin.Clone(flags...) }
	}
	for name, layout := range map[string]func(*testing.T, *gittest.Repo) *gittest.Repo{
		"plain":    cloned(),
		"shallow":  cloned("--depth=1"),
		"sparse":   cloned("--sparse"),
		"blobless": cloned("--filter=blob:none", "--sparse"),
		"treeless": cloned("--filter=tree:0"),
		"shared": func(_ *testing.T, origin *gittest.Repo) *gittest.Repo {
			return origin.Clone("--reference", origin.Dir)
		},
		"linked worktree": func(t *testing.T, origin *gittest.Repo) *gittest.Repo {
			linked := gittest.At(t, t.TempDir())
			origin.Clone().Git("worktree", "add", "-b", "work", linked.Dir)
			return linked
		},
	} {
		t.Run(name, func(t *testing.T) {
			origin := gittest.New(t, map[string]string{"AGENTS.md": "one\n", "tools/run": "#!/bin/sh\n"})
			origin.Commit("Second", map[string]string{"docs/a.md": "a\n"})
			clone := layout(t, origin)
			latest := origin.Commit("Third", map[string]string{"AGENTS.md": "two\n"})
			clone.Commit("Unpushed", map[string]string{"private": "x"})
			clone.Git("tag", "--annotate", "--message=private", "private", "HEAD~")
			clone.Git("config", "push.followTags", "true")
			clone.Write(map[string]string{"staged": "x"})
			clone.Git("add", "staged")
			clone.Write(map[string]string{"AGENTS.md": "dirty\n"})
			plantHooks(t, clone)

			before := checkoutState(t, clone)
			commit := propose(t, open(t, clone), latest)
			if after := checkoutState(t, clone); !maps.Equal(before, after) {
				t.Errorf("the checkout changed from\n%q to\n%q", before, after)
			}
			origin.Git("fsck", "--strict")
			if got := origin.Git("log", "-1", "--format=%H %P", "retro/x") + origin.Git("tag"); got != commit+" "+latest {
				t.Errorf("the remote has %q", got)
			}
		})
	}
}

func propose(t *testing.T, repo *gitops.Repo, latest string) string {
	ctx := t.Context()
	base := must(repo.FetchBase(ctx))
	if base != (gitops.Base{Remote: "origin", Branch: "main", Commit: latest}) || must(repo.KnownBase(ctx)) != base {
		t.Fatalf("base = %+v", base)
	}
	tree := must(repo.Tree(ctx, base.Commit))
	if got := must(fs.ReadFile(tree, "AGENTS.md")); string(got) != "two\n" || len(tree.Paths()) != 3 {
		t.Errorf("read %q among %q", got, tree.Paths())
	}
	commit := must(repo.Commit(ctx, base.Commit, "Teach", slices.Concat(file("tools/run", "new"), file("a/b/c.md", "c"))))
	changes := must(repo.Changes(ctx, base.Commit, commit))
	if len(changes) != 2 || changes[0].Before != nil || changes[0].AfterMode != 0o644 ||
		changes[1].AfterMode != 0o755 || string(changes[1].Before) != "#!/bin/sh\n" || string(changes[1].After) != "new" {
		t.Errorf("changes = %+v", changes)
	}
	dir := t.TempDir()
	remote, _ := repo.PushRemote()
	wantErr(t, errors.Join(repo.Export(ctx, commit, dir), repo.SetBranch(ctx, "retro/x", commit, ""), repo.Push(ctx, remote, "retro/x", commit, "")), nil)
	if got := must(os.ReadFile(filepath.Join(dir, "docs", "a.md"))); string(got) != "a\n" {
		t.Errorf("exported %q", got)
	}
	return commit
}

// plantHooks makes every hook and filter leave a file in the working tree.
func plantHooks(t *testing.T, clone *gittest.Repo) {
	hooks := gittest.At(t, t.TempDir())
	for _, event := range []string{"reference-transaction", "pre-push", "post-checkout", "post-index-change", "pre-auto-gc"} {
		hooks.Write(map[string]string{event: "#!/bin/sh\ntouch " + filepath.Join(clone.Dir, "ran-"+event) + "\n"})
		clone.Git("config", "hook."+event+"-by-config.event", event)
		clone.Git("config", "hook."+event+"-by-config.command", filepath.Join(hooks.Dir, event))
	}
	clone.Write(map[string]string{".gitattributes": "* filter=planted\n"})
	clone.Git("config", "filter.planted.smudge", filepath.Join(hooks.Dir, "post-checkout"))
	clone.Git("config", "core.hooksPath", hooks.Dir)
}

func checkoutState(t *testing.T, clone *gittest.Repo) map[string]string {
	state := map[string]string{"refs": clone.Git("rev-parse", "HEAD", "origin/main")}
	for _, dir := range []string{clone.Dir, must(gitops.Locate(clone.Dir)).GitDir} {
		entries, err := os.ReadDir(dir)
		wantErr(t, err, nil)
		for _, entry := range entries {
			if name := filepath.Join(dir, entry.Name()); !entry.IsDir() && entry.Name() != "config" {
				state[name] = string(must(os.ReadFile(name)))
			}
		}
	}
	state["config"] = clone.Git("config", "--list")
	return state
}
