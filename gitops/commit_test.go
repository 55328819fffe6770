package gitops_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"harness/gitops"
	"harness/gitops/gittest"
)

func TestCommitRefusesUnsafePaths(t *testing.T) {
	repo := open(t, gittest.New(t, map[string]string{"AGENTS.md": "x", "CLAUDE.md": "-> AGENTS.md", "docs/a": "", "alias": "-> docs"}))
	for _, path := range []string{
		"", ".", "/etc/x", "../x", "docs/../x", "docs//x", ".git/config", "a/.GIT/x", ".git. /x", "git~1/x", ".g\u200cit/x", `a\b`, "a\nb",
		"CLAUDE.md", "alias/b", "docs", "AGENTS.md/x", "agents.md", "Docs/b",
	} {
		if _, err := repo.Commit(t.Context(), "HEAD", "x", file(path, "new")); err == nil || !strings.HasPrefix(err.Error(), "cannot write") {
			t.Errorf("%q: %v", path, err)
		}
	}
	_, err := repo.Commit(t.Context(), "HEAD", "x", file("AGENTS.md", "x"))
	wantErr(t, err, gitops.ErrNoChange)
}

func TestCommitUsesTheIncludedIdentity(t *testing.T) {
	at := gittest.New(t, map[string]string{"a": ""})
	at.Git("config", "--global", "--remove-section", "user")
	at.Git("config", "--global", "user.useConfigOnly", "true")
	if _, err := open(t, at).Commit(t.Context(), "HEAD", "x", file("a", "1")); err == nil || !strings.Contains(err.Error(), "set user.name") {
		t.Errorf("with no identity: %v", err)
	}

	at.Write(map[string]string{"work": "[user]\nname = Work\nemail = work@example.com\n[i18n]\ncommitEncoding = latin1\nlogOutputEncoding = utf8\n"})
	at.Git("config", "--global", "includeIf.gitdir:"+at.Dir+"/.path", filepath.Join(at.Dir, "work"))
	commit := must(open(t, at).Commit(t.Context(), "HEAD", "Café\n\n# kept", file("a", "1")))
	if got := at.Git("log", "-1", "--format=%ae %ce %B", commit); got != "work@example.com work@example.com Café\n\n# kept" {
		t.Errorf("commit = %q", got)
	}
}

func TestCommitIsSigned(t *testing.T) {
	if _, err := exec.LookPath("ssh-keygen"); err != nil && os.Getenv("HARNESS_TEST_TOOLS") != "1" {
		t.Skip("ssh-keygen is not installed")
	}
	at := gittest.New(t, map[string]string{"a": ""})
	key := filepath.Join(t.TempDir(), "key")
	must(exec.Command("ssh-keygen", "-t", "ed25519", "-N", "", "-f", key).Output())
	at.Write(map[string]string{"signers": "test@example.com " + string(must(os.ReadFile(key+".pub")))})
	at.Git("config", "gpg.format", "ssh")
	at.Git("config", "gpg.ssh.allowedSignersFile", filepath.Join(at.Dir, "signers"))
	at.Git("config", "user.signingKey", key)
	at.Git("config", "commit.gpgSign", "Yes")
	at.Git("verify-commit", must(open(t, at).Commit(t.Context(), "HEAD", "x", file("a", "1"))))
}

func TestHistory(t *testing.T) {
	at, ctx := gittest.New(t, map[string]string{"rules": "one\n"}), t.Context()
	first := at.Git("rev-parse", "HEAD")
	second := at.Commit("Add two\n\nLesson: a.*b", map[string]string{"rules": "one\ntwo\n"})
	at.Git("switch", "--create", "side")
	side := at.Commit("Side", map[string]string{"[x]": ""})
	at.Git("switch", "main")
	at.Git("merge", "--no-ff", "--message=Merge", "side")
	at.Git("config", "blame.ignoreRevsFile", "absent")
	at.Write(map[string]string{"rules": "zero\none\ntwo\n"})
	repo := open(t, at)

	for want, query := range map[string]gitops.LogQuery{
		"Merge,Add two,Start,": {FirstParent: true},
		"Merge,Side,":          {Range: second + "..main"},
		"Merge,":               {Limit: 1},
		"Add two,":             {Grep: "a.*b"},
		"":                     {Grep: "S.de"},
	} {
		var got strings.Builder
		for _, commit := range must(repo.Log(ctx, query)) {
			got.WriteString(commit.Subject + ",")
		}
		if got.String() != want {
			t.Errorf("%+v gave %s", query, &got)
		}
	}

	if !must(repo.Tracks(ctx, "[x]")) || must(repo.Tracks(ctx, "[r]ules")) {
		t.Error("a path was taken for a pattern")
	}

	got := must(repo.Blame(ctx, "", "rules", 3))
	if got.Hash != second || got.Parents[0] != first || got.Message != "Add two\n\nLesson: a.*b\n" || must(repo.Blame(ctx, "main", "rules", 1)).Hash != first {
		t.Errorf("blame = %+v", got)
	}
	_, err := repo.Blame(ctx, "", "rules", 1)
	wantErr(t, err, gitops.ErrUncommitted)
	if !must(repo.IsAncestor(ctx, first, side)) || must(repo.IsAncestor(ctx, side, first)) || must(repo.MergeBase(ctx, "main", "side")) != side {
		t.Error("wrong ancestry")
	}
}

func TestOddNamesInTheBaseSurvive(t *testing.T) {
	at, ctx := gittest.New(t, map[string]string{`back\slash`: "", "tab\t": "", "e/Icon\r": "", "a:b": "", "con": "", "d.": ""}), t.Context()
	repo := open(t, at)
	commit := must(repo.Commit(ctx, "HEAD", "x", file("d/new", "1")))
	if got := at.Git("diff", "--name-only", "HEAD", commit); got != "d/new" {
		t.Errorf("git sees %q", got)
	}
	if got := must(repo.Changes(ctx, "HEAD", commit)); len(got) != 1 {
		t.Errorf("changes = %+v", got)
	}
	// A change to such a file must not hide from a check of the diff.
	edited := at.Commit("Edit", map[string]string{"tab\t": "1", "e/Icon\r": "1", "z": "1"})
	if got := must(repo.Changes(ctx, edited+"~", edited)); len(got) != 3 {
		t.Errorf("changes = %+v", got)
	}
}
