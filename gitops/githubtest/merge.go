package githubtest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Merge merges a pull request as a person would, by merge, squash or rebase, whatever the protection. A squashed
// commit has only the title, and so loses the trailers.
func (s *Server) Merge(name string, number int, method string) {
	s.withPull(name, number, func(repo *Repo, pull *Pull) { s.must(s.merge(repo, pull, mergeRequest{Method: method})) })
}

func (s *Server) mergeRoutes() {
	s.api("PUT", "/repos/{owner}/{repo}/pulls/{number}/merge", withBody(s.mergePull))
	s.api("GET", "/repos/{owner}/{repo}/rules/branches/{branch}", listRules)
	s.api("GET", "/repos/{owner}/{repo}/rulesets/{id}", getRuleset)
}

type mergeRequest struct {
	Title   string `json:"commit_title"`
	Message string `json:"commit_message"`
	SHA     string `json:"sha"`
	Method  string `json:"merge_method"`
}

type mergedJSON struct {
	SHA     string `json:"sha"`
	Merged  bool   `json:"merged"`
	Message string `json:"message"`
}

func (r *Repo) allows(method string) bool {
	return len(r.Methods) == 0 || slices.Contains(r.Methods, method)
}

func (s *Server) mergePull(c call, request mergeRequest) reply {
	request.Method = cmp.Or(request.Method, "merge")
	status, protection := c.repo.mergeStatus(c.pull, c.repo.Protection), c.repo.Protection
	violates := status == "BLOCKED" || status == "BEHIND" ||
		len(protection.Methods) > 0 && !slices.Contains(protection.Methods, request.Method)
	switch access := c.repo.access(c.user); {
	case access < Write:
		return notFound()
	case c.pull.State != Open || c.pull.Draft || status == "DIRTY":
		return refuse(http.StatusMethodNotAllowed, "Pull Request is not mergeable")
	case request.SHA != "" && request.SHA != c.pull.Commit:
		return refuse(http.StatusConflict, "Head branch was modified. Review and try the merge again.")
	case !c.repo.allows(request.Method):
		return refuse(http.StatusMethodNotAllowed, "This merge method is not allowed on this repository.")
	case access < Admin && protection.Queue:
		return refuse(http.StatusMethodNotAllowed, "Changes must be made through the merge queue")
	case access < Admin && violates:
		return refuse(http.StatusMethodNotAllowed, "Repository rule violations found")
	}
	if err := s.merge(c.repo, c.pull, request); err != nil {
		return broken(err)
	}
	return ok(mergedJSON{c.pull.MergeCommit, true, "Pull Request successfully merged"})
}

func (s *Server) merge(repo *Repo, pull *Pull, request mergeRequest) error {
	branch := "refs/heads/" + pull.Base
	message := strings.TrimSpace(cmp.Or(request.Title, fmt.Sprintf("%s (#%d)", pull.Title, pull.Number)) + "\n\n" + request.Message)
	var merged string
	var err error
	switch request.Method {
	case "merge":
		merged, err = repo.combine(branch, pull.Commit, message, "-p", pull.Commit)
	case "squash":
		merged, err = repo.combine(branch, pull.Commit, message)
	case "rebase":
		merged, err = repo.rebase(branch, pull.Commit)
	default:
		err = fmt.Errorf("no merge method %q", request.Method)
	}
	if err != nil {
		return err
	}
	if _, err := git(repo.Dir, "update-ref", branch, merged); err != nil {
		return err
	}
	pull.MergeCommit, pull.Method, pull.Queued = merged, request.Method, false
	s.touch(pull)
	return nil
}

// combine commits the merge of base and head on top of base.
func (r *Repo) combine(base, head, message string, moreParents ...string) (string, error) {
	tree, err := git(r.Dir, "merge-tree", "--write-tree", base, head)
	if err != nil {
		return "", err
	}
	return git(r.Dir, append([]string{"commit-tree", tree, "-m", message, "-p", base}, moreParents...)...)
}

// rebase gives each commit of a linear branch the tree that merging up to it would give.
func (r *Repo) rebase(base, head string) (string, error) {
	commits, err := git(r.Dir, "rev-list", "--reverse", base+".."+head)
	if err != nil {
		return "", err
	}
	tip := base
	for commit := range strings.FieldsSeq(commits) {
		message, err := git(r.Dir, "log", "-1", "--format=%B", commit)
		if err != nil {
			return "", err
		}
		merged, err := r.combine(base, commit, message)
		if err != nil {
			return "", err
		}
		if tip, err = git(r.Dir, "commit-tree", merged+"^{tree}", "-m", message, "-p", tip); err != nil {
			return "", err
		}
	}
	return tip, nil
}
