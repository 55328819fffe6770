//go:build unix

package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"harness/gitops/gittest"
)

// TestGitea pushes and opens a pull request on a real server. HARNESS_TEST_GITEA names the gitea program.
func TestGitea(t *testing.T) {
	program := os.Getenv("HARNESS_TEST_GITEA")
	if program == "" {
		t.Skip("HARNESS_TEST_GITEA is not set")
	}
	clone := gittest.New(t, map[string]string{"AGENTS.md": "## Conventions\n\n- Format with gofmt.\n"})
	server := startGitea(t, program)
	server.call("POST", "user/repos", `{"name": "shop", "private": true}`)
	clone.Git("remote", "add", "origin", server.origin+"/dev/shop.git")
	clone.Git("-c", "http.extraHeader=Authorization: token "+server.token, "push", "--quiet", "origin", "main")
	deadline := time.Now().Add(time.Minute) // Gitea takes note of a first push in the background
	for strings.Contains(server.call("GET", "repos/dev/shop", ""), `"empty":true`) && time.Now().Before(deadline) {
		time.Sleep(200 * time.Millisecond)
	}

	w := &retroWorld{t: t, files: gittest.At(t, t.TempDir())}
	for lessons := range 2 {
		w.say(worldRules[:lessons+1]...)
		command := exec.Command("harness", "retro", "--yes", "--transcript", filepath.Join(w.files.Dir, "s1.jsonl"), "--lessons", filepath.Join(w.files.Dir, "lessons.json"))
		command.Dir = clone.Dir
		command.Env = append(os.Environ(), "HARNESS_GITHUB_API_URL="+server.origin+"/api/v1/", "GH_ENTERPRISE_TOKEN="+server.token)
		if output, err := command.CombinedOutput(); err != nil || !strings.Contains(string(output), "/dev/shop/pulls/1") {
			t.Fatalf("%v:\n%s", err, output)
		}
	}
	if pulls := server.call("GET", "repos/dev/shop/pulls?state=all", ""); strings.Count(pulls, "harness:v1") != 1 {
		t.Errorf("want one pull request with a marker: %s", pulls)
	}
	content := server.call("GET", "repos/dev/shop/raw/AGENTS.md?ref="+clone.Git("branch", "--list", "--format=%(refname:short)", "retro/*"), "")
	for _, rule := range worldRules {
		if strings.Count(content, rule) != 1 {
			t.Errorf("%q is not there exactly once:\n%s", rule, content)
		}
	}
}

type gitea struct {
	t             *testing.T
	origin, token string
}

const giteaSettings = `[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
ROOT_URL = %s/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
`

func startGitea(t *testing.T, program string) gitea {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	listener.Close()
	server, home := gitea{t: t, origin: "http://" + listener.Addr().String()}, gittest.At(t, t.TempDir())
	home.Write(map[string]string{"app.ini": fmt.Sprintf(giteaSettings, listener.Addr().(*net.TCPAddr).Port, server.origin)})
	user := unprivileged(t, home.Dir)
	command := func(args string) *exec.Cmd {
		command := exec.Command(program, append([]string{"--work-path", home.Dir, "--config", filepath.Join(home.Dir, "app.ini")}, strings.Fields(args)...)...)
		command.Dir, command.Env = home.Dir, []string{"HOME=" + home.Dir, "USER=gitea", "PATH=" + os.Getenv("PATH")}
		command.SysProcAttr = &syscall.SysProcAttr{Credential: user}
		return command
	}
	for _, args := range []string{
		"migrate", "admin user create --username dev --email dev@example.com --random-password --must-change-password=false",
		"admin user generate-access-token --username dev --scopes all --raw",
	} {
		output, err := command(args).CombinedOutput()
		if err != nil {
			t.Fatalf("gitea %s: %v\n%s", args, err, output)
		}
		server.token = strings.TrimSpace(string(output))
	}
	web := command("web")
	if err := web.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = web.Process.Kill(), web.Wait() })
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		if connection, err := net.Dial("tcp", listener.Addr().String()); err == nil {
			connection.Close()
			return server
		}
	}
	t.Fatal("Gitea did not start")
	return server
}

// unprivileged gives a temporary folder to another user if the test runs as root, which Gitea refuses to be.
func unprivileged(t *testing.T, dir string) *syscall.Credential {
	const nobody = 65534
	if os.Getuid() != 0 {
		return nil
	}
	err := errors.Join(os.Chmod(filepath.Dir(dir), 0o711), os.Chown(dir, nobody, nobody), os.Chown(filepath.Join(dir, "app.ini"), nobody, nobody))
	if err != nil {
		t.Fatal(err)
	}
	return &syscall.Credential{Uid: nobody, Gid: nobody}
}

func (g gitea) call(method, path, body string) string {
	g.t.Helper()
	request, err := http.NewRequestWithContext(g.t.Context(), method, g.origin+"/api/v1/"+path, strings.NewReader(body))
	if err != nil {
		g.t.Fatal(err)
	}
	request.Header = http.Header{"Authorization": {"token " + g.token}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		g.t.Fatal(err)
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode >= 300 {
		g.t.Fatalf("%s %s: %s, %v: %s", method, path, response.Status, err, reply)
	}
	return string(reply)
}
