package gitops

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Repo is an open repository. Commits are named by full hashes, or by any
// revision that git understands. It is safe for concurrent use.
type Repo struct {
	Location
	// Slow is told, from another goroutine, of each exchange with a remote that has lasted five seconds.
	Slow func(awaited string)

	config  config
	login   login
	objects objectReader
}

// Open opens the repository that holds dir. Close it when done.
func Open(ctx context.Context, dir string) (*Repo, error) {
	location, err := Locate(dir)
	if err != nil {
		return nil, err
	}
	repo := &Repo{Location: location}
	listing, err := repo.git(ctx, "config", "--list", "-z")
	if err != nil {
		return nil, err
	}
	repo.config = parseConfig(listing)
	if format := repo.Config("extensions.objectformat"); format != "" && format != "sha1" {
		return nil, fmt.Errorf("%s stores %s objects; harness supports only SHA-1 repositories", repo.Root, format)
	}
	return repo, nil
}

// Close stops the process that reads objects.
func (r *Repo) Close() error {
	r.objects.mu.Lock()
	defer r.objects.mu.Unlock()
	return r.objects.stop()
}

// Config is the value of a git setting, or "". Section and name are in lower case.
func (r *Repo) Config(key string) string { return r.config.last(key) }

// gitError is a failed git process.
type gitError struct {
	command, stderr string
	cause           error
}

func (e *gitError) Error() string {
	if errors.Is(e.cause, exec.ErrNotFound) {
		return "git is not on PATH; install git 2.31 or newer"
	}
	// git hides a password in a URL, but not a token that stands in the user's place.
	stderr := regexp.MustCompile(`(https?://)[^/\s]*@`).ReplaceAllString(strings.TrimSpace(e.stderr), "$1")
	return "git " + e.command + ": " + cmp.Or(stderr, e.cause.Error())
}

func (e *gitError) Unwrap() error { return e.cause }

// answeredNo reports exit status 1, with which git's queries say "no".
func answeredNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

func (r *Repo) git(ctx context.Context, args ...string) (string, error) {
	return r.gitWithInput(ctx, nil, args...)
}

// gitWithInput returns what git printed, less the last newline, also when it fails.
func (r *Repo) gitWithInput(ctx context.Context, input []byte, args ...string) (string, error) {
	var stdout, stderr strings.Builder
	cmd := r.command(ctx, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &stdout, &stderr
	if r.Slow != nil && slices.Contains([]string{"ls-remote", "fetch", "push"}, args[0]) {
		defer time.AfterFunc(5*time.Second, func() { r.Slow("the remote to finish git " + args[0]) }).Stop()
	}
	err := cmd.Run()
	output := strings.TrimSuffix(stdout.String(), "\n")
	// An SSH control master may outlive git and hold its pipes open.
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return output, &gitError{command: args[0], stderr: stderr.String(), cause: cmp.Or(ctx.Err(), err)}
	}
	return output, nil
}

func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.hooksPath=/dev/null"}, args...)...)
	cmd.Dir = r.Root
	cmd.Env = r.environment()
	cmd.WaitDelay = time.Second
	return cmd
}

// environment keeps git on this repository, in English, and free of prompts and hooks.
func (r *Repo) environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		switch name, _, _ := strings.Cut(variable, "="); name {
		case "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_CONFIG",
			"GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS":
			return true
		}
		return false
	})
	env = append(env, "LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never",
		"GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1", "GIT_NO_REPLACE_OBJECTS=1")
	if cmp.Or(os.Getenv("GIT_SSH_COMMAND"), os.Getenv("GIT_SSH"), r.Config("core.sshcommand")) == "" {
		env = append(env, "GIT_SSH_COMMAND=ssh -o BatchMode=yes -o ConnectTimeout=30")
	}

	overrides := config{
		{"core.fsmonitor", "false"},
		{"i18n.commitEncoding", "UTF-8"},
		{"http.lowSpeedLimit", "1"},
		{"http.lowSpeedTime", "60"},
	}
	// Newer versions of git also run hooks that are declared in the configuration.
	for _, hook := range r.config.subsections("hook", "event") {
		overrides = append(overrides, setting{"hook." + hook + ".enabled", "false"})
	}
	if r.login.token != "" {
		env = append(env, tokenVariable+"="+r.login.token)
		overrides = append(overrides, r.login.settings()...)
	}
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for _, override := range overrides {
		n := strconv.Itoa(count)
		env = append(env, "GIT_CONFIG_KEY_"+n+"="+override.key, "GIT_CONFIG_VALUE_"+n+"="+override.value)
		count++
	}
	return append(env, "GIT_CONFIG_COUNT="+strconv.Itoa(count))
}

// records splits git's -z output.
func records(output string) []string {
	if output == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(output, "\x00"), "\x00")
}
