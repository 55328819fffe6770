package main

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"harness/gitops/githubtest"
	"harness/gitops/gittest"
	"harness/retro/provenance"
)

// retroWorld is a dirty clone of a repository on a fake GitHub, and a session with two lessons.
type retroWorld struct {
	t     *testing.T
	fake  *githubtest.Server
	bare  *gittest.Repo
	clone *gittest.Repo
	files *gittest.Repo
}

var worldRules = []string{"Keep handlers free of SQL.", "Name tests after the behaviour."}

// newRetroWorld needs gittest.Isolate to have been called, and can then run in parallel.
func newRetroWorld(t *testing.T) *retroWorld {
	w := &retroWorld{t: t, fake: githubtest.New(t, t.TempDir()), files: gittest.At(t, t.TempDir())}
	t.Cleanup(w.fake.Close)
	w.files.Git("init", "--quiet", "--template=")
	w.files.Commit("Start", map[string]string{"AGENTS.md": "## Conventions\n\n- Format with gofmt.\n"})
	w.bare = gittest.At(t, w.fake.AddRepo(scriptRepo, w.files.Dir, "dev", "mate"))
	w.clone = w.newClone()
	w.say(worldRules...)
	return w
}

func (w *retroWorld) newClone() *gittest.Repo {
	clone := w.bare.Clone()
	clone.Git("remote", "set-url", "origin", "https://github.com/"+scriptRepo+".git")
	clone.Write(map[string]string{"AGENTS.md": "edited\n"})
	return clone
}

// say makes the session consist of the rules.
func (w *retroWorld) say(rules ...string) {
	var transcript, lessons []string
	for i, rule := range rules {
		transcript = append(transcript, fmt.Sprintf(`{"type":"user","uuid":"u%d","sessionId":"s1","message":{"role":"user","content":%q}}`+"\n", i, rule))
		lessons = append(lessons, fmt.Sprintf(`{"rule":%q,"quote":%[1]q}`, rule))
	}
	w.files.Write(map[string]string{"s1.jsonl": strings.Join(transcript, ""), "lessons.json": `{"lessons":[` + strings.Join(lessons, ",") + `]}`})
}

func (w *retroWorld) command(clone *gittest.Repo, login string, args ...string) *exec.Cmd {
	command := exec.Command("harness", args...)
	command.Dir, command.Env = clone.Dir, os.Environ()
	for name, value := range w.fake.Env(login) {
		command.Env = append(command.Env, name+"="+value)
	}
	return command
}

func (w *retroWorld) retro(clone *gittest.Repo, login string, env ...string) (string, error) {
	command := w.command(clone, login, "retro", "--yes", "--transcript", filepath.Join(w.files.Dir, "s1.jsonl"), "--lessons", filepath.Join(w.files.Dir, "lessons.json"))
	return outputOf(command, env)
}

func outputOf(command *exec.Cmd, env []string) (string, error) {
	command.Env = append(command.Env, env...)
	output, err := command.CombinedOutput()
	return string(output), err
}

// finish runs the retro on a healthy system, and checks that the job is then done exactly once.
func (w *retroWorld) finish() {
	w.t.Helper()
	w.fake.Heal()
	output, err := w.retro(w.clone, "dev")
	pulls := w.fake.Pulls(scriptRepo)
	if err != nil || len(pulls) != 1 {
		w.t.Fatalf("%d pull requests, %v:\n%s", len(pulls), err, output)
	}
	marker, err := provenance.ParseMarker(pulls[0].Body)
	if err != nil || marker.Head != pulls[0].Commit || len(marker.Entries) != len(worldRules) || len(pulls[0].Labels) != 1 {
		w.t.Errorf("the pull request is incomplete: %v, %+v, labels %q\n%s", err, marker, pulls[0].Labels, output)
	}
	content := w.bare.Git("show", pulls[0].Commit+":AGENTS.md")
	for _, rule := range worldRules {
		if strings.Count(content, rule) != 1 {
			w.t.Errorf("%q is not there exactly once:\n%s", rule, content)
		}
	}
	for _, repo := range []*gittest.Repo{w.bare, w.clone} {
		if branches := repo.Git("branch", "--list", "retro/*"); strings.Contains(branches, "\n") {
			w.t.Errorf("more than one branch:\n%s", branches)
		}
	}
	if status := w.clone.Git("status", "--porcelain", "--branch"); status != "## main...origin/main\n M AGENTS.md" {
		w.t.Errorf("the checkout changed:\n%s", status)
	}
}

// starts are the two jobs of a retro: to open a pull request, and to add to one.
var starts = map[string]func(*retroWorld){
	"open": func(*retroWorld) {},
	"extend": func(w *retroWorld) {
		w.say(worldRules[0])
		if output, err := w.retro(w.clone, "dev"); err != nil {
			w.t.Fatalf("%v:\n%s", err, output)
		}
		w.say(worldRules...)
	},
}

// job is a retro or a sync. finish runs it on a healthy system, and checks that it has been done exactly once.
type job struct {
	start, finish func(*retroWorld)
	run           func(w *retroWorld, env ...string) (string, error)
	// gitCalls is how many calls that write it makes at least.
	gitCalls int
}

func allJobs() map[string]job {
	jobs := map[string]job{}
	for name, start := range starts {
		jobs["retro "+name] = job{start: start, finish: (*retroWorld).finish, gitCalls: 3, run: func(w *retroWorld, env ...string) (string, error) {
			return w.retro(w.clone, "dev", env...)
		}}
	}
	for name, wanted := range syncJobs {
		jobs["sync "+name] = job{
			start: func(w *retroWorld) {
				wanted.start(w)
				w.clone = w.newClone() // it has yet to fetch the pull request
			},
			run: func(w *retroWorld, env ...string) (string, error) {
				return outputOf(w.command(w.clone, "dev", "sync"), env)
			},
			finish:   func(w *retroWorld) { w.finishSync(wanted) },
			gitCalls: 2,
		}
	}
	return jobs
}

func TestRetroAndSyncSurviveAKillAfterEachGitCall(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for git is a shell script")
	}
	gittest.Isolate(t)
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	shim := gittest.At(t, t.TempDir())
	// A kill matters only after a call that changes something.
	shim.Write(map[string]string{"git": `#!/bin/sh
case "$3" in fetch|unpack-objects|commit-tree|update-ref|push) ;; *) exec "` + git + `" "$@" ;; esac
"` + git + `" "$@"; status=$?
echo >> "$CALLS"
[ $(wc -l < "$CALLS") -eq "$KILL_AT" ] && kill -9 $PPID
exit $status
`})
	for name, job := range allJobs() {
		for call := 1; ; call++ {
			w := newRetroWorld(t)
			job.start(w)
			_, err := job.run(w, "PATH="+shim.Dir+":"+os.Getenv("PATH"), "CALLS="+filepath.Join(w.files.Dir, "calls"), fmt.Sprint("KILL_AT=", call))
			job.finish(w)
			if err == nil {
				if call <= job.gitCalls {
					t.Errorf("%s: only %d calls were interrupted", name, call-1)
				}
				break
			}
		}
	}
}

// addTimeOut adds, with HARNESS_TEST_FAULTS=1, a reply that never comes. Each takes up to a minute: use -parallel.
func addTimeOut(faults map[string]githubtest.Fault) {
	if os.Getenv("HARNESS_TEST_FAULTS") == "1" {
		faults["time-out"] = githubtest.Fault{Hang: true, AfterSuccess: true}
	}
}

func TestRetroSurvivesEachFailedGitHubCall(t *testing.T) {
	gittest.Isolate(t)
	faults := map[string]githubtest.Fault{
		"5xx":        {Status: http.StatusBadGateway},
		"429":        {Status: http.StatusTooManyRequests, Header: map[string]string{"Retry-After": "3600"}},
		"reply lost": {Drop: true, AfterSuccess: true},
		// The call takes effect and the run can do nothing more, as if it had been killed.
		"cut off": {Status: http.StatusUnauthorized, AfterSuccess: true},
	}
	addTimeOut(faults)
	for name, start := range starts {
		healthy := newRetroWorld(t)
		start(healthy)
		before := len(healthy.fake.Requests())
		healthy.finish()
		for call, request := range healthy.fake.Requests()[before:] {
			for kind, fault := range faults {
				if fault.Skip = call; !request.API && fault.Status != 0 {
					continue
				}
				t.Run(fmt.Sprint(name, " ", request.Method, request.Path, " ", kind), func(t *testing.T) {
					t.Parallel()
					w := newRetroWorld(t)
					start(w)
					w.fake.Inject(fault)
					_, _ = w.retro(w.clone, "dev") // whether it recovers at once is up to the fault
					if got := w.fake.Requests()[before+call]; got.Path != request.Path || got.Status != fault.Status {
						t.Errorf("the fault did not strike: %+v", got)
					}
					w.finish()
				})
			}
		}
	}
}

func TestRetrosAtOnceOpenOnePullRequest(t *testing.T) {
	gittest.Isolate(t)
	w := newRetroWorld(t)
	other := w.newClone()
	// Another name makes the two clones' commits differ.
	other.Git("config", "user.name", "Mate")
	var retros sync.WaitGroup
	retros.Go(func() { _, _ = w.retro(w.clone, "dev") })
	retros.Go(func() { _, _ = w.retro(w.clone, "dev") })
	retros.Go(func() { _, _ = w.retro(other, "mate") })
	retros.Wait()
	w.finish()
}
