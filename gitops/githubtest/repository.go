package githubtest

import (
	"errors"
	"maps"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Access is what a user may do in a repository.
type Access int

// The levels of access, weakest first.
const (
	None Access = iota
	Read
	Write
	Admin
)

func (a Access) String() string { return [...]string{"none", "read", "write", "admin"}[a] }

// Repo is a repository. Change it inside EditRepo.
type Repo struct {
	// Name is OWNER/REPO.
	Name string
	// Dir is the bare repository. A test may run git there.
	Dir           string
	DefaultBranch string
	Private       bool
	// NoMaintainerEdits refuses maintainer_can_modify for pull requests from this fork.
	NoMaintainerEdits bool
	// Access is by login. The owner is an admin, and all may read what is not private.
	Access map[string]Access
	// Methods are the ways to merge that its settings allow; all three if empty.
	Methods    []string
	Protection Protection

	id       int
	oldNames []string
	parent   *Repo
	pulls    []*Pull
	checks   map[string][]Check
}

// AddRepo adds a repository with the branches of the local one at from, gives
// writers write access, and returns its bare repository's folder.
func (s *Server) AddRepo(name, from string, writers ...string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	repo, err := s.addRepo(name, from)
	s.must(err)
	for _, login := range writers {
		repo.Access[s.ensureUser(login).Login] = Write
	}
	return repo.Dir
}

// EditRepo shows or changes a repository. After a change of Name, the old name redirects.
func (s *Server) EditRepo(name string, edit func(*Repo)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	repo := s.mustRepo(name)
	repo.oldNames = append(repo.oldNames, repo.Name)
	edit(repo)
	s.ensureUser(repo.owner())
}

func (s *Server) addRepo(name, from string) (*Repo, error) {
	id := len(s.repos) + 1
	repo := &Repo{Name: name, Dir: filepath.Join(s.dir, strconv.Itoa(id)+".git"), Access: map[string]Access{}, id: id, checks: map[string][]Check{}}
	_, err := git(s.dir, "clone", "--quiet", "--bare", "--template=", "--config=core.hooksPath="+s.dir,
		"--config=receive.hideRefs=refs/pull", "--config=receive.autogc=false", "--config=receive.fsckObjects=true",
		"--config=uploadpack.allowFilter=true", "--", from, repo.Dir)
	if err != nil {
		return nil, err
	}
	s.ensureUser(repo.owner())
	s.repos = append(s.repos, repo)
	repo.DefaultBranch, err = git(repo.Dir, "symbolic-ref", "--short", "HEAD")
	return repo, err
}

func (s *Server) fork(parent *Repo, login string) (*Repo, error) {
	if fork := s.headRepo(parent, login); fork != nil {
		return fork, nil
	}
	name := login + "/" + parent.shortName()
	if s.repo(name) != nil {
		name += "-1"
	}
	fork, err := s.addRepo(name, parent.Dir)
	if err != nil {
		return nil, err
	}
	fork.parent, fork.Private = parent, parent.Private
	return fork, nil
}

// headRepo is owner's copy of base: base itself, a fork, or nil.
func (s *Server) headRepo(base *Repo, owner string) *Repo {
	return find(s.repos, func(r *Repo) bool { return (r == base || r.parent == base) && strings.EqualFold(r.owner(), owner) })
}

func (s *Server) repo(name string) *Repo {
	is := func(other string) bool { return strings.EqualFold(name, other) }
	return find(s.repos, func(r *Repo) bool { return is(r.Name) || slices.ContainsFunc(r.oldNames, is) })
}

func (s *Server) mustRepo(name string) *Repo {
	repo := s.repo(name)
	if repo == nil {
		s.must(errors.New("no repository " + name))
	}
	return repo
}

func (r *Repo) owner() string     { return path.Dir(r.Name) }
func (r *Repo) shortName() string { return path.Base(r.Name) }

// access takes nil for an anonymous caller.
func (r *Repo) access(user *User) Access {
	public := Read
	if r.Private {
		public = None
	}
	switch {
	case user == nil:
		return public
	case user.Login == r.owner():
		return Admin
	}
	return max(public, r.Access[user.Login])
}

func (s *Server) repositoryRoutes() {
	s.api("GET", "/user", s.getUser)
	s.api("GET", "/repos/{owner}/{repo}", func(c call) reply { return ok(s.fullRepoJSON(c.repo, c.user)) })
	s.api("GET", "/repos/{owner}/{repo}/collaborators", listCollaborators)
	s.api("GET", "/repos/{owner}/{repo}/collaborators/{login}/permission", s.getPermission)
	s.api("GET", "/repos/{owner}/{repo}/git/ref/{ref...}", s.getRef)
	s.api("POST", "/repos/{owner}/{repo}/forks", withBody(s.createFork))
}

func (s *Server) getUser(c call) reply {
	if c.user.isApp() {
		return refuse(http.StatusForbidden, "Resource not accessible by integration")
	}
	answer := ok(s.userJSON(c.user.Login))
	answer.header = map[string]string{"X-OAuth-Scopes": "repo, workflow"}
	if c.user.NoWorkflowScope {
		answer.header["X-OAuth-Scopes"] = "repo"
	}
	return answer
}

func listCollaborators(c call) reply {
	if c.repo.access(c.user) < Write {
		return refuse(http.StatusForbidden, "Must have push access to view repository collaborators.")
	}
	logins := slices.DeleteFunc(slices.Sorted(maps.Keys(c.repo.Access)), func(login string) bool { return strings.HasSuffix(login, "[bot]") })
	return paged(c, logins, func(login string) object {
		return object{"login": login, "permissions": object{"push": c.repo.Access[login] >= Write}}
	})
}

func (s *Server) getPermission(c call) reply {
	if c.repo.access(c.user) < Write {
		return refuse(http.StatusForbidden, "Must have push access to view collaborator permission.")
	}
	user := s.user(c.PathValue("login"))
	if user == nil {
		return refuse(http.StatusNotFound, c.PathValue("login")+" is not a user")
	}
	level := c.repo.access(user).String()
	if user.isApp() { // An app is no collaborator, whatever its token may do.
		level = None.String()
	}
	return ok(permissionJSON{level, level, s.userJSON(user.Login)})
}

func (s *Server) getRef(c call) reply {
	ref := refJSON{Ref: "refs/" + c.PathValue("ref"), URL: s.URL + c.URL.Path}
	commit, err := git(c.repo.Dir, "rev-parse", "--verify", ref.Ref)
	if err != nil {
		return notFound()
	}
	ref.Object.Type, ref.Object.SHA = "commit", commit
	return ok(ref)
}

type forkRequest struct {
	DefaultBranchOnly bool `json:"default_branch_only"`
}

func (s *Server) createFork(c call, _ forkRequest) reply {
	fork, err := s.fork(c.repo, c.user.Login)
	if err != nil {
		return broken(err)
	}
	return reply{status: http.StatusAccepted, body: s.fullRepoJSON(fork, c.user)}
}
