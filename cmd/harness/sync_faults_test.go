package main

import (
	"bufio"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"harness/gitops/githubtest"
	"harness/gitops/gittest"
	"harness/retro"
	"harness/retro/provenance"
)

// sync runs on a healthy system, and returns the requests that it made.
func (w *retroWorld) sync(clone *gittest.Repo) []githubtest.Request {
	w.t.Helper()
	w.fake.Heal()
	before := len(w.fake.Requests())
	if output, err := w.command(clone, "dev", "sync").CombinedOutput(); err != nil {
		w.t.Fatalf("%v:\n%s", err, output)
	}
	return w.fake.Requests()[before:]
}

func (w *retroWorld) propose(rules ...string) {
	w.t.Helper()
	w.say(rules...)
	if output, err := w.retro(w.clone, "dev"); err != nil {
		w.t.Fatalf("%v:\n%s", err, output)
	}
}

func (w *retroWorld) onMain(files map[string]string) {
	w.files.Commit("Change the base", files)
	w.files.Git("push", "--quiet", w.bare.Dir, "main")
}

// addAccepted adds a merged pull request for a line of AGENTS.md.
func (w *retroWorld) addAccepted(author, rule string, when time.Time) {
	const head = "1234567890123456789012345678901234567890"
	entry := provenance.Entry{
		Lesson: retro.Lesson{ID: retro.NewID(rule), Rule: rule}, Category: retro.Agents,
		Files: []provenance.File{{Path: "AGENTS.md", Added: []string{"- " + rule}}},
	}
	body, err := provenance.Marker{Head: head, Entries: []provenance.Entry{entry}}.Comment()
	if err != nil {
		w.t.Fatal(err)
	}
	w.fake.AddPull(scriptRepo, githubtest.Pull{Author: author, Body: body, Branch: "retro/" + entry.Lesson.ID, Commit: head, MergeCommit: head, Updated: when})
}

// syncJob is something for sync to do, and the state in which it has been done exactly once.
type syncJob struct {
	start func(*retroWorld)
	want  string
}

var syncJobs = map[string]syncJob{
	"command": {func(w *retroWorld) {
		w.propose(worldRules...)
		w.fake.AddComment(scriptRepo, 1, githubtest.Comment{Author: "mate", Body: "/harness drop " + retro.NewID(worldRules[0])})
	}, "#1 open, 1 lessons, 2 comments; 1 branches; 1 commits on main"},
	"close": {func(w *retroWorld) {
		w.propose(worldRules[0])
		w.fake.AddComment(scriptRepo, 1, githubtest.Comment{Author: "mate", Body: "/harness drop " + retro.NewID(worldRules[0])})
	}, "#1 closed, 1 lessons, 2 comments; 0 branches; 1 commits on main"},
	"graduate": {func(w *retroWorld) {
		w.onMain(map[string]string{".harness/config.yaml": "autonomy: {min_decided: 1}\n"})
		w.addAccepted("dev", "Format with gofmt.", time.Now())
	}, "#1 closed, 1 lessons, 0 comments; #2 open, 0 lessons, 0 comments; 1 branches; 2 commits on main"},
	"merge": {func(w *retroWorld) {
		w.onMain(map[string]string{
			".harness/config.yaml":   "autonomy: {min_decided: 1, settle: 0s, allow_no_checks: true}\n",
			".harness/autonomy.json": `{"auto_merge": {"agents": {}}}`,
		})
		w.addAccepted("dev", "Format with gofmt.", time.Now())
		w.propose(worldRules[0])
		w.fake.EditPull(scriptRepo, 2, func(pull *githubtest.Pull) {
			marker, _ := provenance.ParseMarker(pull.Body)
			marker.Entries[0].Verdict = provenance.Verdict{Decision: provenance.Approve, Diff: provenance.DiffHash(w.bare.Git("diff", "main", pull.Commit) + "\n")}
			pull.Body, _ = marker.Replace(pull.Body)
		})
	}, "#1 closed, 1 lessons, 0 comments; #2 auto-merged, 1 lessons, 0 comments; 0 branches; 3 commits on main"},
}

// finishSync checks that one more run completes the job, and that nothing was done twice.
func (w *retroWorld) finishSync(job syncJob) {
	w.t.Helper()
	w.sync(w.clone)
	var got strings.Builder
	for _, pull := range w.fake.Pulls(scriptRepo) {
		marker, _ := provenance.ParseMarker(pull.Body)
		if pull.Method != "" && marker.AutoMerge == pull.Commit {
			pull.State = "auto-merged"
		}
		if marker.Head != pull.Commit || pull.State == githubtest.Open && len(pull.Labels) != 1 {
			w.t.Errorf("#%d is at %s with labels %v, and its marker at %s", pull.Number, pull.Commit, pull.Labels, marker.Head)
		}
		fmt.Fprintf(&got, "#%d %s, %d lessons, %d comments; ", pull.Number, pull.State, len(marker.Entries), len(pull.Comments))
	}
	fmt.Fprintf(&got, "%d branches; %s commits on main", strings.Count(w.bare.Git("branch"), "retro/"), w.bare.Git("rev-list", "--count", "main"))
	if got.String() != job.want {
		w.t.Errorf("got  %s\nwant %s", &got, job.want)
	}
	if status := w.clone.Git("status", "--porcelain"); status != "M AGENTS.md" {
		w.t.Errorf("the checkout changed:\n%s", status)
	}
}

// TestSyncSurvivesFaults strikes each call that changes something. With HARNESS_TEST_FAULTS=1 it strikes every call.
func TestSyncSurvivesFaults(t *testing.T) {
	gittest.Isolate(t)
	faults := map[string]githubtest.Fault{
		"5xx":        {Status: http.StatusBadGateway},
		"429":        {Status: http.StatusTooManyRequests, Header: map[string]string{"Retry-After": "3600"}},
		"reply lost": {Drop: true, AfterSuccess: true},
		"killed":     {Hang: true, AfterSuccess: true},
	}
	addTimeOut(faults)
	for name, job := range syncJobs {
		healthy := newRetroWorld(t)
		job.start(healthy)
		requests := healthy.sync(healthy.clone)
		for call, request := range requests {
			for kind, fault := range faults {
				if fault.Skip = call; !isWrite(request) && os.Getenv("HARNESS_TEST_FAULTS") != "1" {
					continue
				}
				t.Run(fmt.Sprint(name, " ", request.Method, request.Path, " ", kind), func(t *testing.T) {
					t.Parallel()
					w := newRetroWorld(t)
					job.start(w)
					before := len(w.fake.Requests())
					w.strike(fault, before+call, kind == "killed")
					if got := w.fake.Requests()[before+call]; got.Method != request.Method || got.Status != fault.Status {
						t.Errorf("the fault did not strike: %+v", got)
					}
					w.finishSync(job)
					// git itself sends a push again when its connection drops; the lease then refuses that one.
					resent := fault.Drop && !request.API
					if pushes, want := countPushes(w.fake.Requests()[before:]), countPushes(requests); pushes != want && !resent {
						t.Errorf("%d pushes, want %d", pushes, want)
					}
				})
			}
		}
	}
}

// strike runs a sync under a fault, and can kill it while it waits for the request with that index.
func (w *retroWorld) strike(fault githubtest.Fault, index int, kill bool) {
	w.fake.Inject(fault)
	command := w.command(w.clone, "dev", "sync")
	if err := command.Start(); err != nil {
		w.t.Fatal(err)
	}
	if kill {
		for deadline := time.Now().Add(time.Minute); len(w.fake.Requests()) <= index && time.Now().Before(deadline); {
			time.Sleep(5 * time.Millisecond)
		}
		_ = command.Process.Kill()
	}
	_ = command.Wait() // whether it recovers at once is up to the fault
}

// countPushes counts those that took effect, whether or not their reply arrived.
func countPushes(requests []githubtest.Request) int {
	return len(slices.DeleteFunc(slices.Clone(requests), func(r githubtest.Request) bool {
		return !strings.HasSuffix(r.Path, "/git-receive-pack") || r.Status > http.StatusOK
	}))
}

func TestACallThatHangsIsAnnounced(t *testing.T) {
	gittest.Isolate(t)
	for path, want := range map[string]string{"/pulls": "/repos/acme/shop/pulls", "/info/refs": "git ls-remote"} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			w := newRetroWorld(t)
			w.fake.Inject(githubtest.Fault{Path: path, Hang: true})
			command := w.command(w.clone, "dev", "sync")
			stderr, err := command.StderrPipe()
			if err := errors.Join(err, command.Start()); err != nil {
				t.Fatal(err)
			}
			line, _ := bufio.NewReader(stderr).ReadString('\n')
			_, _ = command.Process.Kill(), command.Wait()
			if !strings.HasPrefix(line, "Still waiting for ") || !strings.Contains(line, want) {
				t.Errorf("standard error starts with %q", line)
			}
		})
	}
}

func TestSyncsAtOnceDoTheJobOnce(t *testing.T) {
	gittest.Isolate(t)
	for _, name := range []string{"command", "graduate", "merge"} {
		t.Run(name, func(t *testing.T) {
			w := newRetroWorld(t)
			syncJobs[name].start(w)
			other := w.newClone()
			other.Git("config", "user.name", "Mate") // so that the two clones' commits differ
			var syncs sync.WaitGroup
			for _, command := range []*exec.Cmd{w.command(w.clone, "dev", "sync"), w.command(w.clone, "dev", "sync"), w.command(other, "mate", "sync")} {
				syncs.Go(func() { _ = command.Run() })
			}
			syncs.Wait()
			w.finishSync(syncJobs[name])
		})
	}
}

func TestSyncOverAThousandPullRequestsMakesFewCalls(t *testing.T) {
	gittest.Isolate(t)
	w := newRetroWorld(t)
	var rules strings.Builder
	for i := range 1000 {
		author, rule := fmt.Sprint("writer", i%150), fmt.Sprintf("Keep table%d small.", i)
		w.fake.EditRepo(scriptRepo, func(repo *githubtest.Repo) { repo.Access[author] = githubtest.Write })
		w.addAccepted(author, rule, time.Now().Add(time.Duration(i-1000)*time.Hour))
		rules.WriteString("- " + rule + "\n")
	}
	w.onMain(map[string]string{"AGENTS.md": "## Conventions\n\n" + rules.String()})
	w.propose(worldRules...)
	fresh := w.newClone()
	w.sync(w.clone) // opens the graduation pull request

	for name, clone := range map[string]*gittest.Repo{"a clone that has synced": w.clone, "a fresh clone": fresh} {
		start := time.Now()
		calls := len(slices.DeleteFunc(w.sync(clone), func(r githubtest.Request) bool { return !r.API }))
		if t.Logf("%s: %d calls in %s", name, calls, time.Since(start)); calls > 30 {
			t.Errorf("%s made %d API calls", name, calls)
		}
	}
	if body := w.fake.Pulls(scriptRepo)[1001].Body; !strings.Contains(body, "1000 of 1000 decided lessons") {
		t.Errorf("the graduation pull request says:\n%s", body)
	}
}
