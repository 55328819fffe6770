package main

import (
	"flag"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"harness/gitops/githubtest"
	"harness/retro/provenance"
)

// scriptRepo is the repository on each script's fake GitHub.
const scriptRepo = "acme/shop"

// githubCommands are the subcommands of the script command "github".
var githubCommands = map[string]func(ts *testscript.TestScript, fake *githubtest.Server, args []string){
	"login": login, "pulls": listPulls, "body": showBody, "fault": injectFault,
	"heal": func(_ *testscript.TestScript, fake *githubtest.Server, _ []string) { fake.Heal() },
	"close": func(ts *testscript.TestScript, fake *githubtest.Server, args []string) {
		fake.EditPull(scriptRepo, number(ts, args[0]), func(pull *githubtest.Pull) { pull.State = githubtest.Closed })
	},
	"reopen": func(ts *testscript.TestScript, fake *githubtest.Server, args []string) {
		fake.EditPull(scriptRepo, number(ts, args[0]), func(pull *githubtest.Pull) { pull.State = githubtest.Open })
	},
	"comment":  addComment,
	"comments": listComments,
	"protect":  protect,
	"set":      setOnPull,
	"forge":    forgeMarker,
	"copy":     copyPull,
	"thaw":     thawPulls,
	"open": func(_ *testscript.TestScript, fake *githubtest.Server, args []string) { // AUTHOR TITLE [BODY]
		fake.AddPull(scriptRepo, githubtest.Pull{Author: args[0], Title: args[1], Body: strings.Join(args[2:], " ")})
	},
	"merge": func(ts *testscript.TestScript, fake *githubtest.Server, args []string) { // N METHOD
		fake.Merge(scriptRepo, number(ts, args[0]), args[1])
	},
	"check": func(ts *testscript.TestScript, fake *githubtest.Server, args []string) { // N NAME STATE [status | suite]
		fake.SetCheck(scriptRepo, number(ts, args[0]), githubtest.Check{Name: args[1], State: args[2], Kind: strings.Join(args[3:], "")})
	},
	"revoke": func(_ *testscript.TestScript, fake *githubtest.Server, args []string) { // USER
		fake.EditRepo(scriptRepo, func(repo *githubtest.Repo) { delete(repo.Access, args[0]) })
	},
	"actions": func(ts *testscript.TestScript, fake *githubtest.Server, _ []string) {
		const bot = "github-actions[bot]"
		fake.EditRepo(scriptRepo, func(repo *githubtest.Repo) { repo.Access[bot] = githubtest.Write })
		login(ts, fake, []string{bot})
	},
	"clock": func(ts *testscript.TestScript, fake *githubtest.Server, args []string) { // OFFSET
		offset, err := time.ParseDuration(args[0])
		ts.Check(err)
		fake.SetClock(func() time.Time { return time.Now().Add(offset) })
	},
	"writes": listWrites,
}

var fakes sync.Map // of each script's *githubtest.Server

// useGitHub is "github SUBCOMMAND...".
func useGitHub(ts *testscript.TestScript, _ bool, args []string) {
	if args[0] == "start" {
		startGitHub(ts)
		return
	}
	fake, started := fakes.Load(ts)
	if !started || githubCommands[args[0]] == nil {
		ts.Fatalf("github %s: no such subcommand, or no `github start` before it", args[0])
	}
	githubCommands[args[0]](ts, fake.(*githubtest.Server), args[1:])
}

// startGitHub is "github start": it puts the current repository on a new fake as origin, where the users dev and
// mate can write, signs in as dev, and sets $BARE to the fake's own repository.
func startGitHub(ts *testscript.TestScript) {
	fake := githubtest.New(ts, ts.Getenv("WORK")+"/github")
	fakes.Store(ts, fake)
	ts.Defer(fake.Close)
	ts.Setenv("BARE", fake.AddRepo(scriptRepo, ts.MkAbs("."), "dev", "mate"))
	login(ts, fake, []string{"dev"})
	ts.Check(ts.Exec("git", "remote", "add", "origin", "https://github.com/"+scriptRepo+".git"))
	ts.Check(ts.Exec("git", "fetch", "--quiet", "origin"))
}

// login is "github login USER [no-workflow-scope]".
func login(ts *testscript.TestScript, fake *githubtest.Server, args []string) {
	fake.AddUser(githubtest.User{Login: args[0], NoWorkflowScope: len(args) > 1})
	for name, value := range fake.Env(args[0]) {
		ts.Setenv(name, value)
	}
}

// listPulls is "github pulls": a line for each pull request.
func listPulls(ts *testscript.TestScript, fake *githubtest.Server, _ []string) {
	out := ts.Stdout()
	for _, pull := range fake.Pulls(scriptRepo) {
		state := pull.State
		if pull.MergeCommit != "" {
			state = "merged"
		}
		marker, _ := provenance.ParseMarker(pull.Body)
		fmt.Fprintf(out, "#%d %s by %s from %s [%s] lessons=%d current=%t: %s\n", pull.Number, state, pull.Author,
			strings.TrimPrefix(pull.HeadRepo+":"+pull.Branch, ":"), strings.Join(pull.Labels, ","), len(marker.Entries), marker.Head == pull.Commit, pull.Title)
	}
}

// showBody is "github body N": the text of a pull request, and then what its marker holds.
func showBody(ts *testscript.TestScript, fake *githubtest.Server, args []string) {
	body := fake.Pulls(scriptRepo)[number(ts, args[0])-1].Body
	marker, _ := provenance.ParseMarker(body)
	fmt.Fprintf(ts.Stdout(), "%s\nmarker: %+v\n", body, marker)
}

// injectFault is "github fault [flags]", with the fields of githubtest.Fault as flags.
func injectFault(ts *testscript.TestScript, fake *githubtest.Server, args []string) {
	var fault githubtest.Fault
	flags := flag.NewFlagSet("fault", flag.ContinueOnError)
	flags.StringVar(&fault.Method, "method", "", "")
	flags.StringVar(&fault.Path, "path", "", "")
	flags.IntVar(&fault.Status, "status", 0, "")
	flags.IntVar(&fault.Skip, "skip", 0, "")
	flags.IntVar(&fault.Times, "times", 0, "")
	flags.BoolVar(&fault.Drop, "drop", false, "")
	flags.BoolVar(&fault.AfterSuccess, "after-success", false, "")
	ts.Check(flags.Parse(args))
	fake.Inject(fault)
}

func number(ts *testscript.TestScript, text string) int {
	n, err := strconv.Atoi(text)
	ts.Check(err)
	return n
}
