package githubtest

import (
	"fmt"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// updateHook refuses new commits that touch workflows, as GitHub does for a token without that scope.
const updateHook = `#!/bin/sh
test "$NO_WORKFLOW_SCOPE" = true || exit 0
file=$(git log --format= --name-only "$3" --not --all -- .github/workflows 2>/dev/null | head -n 1)
test -z "$file" && exit 0
echo "refusing to allow an OAuth App to create or update workflow $file without workflow scope" >&2
exit 1
`

func (s *Server) writeHook() error {
	if err := os.MkdirAll(s.dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(s.dir, "update"), []byte(updateHook), 0o755)
}

func (s *Server) gitRoutes() {
	s.routes.HandleFunc("GET /{owner}/{repo}/info/refs", s.serveGit)
	s.routes.HandleFunc("POST /{owner}/{repo}/git-upload-pack", s.serveGit)
	s.routes.HandleFunc("POST /{owner}/{repo}/git-receive-pack", s.serveGit)
}

func (s *Server) serveGit(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("owner") + "/" + r.PathValue("repo")
	repo, user := s.repo(strings.TrimSuffix(name, ".git")), s.caller(r)
	pushing := strings.HasSuffix(r.URL.RequestURI(), "git-receive-pack")
	hidden := repo == nil || repo.access(user) == None
	switch {
	case user == nil && (pushing || hidden || r.Header.Get("Authorization") != ""):
		w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
		http.Error(w, "Invalid username or token.", http.StatusUnauthorized)
		return
	case hidden:
		http.Error(w, "Repository not found.", http.StatusNotFound)
		return
	case pushing && repo.access(user) < Write:
		http.Error(w, fmt.Sprintf("Permission to %s.git denied to %s.", repo.Name, user.Login), http.StatusForbidden)
		return
	}

	program, err := exec.LookPath("git")
	if err != nil {
		broken(err).write(w)
		return
	}
	backend := cgi.Handler{Path: program, Args: []string{"http-backend"}, Dir: repo.Dir, Root: "/" + name,
		Env: append(gitEnv(), "GIT_PROJECT_ROOT="+repo.Dir, "GIT_HTTP_EXPORT_ALL=1")}
	if pushing {
		backend.Env = append(backend.Env, "REMOTE_USER="+user.Login, "NO_WORKFLOW_SCOPE="+strconv.FormatBool(user.NoWorkflowScope))
	} else if err := s.followBranches(repo); err != nil { // for refs/pull
		broken(err).write(w)
		return
	}
	backend.ServeHTTP(w, r)
}

// gitEnv keeps the test's own git settings away from the server's side.
func gitEnv() []string {
	return []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_AUTHOR_NAME=GitHub", "GIT_AUTHOR_EMAIL=noreply@example.com",
		"GIT_COMMITTER_NAME=GitHub", "GIT_COMMITTER_EMAIL=noreply@example.com"}
}

func git(dir string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, gitEnv(), &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, &stderr)
	}
	return strings.TrimSpace(string(output)), nil
}

// branches maps a repository's branches to their commits.
func (r *Repo) branches() (map[string]string, error) {
	listing, err := git(r.Dir, "for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads")
	heads := map[string]string{}
	for line := range strings.SplitSeq(listing, "\n") {
		branch, commit, _ := strings.Cut(line, " ")
		heads[branch] = commit
	}
	return heads, err
}

// followBranches moves each open pull request to its branch's head, or closes it when the branch is gone.
// It runs before a repository is read, so it also sees what a test did directly in Repo.Dir.
func (s *Server) followBranches(base *Repo) error {
	heads := map[*Repo]map[string]string{}
	for _, pull := range base.pulls {
		if pull.State != Open || pull.from == nil {
			continue
		}
		if heads[pull.from] == nil {
			var err error
			if heads[pull.from], err = pull.from.branches(); err != nil {
				return err
			}
		}
		switch commit := heads[pull.from][pull.Branch]; commit {
		case pull.Commit:
		case "":
			pull.State = Closed
			s.touch(pull)
		default:
			if err := base.copyHead(pull); err != nil {
				return err
			}
			pull.Commit = commit
			s.touch(pull)
		}
	}
	return nil
}

// copyHead sets refs/pull/N/head, which outlives the branch.
func (r *Repo) copyHead(pull *Pull) error {
	_, err := git(r.Dir, "fetch", "--quiet", "--no-tags", "--no-auto-gc", pull.from.Dir, "+refs/heads/"+pull.Branch+":"+pull.ref())
	return err
}
