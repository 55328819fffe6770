package github_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"harness/gitops"
	"harness/gitops/github"
	"harness/gitops/githubtest"
	"harness/gitops/gittest"
)

var widgets = github.Name{Owner: "acme", Repo: "widgets"}

// world is a clone of acme/widgets, on which "writer" may push, as one user sees it.
type world struct {
	*github.Client
	t      *testing.T
	fake   *githubtest.Server
	repo   *gitops.Repo
	origin gitops.Remote
	waits  []time.Duration
}

func newWorld(t *testing.T, login string) *world {
	t.Helper()
	clone := gittest.New(t, map[string]string{"AGENTS.md": "# Rules\n"})
	w := &world{t: t, fake: githubtest.New(t, t.TempDir())}
	t.Cleanup(w.fake.Close)
	t.Cleanup(func() { traffic = append(traffic, w.fake.Requests()...) })
	w.fake.AddRepo("acme/widgets", clone.Dir, "writer")
	for name, value := range w.fake.Env(login) {
		t.Setenv(name, value)
	}
	clone.Git("remote", "add", "origin", "https://github.com/acme/widgets.git")

	w.repo = must(gitops.Open(t.Context(), clone.Dir))
	t.Cleanup(func() { w.repo.Close() })
	w.origin, _ = w.repo.PushRemote()
	server := must(github.Identify(w.fake.APIURL(), w.origin.URL, w.origin.Configured)).Server
	token := must(server.Token())
	w.repo.Authorize(server.Origin, token)
	w.Client = must(github.New(server, token, github.Options{
		Timeout: 3 * time.Second, Backoff: time.Millisecond,
		Waiting: func(pause time.Duration) { w.waits = append(w.waits, pause) },
	}))
	return w
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (w *world) commit(parent, path string) string {
	return must(w.repo.Commit(w.t.Context(), parent, "Add "+path, []gitops.File{{Path: path, Content: []byte("new\n")}}))
}

// propose pushes a branch and describes its pull request.
func (w *world) propose(to gitops.Remote) github.NewPull {
	w.t.Helper()
	commit := w.commit("HEAD", "docs/a.md")
	if err := w.repo.Push(w.t.Context(), to, "retro/a", commit, ""); err != nil {
		w.t.Fatal(err)
	}
	return github.NewPull{Title: "Add a", Body: "Why", Base: "main", Head: github.Head{Branch: "retro/a", Commit: commit}}
}

func (w *world) calls(method string) int {
	return len(slices.DeleteFunc(w.fake.Requests(), func(r githubtest.Request) bool { return !r.API || r.Method != method }))
}

func TestPullRequestLife(t *testing.T) {
	w, ctx := newWorld(t, "writer"), t.Context()
	wanted := w.propose(w.origin)
	pull := must(w.CreatePull(ctx, widgets, wanted))
	if pull.Number != 1 || pull.Author != "writer" || pull.State != github.Open || pull.Body != "Why" || pull.MergeCommit != "" ||
		pull.Head != (github.Head{Repo: widgets, Branch: "retro/a", Commit: wanted.Head.Commit}) {
		t.Fatalf("created %+v", pull)
	}
	if again := must(w.CreatePull(ctx, widgets, wanted)); again.Number != 1 {
		t.Errorf("a second run opened #%d", again.Number)
	}

	next := w.commit(wanted.Head.Commit, "docs/b.md")
	if err := errors.Join(w.repo.Push(ctx, w.origin, "retro/a", next, wanted.Head.Commit), w.AddLabels(ctx, widgets, 1, "harness")); err != nil {
		t.Fatal(err)
	}
	pull = must(w.UpdatePull(ctx, widgets, 1, github.PullEdit{Body: "Because"}))
	if pull.Head.Commit != next || pull.Title != "Add a" || pull.Body != "Because" || !slices.Equal(pull.Labels, []string{"harness"}) {
		t.Errorf("updated %+v", pull)
	}

	w.fake.EditPull("acme/widgets", 1, func(p *githubtest.Pull) { p.MergeCommit = next })
	if err := w.repo.DeleteRemoteBranch(ctx, w.origin, "retro/a", next); err != nil {
		t.Fatal(err)
	}
	if pull = must(w.Pull(ctx, widgets, 1)); pull.State != github.Closed || pull.Merged.IsZero() || pull.MergeCommit != next {
		t.Errorf("merged %+v", pull)
	}
	if head := must(w.repo.Fetch(ctx, w.origin, "refs/pull/1/head")); head != next {
		t.Errorf("refs/pull/1/head = %s, want %s", head, next)
	}
}

func TestOutsiderProposesFromAFork(t *testing.T) {
	w, ctx := newWorld(t, "outsider"), t.Context()
	if repo := must(w.Repository(ctx, widgets)); repo.CanPush || repo.DefaultBranch != "main" || must(w.User(ctx)) != "outsider" {
		t.Fatalf("repository %+v", repo)
	}
	if err := w.repo.Push(ctx, w.origin, "retro/a", "HEAD", ""); !errors.Is(err, gitops.ErrPermission) {
		t.Errorf("push to the parent: %v", err)
	}

	w.fake.Inject(githubtest.Fault{Path: "/git/ref/", Status: http.StatusConflict, Times: 2})
	fork := must(w.Fork(ctx, widgets))
	if fork.Parent != widgets || !fork.CanPush || w.calls("GET") != 5 {
		t.Fatalf("fork %+v after %d reads", fork, w.calls("GET"))
	}
	w.fake.EditRepo("outsider/widgets", func(r *githubtest.Repo) { r.Name, r.NoMaintainerEdits = "outsider/mine", true })
	if fork = must(w.Fork(ctx, widgets)); fork.Name.Repo != "mine" {
		t.Fatalf("the renamed fork was not found: %+v", fork)
	}

	wanted := w.propose(w.repo.RemoteAt(fork.CloneURL))
	wanted.Head.Repo = fork.Name
	for range 2 {
		if pull := must(w.CreatePull(ctx, widgets, wanted)); pull.Number != 1 || pull.Head != wanted.Head {
			t.Errorf("created %+v", pull)
		}
	}
	if err := w.AddLabels(ctx, widgets, 1, "harness"); !errors.Is(err, github.ErrForbidden) {
		t.Errorf("labels: %v", err)
	}
}

func TestCreateSurvivesFaults(t *testing.T) {
	for name, c := range map[string]struct {
		fault githubtest.Fault
		posts int
	}{
		"502 before":        {githubtest.Fault{}, 2},
		"502 after success": {githubtest.Fault{AfterSuccess: true}, 1},
		"reply dropped":     {githubtest.Fault{AfterSuccess: true, Drop: true}, 1},
		"time-out":          {githubtest.Fault{AfterSuccess: true, Hang: true}, 1},
		"429":               {githubtest.Fault{Status: 429, Header: map[string]string{"Retry-After": "0"}}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "writer")
			wanted := w.propose(w.origin)
			c.fault.Method = "POST"
			w.fake.Inject(c.fault)
			pull := must(w.CreatePull(t.Context(), widgets, wanted))
			if n := len(w.fake.Pulls("acme/widgets")); pull.Number != 1 || n != 1 || w.calls("POST") != c.posts {
				t.Errorf("got #%d of %d after %d POSTs", pull.Number, n, w.calls("POST"))
			}
		})
	}
}

func TestCreateRejections(t *testing.T) {
	w, ctx := newWorld(t, "writer"), t.Context()
	good := w.propose(w.origin)
	if err := w.repo.Push(ctx, w.origin, "empty", "HEAD", ""); err != nil {
		t.Fatal(err)
	}
	for want, spoil := range map[error]func(*github.NewPull){
		github.ErrBadHead:     func(p *github.NewPull) { p.Head.Branch = "absent" },
		github.ErrNoCommits:   func(p *github.NewPull) { p.Head.Branch = "empty" },
		github.ErrBodyTooLong: func(p *github.NewPull) { p.Body = strings.Repeat("é", 65_537) },
	} {
		bad := good
		spoil(&bad)
		if _, err := w.CreatePull(ctx, widgets, bad); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestPullsReadOnlyTheNeededPages(t *testing.T) {
	w, start := newWorld(t, "writer"), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for i := range 250 {
		w.fake.AddPull("acme/widgets", githubtest.Pull{State: []string{"open", "closed"}[i%2], Updated: start.Add(time.Duration(i) * time.Hour)})
	}
	for _, c := range []struct {
		query               github.PullQuery
		count, first, pages int
	}{
		{github.PullQuery{}, 250, 250, 3},
		{github.PullQuery{State: github.Open}, 125, 249, 2},
		{github.PullQuery{Since: start.Add(240 * time.Hour)}, 10, 250, 1},
		{github.PullQuery{Limit: 100}, 100, 250, 1},
	} {
		before := w.calls("GET")
		pulls := must(w.Pulls(t.Context(), widgets, c.query))
		if pages := w.calls("GET") - before; len(pulls) != c.count || pulls[0].Number != c.first || pages != c.pages {
			t.Errorf("%+v: %d from #%d in %d pages", c.query, len(pulls), pulls[0].Number, pages)
		}
	}
}

func TestReadsBackOff(t *testing.T) {
	reset := time.Now().Add(time.Hour)
	spent := map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": strconv.FormatInt(reset.Unix(), 10)}
	now := map[string]string{"Retry-After": "0"}
	w := newWorld(t, "writer")
	for name, c := range map[string]struct {
		fault        githubtest.Fault
		calls, waits int
		want         string
	}{
		"brief outage":    {githubtest.Fault{Times: 3}, 4, 0, "<nil>"},
		"long outage":     {githubtest.Fault{Times: -1}, 4, 0, "502"},
		"secondary limit": {githubtest.Fault{Status: 403, Header: now}, 2, 1, "<nil>"},
		"endless limit":   {githubtest.Fault{Status: 429, Header: now, Times: -1}, 4, 3, "rate limit"},
		"hour-long limit": {githubtest.Fault{Status: 403, Header: spent}, 1, 0, "again after " + reset.Format("15:04")},
		"refusal":         {githubtest.Fault{Status: 403}, 1, 0, "lacks permission"},
		"bad token":       {githubtest.Fault{Status: 401}, 1, 0, "gh auth login"},
	} {
		w.fake.Heal()
		w.fake.Inject(c.fault)
		before := w.calls("GET")
		w.waits = nil
		_, err := w.User(t.Context())
		if calls := w.calls("GET") - before; calls != c.calls || len(w.waits) != c.waits || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: %v after %d calls and %d waits", name, err, calls, len(w.waits))
		}
	}
}

func TestRedirects(t *testing.T) {
	w, ctx := newWorld(t, "writer"), t.Context()
	w.fake.EditRepo("acme/widgets", func(r *githubtest.Repo) { r.Name = "newco/gadgets" })
	if repo := must(w.Repository(ctx, widgets)); repo.Name.String() != "newco/gadgets" {
		t.Errorf("present name = %s", repo.Name)
	}

	w.fake.Inject(githubtest.Fault{Status: 301, Header: map[string]string{"Location": w.fake.APIURL() + "user"}})
	if _, err := w.UpdatePull(ctx, widgets, 1, github.PullEdit{Title: "x"}); err == nil {
		t.Error("a write that became a read counted as done")
	}

	var passwords []string
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		passwords = append(passwords, r.Header.Get("Authorization"))
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusUnauthorized)
	}))
	w.fake.Inject(githubtest.Fault{Times: -1, Status: 301,
		Header: map[string]string{"Location": other.URL + "/a/b.git/info/refs?service=git-receive-pack"}})
	_, apiErr := w.User(ctx)
	pushErr := w.repo.Push(ctx, w.origin, "retro/a", "HEAD", "")
	other.Close()
	if apiErr == nil || pushErr == nil || len(passwords) == 0 || strings.Join(passwords, "") != "" {
		t.Errorf("another server was sent %q (%v; %v)", passwords, apiErr, pushErr)
	}
}

func TestPermissions(t *testing.T) {
	w, ctx := newWorld(t, "writer"), t.Context()
	w.fake.AddUser(githubtest.User{Login: "reader"})
	for login, want := range map[string]bool{"acme": true, "writer": true, "reader": false, "nobody": false} {
		if got := must(w.Permission(ctx, widgets, login)); got.CanWrite() != want {
			t.Errorf("%s has %s", login, got)
		}
	}

	w.fake.EditRepo("acme/widgets", func(r *githubtest.Repo) { r.Access["reader"] = githubtest.Read })
	if got := must(w.Writers(ctx, widgets)); !slices.Contains(got, "writer") || slices.Contains(got, "reader") {
		t.Errorf("writers %v", got)
	}

	w.fake.AddUser(githubtest.User{Login: "writer", NoWorkflowScope: true})
	w.propose(w.origin)
	if err := w.repo.Push(ctx, w.origin, "retro/ci", w.commit("HEAD", ".github/workflows/ci.yml"), ""); !errors.Is(err, gitops.ErrWorkflowScope) {
		t.Errorf("push of a workflow: %v", err)
	}

	w.fake.EditRepo("acme/widgets", func(r *githubtest.Repo) { r.Private = true })
	must(w.repo.FetchBase(ctx))
	w.fake.EditRepo("acme/widgets", func(r *githubtest.Repo) { r.Access = nil })
	if _, err := w.Repository(ctx, widgets); !errors.Is(err, github.ErrNotFound) {
		t.Errorf("private repository: %v", err)
	}
	if _, err := w.repo.FetchBase(ctx); !errors.Is(err, gitops.ErrPermission) {
		t.Errorf("private fetch: %v", err)
	}
}

func TestAServerThatFailsNamesTheNextStep(t *testing.T) {
	w := newWorld(t, "writer")
	server := must(github.Identify(w.fake.APIURL(), w.origin.URL, w.origin.Configured)).Server
	client := must(github.New(server, must(server.Token()), github.Options{Timeout: 300 * time.Millisecond, Backoff: time.Millisecond}))
	for cause, fault := range map[string]githubtest.Fault{"did not answer within": {Hang: true, Times: -1}, "502": {Times: -1}} {
		w.fake.Heal()
		w.fake.Inject(fault)
		if _, err := client.Repository(t.Context(), widgets); !strings.Contains(fmt.Sprint(err), cause) || !strings.Contains(fmt.Sprint(err), "run the command again") {
			t.Errorf("%s: %v", cause, err)
		}
	}
	w.fake.Close()
	if _, err := w.repo.FetchBase(t.Context()); !errors.Is(err, gitops.ErrUnreachable) {
		t.Errorf("git: %v", err)
	}
}
