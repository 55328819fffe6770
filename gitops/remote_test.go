package gitops_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"harness/gitops"
	"harness/gitops/gittest"
)

func TestChoiceOfRemotes(t *testing.T) {
	at := gittest.New(t, nil)
	for _, step := range []struct{ key, value, base, push string }{
		{"remote.only.url", "gh:only", "gh:only", "gh:only"},
		{"remote.origin.url", "gh:fork", "gh:fork", "gh:fork"},
		{"remote.upstream.url", "gh:parent", "gh:parent", "gh:fork"},
		{"url.https://example.com/.insteadOf", "gh:", "https://example.com/parent", "https://example.com/fork"},
		{"url.ssh://example.com/.pushInsteadOf", "gh:", "https://example.com/parent", "ssh://example.com/fork"},
		{"remote.origin.pushurl", "gh:other", "https://example.com/parent", "https://example.com/other"},
		{"remote.pushDefault", "only", "https://example.com/parent", "ssh://example.com/only"},
		{"remote.origin.gh-resolved", "base", "https://example.com/fork", "ssh://example.com/only"},
	} {
		at.Git("config", step.key, step.value)
		repo := open(t, at)
		base, _ := repo.BaseRemote()
		push, _ := repo.PushRemote()
		if base.URL != step.base || push.URL != step.push || push.URL != at.Git("remote", "get-url", "--push", push.Name) {
			t.Errorf("after %s: base %+v, push %+v", step.key, base, push)
		}
	}
}

func TestBaseWithoutARemote(t *testing.T) {
	at := gittest.New(t, nil)
	_, err := open(t, at).FetchBase(t.Context())
	wantErr(t, err, gitops.ErrEmpty)

	first := at.Commit("First", nil)
	at.Git("switch", "--create", "work")
	second := at.Commit("Second", nil)
	if got := must(open(t, at).FetchBase(t.Context())); got != (gitops.Base{Branch: "main", Commit: first}) {
		t.Errorf("base = %+v", got)
	}
	at.Git("branch", "--delete", "main")
	if got := must(open(t, at).KnownBase(t.Context())); got != (gitops.Base{Branch: "work", Commit: second}) {
		t.Errorf("with no default branch, base = %+v", got)
	}
}

func TestKnownBaseIsTheNewest(t *testing.T) {
	origin, ctx := gittest.New(t, map[string]string{"a": ""}), t.Context()
	clone := origin.Clone()
	repo := open(t, clone)
	known := func(branch, commit string) {
		t.Helper()
		if got := must(repo.KnownBase(ctx)); got != (gitops.Base{Remote: "origin", Branch: branch, Commit: commit}) {
			t.Errorf("base = %+v, want %s at %s", got, branch, commit)
		}
	}
	first := origin.Git("rev-parse", "HEAD")
	clone.Commit("Unpushed", nil)
	second := origin.Commit("Second", nil)
	known("main", first)
	clone.Git("remote", "set-head", "origin", "--delete")
	known("main", first)

	must(repo.FetchBase(ctx))
	known("main", second)
	third := origin.Commit("Third", nil)
	clone.Git("fetch")
	known("main", third)

	origin.Git("branch", "--move", "release/next")
	must(repo.FetchBase(ctx))
	known("release/next", third)
}

func TestPushHoldsItsLease(t *testing.T) {
	origin, ctx := gittest.New(t, map[string]string{"a": ""}), t.Context()
	repo := open(t, origin.Clone())
	remote, _ := repo.PushRemote()
	one, two := must(repo.Commit(ctx, "HEAD", "1", file("a", "1"))), must(repo.Commit(ctx, "HEAD", "2", file("a", "2")))

	wantErr(t, repo.Push(ctx, remote, "retro/a", one, ""), nil)
	wantErr(t, repo.Push(ctx, remote, "retro/a", one, ""), nil) // as after a crash
	wantErr(t, repo.Push(ctx, remote, "retro/a", two, ""), gitops.ErrStale)
	wantErr(t, repo.Push(ctx, remote, "retro/a", two, one), nil)
	wantErr(t, repo.Push(ctx, remote, "retro/a/b", two, ""), gitops.ErrRefClash)
	wantErr(t, repo.Push(ctx, remote, "retro/a", "", two), gitops.ErrUnknownRevision)
	wantErr(t, repo.DeleteRemoteBranch(ctx, remote, "retro/a", one), gitops.ErrStale)
	if must(repo.RemoteBranch(ctx, remote, "retro/a")) != two || must(repo.Fetch(ctx, remote, "refs/heads/retro/a")) != two {
		t.Error("the remote's branch is not at the second commit")
	}
	wantErr(t, repo.DeleteRemoteBranch(ctx, remote, "retro/a", two), nil)
	wantErr(t, repo.DeleteRemoteBranch(ctx, remote, "retro/a", two), nil)
	_, err := repo.Fetch(ctx, remote, "refs/heads/retro/a")
	wantErr(t, err, gitops.ErrNoRemoteRef)
}

func TestLocalBranches(t *testing.T) {
	at, ctx := gittest.New(t, map[string]string{"a": ""}), t.Context()
	one, two := at.Git("rev-parse", "HEAD"), at.Commit("Two", nil)
	repo := open(t, at)

	wantErr(t, repo.SetBranch(ctx, "retro/a/b", one, ""), nil)
	wantErr(t, repo.SetBranch(ctx, "retro/a/b", two, ""), gitops.ErrStale)
	wantErr(t, repo.SetBranch(ctx, "retro/a/b", two, two), gitops.ErrStale)
	wantErr(t, repo.SetBranch(ctx, "retro/a/b", two, one), nil)
	wantErr(t, repo.SetBranch(ctx, "retro/a", two, ""), gitops.ErrRefClash)
	wantErr(t, repo.SetBranch(ctx, "retro/c", one, ""), nil)
	at.Git("worktree", "add", t.TempDir(), "retro/c")
	wantErr(t, repo.SetBranch(ctx, "retro/c", two, one), gitops.ErrCheckedOut)
	wantErr(t, repo.DeleteBranch(ctx, "retro/c", one), gitops.ErrCheckedOut)
	if got := must(repo.Branches(ctx, "ret")); len(got) != 2 || got[0] != (gitops.Branch{Name: "retro/a/b", Commit: two}) || got[1].WorkTree == "" {
		t.Errorf("branches = %+v", got)
	}
	wantErr(t, repo.DeleteBranch(ctx, "retro/a/b", one), gitops.ErrStale)
	wantErr(t, repo.DeleteBranch(ctx, "retro/a/b", two), nil)
	for _, name := range []string{"", "HEAD", "-x", "a b", "a..b", "a.lock", "a:b", "a/"} {
		if repo.SetBranch(ctx, name, one, "") == nil {
			t.Errorf("made the branch %q", name)
		}
	}
}

func TestRemoteWhoseHeadIsUnborn(t *testing.T) {
	at, origin := gittest.New(t, map[string]string{"a": ""}), gittest.At(t, t.TempDir())
	origin.Git("init", "--bare", "--initial-branch=master")
	at.Git("remote", "add", "origin", origin.Dir)
	if _, err := open(t, at).FetchBase(t.Context()); err == nil || !strings.Contains(err.Error(), "push one first") {
		t.Errorf("an empty remote gave %v", err)
	}
	at.Git("push", "origin", "main")
	if got := must(open(t, at).FetchBase(t.Context())); got.Remote != "origin" || got.Branch != "main" {
		t.Errorf("base = %+v", got)
	}
}

func TestShallowPushToAStaleFork(t *testing.T) {
	origin := gittest.New(t, map[string]string{"a": ""})
	fork := origin.Clone("--bare")
	origin.Commit("Second", nil)
	origin.Commit("Third", nil)
	repo := open(t, origin.Clone("--depth=1"))
	wantErr(t, repo.Push(t.Context(), repo.RemoteAt(fork.Dir), "retro/a", "HEAD", ""), gitops.ErrShallow)
}

func TestErrorsHideATokenInTheURL(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }))
	defer server.Close()
	repo := open(t, gittest.New(t, nil))
	_, err := repo.RemoteBranch(t.Context(), repo.RemoteAt("http://s3cret@"+server.Listener.Addr().String()+"/a/b"), "main")
	wantErr(t, err, gitops.ErrPermission)
	if strings.Contains(err.Error(), "s3cret") {
		t.Error(err)
	}
}
