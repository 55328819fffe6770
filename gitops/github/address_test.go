package github_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"harness/gitops/github"
	"harness/gitops/gittest"
)

func TestIdentify(t *testing.T) {
	gittest.Isolate(t)
	tools := t.TempDir()
	t.Setenv("PATH", tools)
	ssh := "#!/bin/sh\ncase $2 in work) echo hostname github.com;; *) echo hostname $2;; esac\n"
	if err := os.WriteFile(filepath.Join(tools, "ssh"), []byte(ssh), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GH_HOST", "ghes.example.com")
	const public, enterprise, loopback = "https://api.github.com/", "https://ghes.example.com/api/v3/", "http://127.0.0.1:9/api/v3/"
	for _, c := range []struct{ remote, override, api string }{
		{"https://github.com/acme/widgets.git", "", public},
		{"https://me:secret@WWW.GitHub.com/acme/widgets/", "", public},
		{"git@github.com:acme/widgets.git", "", public},
		{"git@github.com:/acme/widgets", "", public},
		{"ssh://git@ssh.github.com:443/acme/widgets.git", "", public},
		{"git@work:acme/widgets.git", "", public},
		{"corp@corp.ghe.com:acme/widgets.git", "", "https://api.corp.ghe.com/"},
		{"ssh://git@ghes.example.com:2222/acme/widgets.git", "", enterprise},
		{"https://ghes.example.com:8443/acme/widgets", "", "https://ghes.example.com:8443/api/v3/"},
		{"git@code.example.com:acme/widgets", "https://code.example.com/api/v3", "https://code.example.com/api/v3/"},
		{"git@ghes.example.com:acme/widgets", "https://rest.example.com/v3", "https://rest.example.com/v3/"},
		{"https://github.com/acme/widgets", enterprise, public},
		{"https://github.com/acme/widgets", loopback, loopback},
		{"https://forge.example.com/acme/widgets", loopback, ""},
		{"https://github.com.example.com/acme/widgets", "", ""},
		{"git@forge.example.com:acme/widgets", "", ""},
		{"https://github.com/acme/group/widgets", "", ""},
		{"https://github.com/../widgets", "", ""},
		{"/srv/acme/widgets.git", "", ""},
		{`C:\acme\widgets`, "", ""},
	} {
		got, err := github.Identify(c.override, "file:///mirror/widgets.git", c.remote)
		if c.api == "" && !errors.Is(err, github.ErrNotGitHub) || c.api != "" && (got.Server.API != c.api || got.Name != widgets) {
			t.Errorf("%s: %+v, %v", c.remote, got, err)
		}
	}
	if _, err := github.Identify("http://ghes.example.com/api/v3", "git@ghes.example.com:acme/widgets"); err == nil {
		t.Error("a token would travel over plain http")
	}
}

func TestTokenStaysWithItsHost(t *testing.T) {
	gittest.Isolate(t)
	t.Setenv("PATH", t.TempDir())
	t.Setenv("GITHUB_TOKEN", "public")
	const remote = "https://github.com/acme/widgets"
	if token := must(must(github.Identify("", remote)).Server.Token()); token != "public" {
		t.Errorf("token = %q", token)
	}
	if token, err := must(github.Identify("http://127.0.0.1:9/api/v3", remote)).Server.Token(); !errors.Is(err, github.ErrNoToken) {
		t.Errorf("another host got %q, %v", token, err)
	}
}
