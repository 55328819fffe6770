package agents

import (
	"context"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"harness/gitops/githubtest"
	"harness/gitops/gittest"
	"harness/retro/process"
)

const (
	// clientsEnv lists the clients' executables, separated by commas.
	clientsEnv = "HARNESS_TEST_CLIENTS"
	// insideEnv is set within the namespace, to the harness that was built outside it.
	insideEnv = "HARNESS_TEST_INSIDE"

	project = "acme/shop"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// build makes harness as a release does.
func build(t testing.TB) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "harness")
	command := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", program, "..")
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("build harness: %v\n%s", err, out)
	}
	return program
}

// isolated reports whether the test runs with loopback as its only network. If not, it runs the test again in
// namespaces of its own, where the end of the test also ends whatever a client leaves running.
func isolated(t *testing.T) bool {
	t.Helper()
	if os.Getenv(clientsEnv) == "" {
		t.Skip("set " + clientsEnv + " to run real agent clients; see docs/hooks.md")
	}
	if os.Getenv(insideEnv) != "" {
		interfaces, err := net.Interfaces()
		must(t, err)
		for _, found := range interfaces {
			if found.Flags&net.FlagUp != 0 && found.Flags&net.FlagLoopback == 0 {
				t.Fatalf("the network interface %s is up", found.Name)
			}
		}
		return true
	}
	command := exec.CommandContext(t.Context(), "unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc",
		"sh", "-c", `ip link set lo up && "$@"`, "sh", os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	command.Env = append(os.Environ(), insideEnv+"="+build(t))
	command.Stdout, command.Stderr = t.Output(), t.Output()
	must(t, command.Run())
	return false
}

// world is one client with a scratch home, a clone, the scripted model and the fake GitHub.
type world struct {
	*gittest.Repo
	t      *testing.T
	name   string
	client client
	model  *model
	github *githubtest.Server
	// remote is the repository on the fake GitHub.
	remote *gittest.Repo
	bin    string
	env    []string
}

func newWorld(t *testing.T, executable string) *world {
	t.Helper()
	w := &world{t: t, name: filepath.Base(executable), model: &model{lessons: lessons}, bin: t.TempDir()}
	w.Repo = gittest.New(t, map[string]string{"AGENTS.md": "# Shop\n\n- Keep prices in cents.\n", "GEMINI.md": "@AGENTS.md\n"})
	server := httptest.NewServer(w.model)
	t.Cleanup(server.Close)
	var known bool
	if w.client, known = clientFor(w.name, server.URL, w.Dir); !known {
		t.Fatalf("%s: %s is not claude, codex, opencode or gemini", clientsEnv, executable)
	}
	w.github = githubtest.New(t, t.TempDir())
	t.Cleanup(w.github.Close)
	w.remote = gittest.At(t, w.github.AddRepo(project, w.Dir, "dev"))
	w.Git("remote", "add", "origin", "https://github.com/"+project+".git")

	// The PATH holds these alone, so that no other agent on the machine can be found.
	for _, tool := range []string{os.Getenv(insideEnv), executable, "git", "node", "sh", "bash", "env", "cat", "touch"} {
		path, err := exec.LookPath(tool)
		must(t, err)
		must(t, os.Symlink(path, filepath.Join(w.bin, filepath.Base(tool))))
	}
	home := gittest.At(t, t.TempDir())
	home.Write(w.client.home)
	home.Write(map[string]string{".gitconfig": "[user]\nname = Dev\nemail = dev@example.com\n"})
	w.env = append([]string{"HOME=" + home.Dir, "PATH=" + w.bin, "SHELL=" + filepath.Join(w.bin, "bash")}, w.client.env...)
	for name, value := range w.github.Env("dev") {
		w.env = append(w.env, name+"="+value)
	}
	return w
}

func (w *world) try(input, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(w.t.Context(), 3*time.Minute)
	defer cancel()
	command := process.Command(ctx, filepath.Join(w.bin, program), args...)
	command.Dir, command.Env, command.Stdin = w.Dir, append([]string{"PWD=" + w.Dir}, w.env...), strings.NewReader(input)
	out, err := command.CombinedOutput()
	return string(out), err
}

func (w *world) run(input, program string, args ...string) string {
	w.t.Helper()
	out, err := w.try(input, program, args...)
	if err != nil {
		w.t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, out)
	}
	return out
}

// turn gives the agent a prompt, to which the model answers with these commands.
func (w *world) turn(args []string, prompt string, commands ...string) string {
	w.t.Helper()
	w.model.script(commands...)
	return w.run(prompt, w.name, args...)
}

// awaitPull waits until the background worker has opened a pull request and gone.
func (w *world) awaitPull() githubtest.Pull {
	w.t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		if workerRuns() {
			continue
		}
		if pulls := w.github.Pulls(project); len(pulls) == 1 {
			return pulls[0]
		}
		break
	}
	report, _ := w.try("", "harness", "doctor")
	w.t.Fatalf("%d pull requests, want one; harness doctor says:\n%s", len(w.github.Pulls(project)), report)
	return githubtest.Pull{}
}

// workerRuns looks among the processes of the test's own namespace.
func workerRuns() bool {
	lines, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range lines {
		if line, _ := os.ReadFile(path); strings.HasSuffix(string(line), "harness\x00worker\x00") {
			return true
		}
	}
	return false
}
