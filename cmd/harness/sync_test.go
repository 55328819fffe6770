package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"harness/gitops/githubtest"
	"harness/retro"
	"harness/retro/provenance"
)

// auditingAgent stands in for a model: it finds the lessons of $LESSONS, and gives the verdicts of $VERDICTS.
const auditingAgent = `#!/bin/sh
if grep 'You audit' >/dev/null; then answer=$VERDICTS; else answer=$LESSONS; fi
printf '{"structured_output":%s}\n' "$answer"
`

// propose is "propose [-verdict DECISION] [-with JSON-FIELDS] RULE...": a person states the rules in a new session,
// and a retro proposes them. It sets $ID1 and so on, and $BRANCH.
func propose(ts *testscript.TestScript, _ bool, args []string) {
	flags := flag.NewFlagSet("propose", flag.ContinueOnError)
	verdict, first := flags.String("verdict", "approve", ""), flags.String("with", `"target":"agents"`, "for the first rule")
	ts.Check(flags.Parse(args))
	var lessons, verdicts []string
	for i, rule := range flags.Args() {
		lessons = append(lessons, fmt.Sprintf(`{"rule":%q,"quote":%[1]q,"explicit":true,%s}`, rule, *first))
		verdicts = append(verdicts, fmt.Sprintf(`{"change":%d,"decision":%q}`, i+1, *verdict))
		*first = `"target":"agents"`
		ts.Setenv(fmt.Sprint("ID", i+1), retro.NewID(rule))
	}
	ts.Setenv("LESSONS", `{"lessons":[`+strings.Join(lessons, ",")+`]}`)
	ts.Setenv("VERDICTS", `{"verdicts":[`+strings.Join(verdicts, ",")+`]}`)
	if dir := filepath.Join(ts.Getenv("WORK"), "agent"); os.Mkdir(dir, 0o700) == nil {
		ts.Check(os.WriteFile(filepath.Join(dir, "claude"), []byte(auditingAgent), 0o700))
		ts.Setenv("PATH", dir+string(filepath.ListSeparator)+ts.Getenv("PATH"))
	}
	writeSession(ts, false, append([]string{"session-" + ts.Getenv("ID1")}, flags.Args()...))
	ts.Check(ts.Exec("harness", "retro", "--transcript", ts.Getenv("TRANSCRIPT"), "--miner", "claude", "--yes", "--json"))
	capture(ts, false, []string{"BRANCH", `"branch": "(.+)"`})
}

// pushEdit is "push [-amend] BRANCH FILE OLD NEW": in a clone of their own, a person replaces text in a file, or
// adds to its end if OLD is empty, and pushes. \n stands for a line break.
func pushEdit(ts *testscript.TestScript, _ bool, args []string) {
	commit := []string{"commit", "--quiet", "--message", "Edit by hand"}
	if args[0] == "-amend" {
		commit, args = []string{"commit", "--quiet", "--amend", "--no-edit"}, args[1:]
	}
	dir, err := os.MkdirTemp(ts.Getenv("WORK"), "person")
	ts.Check(err)
	ts.Check(ts.Exec("git", "clone", "--quiet", "--branch", args[0], ts.Getenv("BARE"), dir))
	path, old, text := filepath.Join(dir, args[1]), strings.ReplaceAll(args[2], `\n`, "\n"), strings.ReplaceAll(args[3], `\n`, "\n")
	content, _ := os.ReadFile(path)
	edited := string(content) + text
	if old != "" {
		edited = strings.Replace(string(content), old, text, 1)
	}
	if edited == string(content) {
		ts.Fatalf("no %q in:\n%s", old, content)
	}
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o700))
	ts.Check(os.WriteFile(path, []byte(edited), 0o600))
	for _, step := range [][]string{{"add", "--all"}, commit, {"push", "--quiet", "--force"}} {
		ts.Check(ts.Exec("git", append([]string{"-C", dir}, step...)...))
	}
}

// addComment is "github comment N AUTHOR TEXT [line | REVIEW-STATE]". \n stands for a line break.
func addComment(ts *testscript.TestScript, fake *githubtest.Server, args []string) {
	comment := githubtest.Comment{Author: args[1], Body: strings.ReplaceAll(args[2], `\n`, "\r\n")}
	if len(args) > 3 && args[3] == "line" {
		comment.Kind = githubtest.OnLine
	} else if len(args) > 3 {
		comment.Kind, comment.State = githubtest.Review, args[3]
	}
	fake.AddComment(scriptRepo, number(ts, args[0]), comment)
}

// listComments is "github comments N": a line for each.
func listComments(ts *testscript.TestScript, fake *githubtest.Server, args []string) {
	out := ts.Stdout()
	for _, comment := range fake.Pulls(scriptRepo)[number(ts, args[0])-1].Comments {
		fmt.Fprintf(out, "%s: %s\n", comment.Author, retro.OneLine(comment.Body))
	}
}

// listWrites is "github writes": a line for each push and each API call that changes something, since it last ran.
func listWrites(ts *testscript.TestScript, fake *githubtest.Server, _ []string) {
	out, requests := ts.Stdout(), fake.Requests()
	for _, request := range requests[number(ts, "0"+ts.Getenv("REQUESTS")):] {
		if isWrite(request) {
			fmt.Fprintln(out, request.Method, request.Path, retro.Clip(request.Body, 1000))
		}
	}
	ts.Setenv("REQUESTS", fmt.Sprint(len(requests)))
}

func isWrite(request githubtest.Request) bool {
	return request.Method != "GET" && !strings.HasSuffix(request.Path, "git-upload-pack") && !strings.Contains(request.Body, `"query MergeState`)
}

// protect is "github protect [flags]", which replaces the repository's protection and merge settings.
func protect(ts *testscript.TestScript, fake *githubtest.Server, args []string) {
	var protection githubtest.Protection
	flags := flag.NewFlagSet("protect", flag.ContinueOnError)
	flags.BoolVar(&protection.Ruleset, "ruleset", false, "")
	flags.IntVar(&protection.Approvals, "approvals", 0, "")
	flags.BoolVar(&protection.UpToDate, "up-to-date", false, "")
	flags.BoolVar(&protection.Queue, "queue", false, "")
	flags.BoolVar(&protection.Restricted, "restricted", false, "")
	checks, methods, settings := flags.String("checks", "", ""), flags.String("methods", "", ""), flags.String("settings", "", "")
	ts.Check(flags.Parse(args))
	protection.Checks, protection.Methods = strings.Fields(*checks), strings.Fields(*methods)
	fake.EditRepo(scriptRepo, func(repo *githubtest.Repo) { repo.Protection, repo.Methods = protection, strings.Fields(*settings) })
}

// setOnPull is "github set N [flags]". Each call resets the labels and the draft state.
func setOnPull(ts *testscript.TestScript, fake *githubtest.Server, args []string) {
	fake.EditPull(scriptRepo, number(ts, args[0]), func(pull *githubtest.Pull) {
		flags := flag.NewFlagSet("set", flag.ContinueOnError)
		flags.StringVar(&pull.Author, "author", pull.Author, "")
		flags.BoolVar(&pull.Draft, "draft", false, "")
		flags.BoolVar(&pull.Ejected, "ejected", pull.Ejected, "")
		queued := flags.Bool("queued", false, "a person enqueues it")
		flags.IntVar(&pull.Undetermined, "undetermined", 0, "")
		flags.BoolVar(&pull.Unresolved, "unresolved", false, "")
		labels := flags.String("labels", "harness", "")
		ts.Check(flags.Parse(args[1:]))
		pull.Labels, pull.Queued = strings.Fields(*labels), *queued || pull.Queued && !pull.Ejected
	})
}

// forgeMarker is "github forge N head|verdict|unverified...": a person edits the marker of a pull request with one
// lesson, to name its present head, to approve its present diff, or to take its evidence away.
func forgeMarker(ts *testscript.TestScript, fake *githubtest.Server, args []string) {
	fake.EditPull(scriptRepo, number(ts, args[0]), func(pull *githubtest.Pull) {
		marker, err := provenance.ParseMarker(pull.Body)
		ts.Check(err)
		for _, what := range args[1:] {
			switch entry := &marker.Entries[0]; what {
			case "head":
				marker.Head = pull.Commit
			case "verdict":
				ts.Check(ts.Exec("git", "-C", ts.Getenv("BARE"), "diff", pull.Commit+"^", pull.Commit))
				entry.Verdict.Diff, entry.Files = provenance.DiffHash(ts.ReadFile("stdout")), nil
			case "unverified":
				entry.Lesson.Evidence[0].Verified = false
			}
		}
		pull.Body, err = marker.Replace(pull.Body)
		ts.Check(err)
	})
}

// copyPull is "github copy N AUTHOR RULE [BRANCH]": someone opens and closes another pull request from the branch of one
// with a single lesson, or from another at its commit, and puts a rule of their own in its marker.
func copyPull(ts *testscript.TestScript, fake *githubtest.Server, args []string) {
	pull := fake.Pulls(scriptRepo)[number(ts, args[0])-1]
	marker, err := provenance.ParseMarker(pull.Body)
	ts.Check(err)
	marker.Entries[0].Lesson = retro.Lesson{ID: retro.NewID(args[2]), Rule: args[2]}
	body, err := marker.Comment()
	ts.Check(err)
	if len(args) > 3 {
		pull.Branch = args[3]
	}
	fake.AddPull(scriptRepo, githubtest.Pull{Author: args[1], Body: body, Branch: pull.Branch, Commit: pull.Commit, State: githubtest.Closed})
}
