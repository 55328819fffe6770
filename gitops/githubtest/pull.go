package githubtest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// The states of a pull request. A merged one is closed.
const (
	Open   = "open"
	Closed = "closed"
)

// Pull is a pull request.
type Pull struct {
	Number              int
	Author, Title, Body string
	State               string
	Draft               bool
	// HeadRepo is the fork that holds Branch, or "". Commit follows the branch while the pull request is open.
	HeadRepo, Branch, Commit string
	Base                     string
	Labels                   []string
	// MergeCommit marks it as merged; the fake does not check that the base branch holds the commit.
	MergeCommit              string
	Created, Updated, Closed time.Time
	Comments                 []Comment
	// Method is how the fake merged it.
	Method string
	// Queued is true while it is in the merge queue, and Ejected once it has been taken out.
	Queued, Ejected bool
	// Unresolved stands for a conversation that protection wants resolved. It shows only as a blocked merge.
	Unresolved bool
	// Undetermined is how many more reads find its mergeability unknown.
	Undetermined int

	// from is nil for an added pull request whose branch does not exist.
	from *Repo
}

func (p *Pull) ref() string { return fmt.Sprintf("refs/pull/%d/head", p.Number) }

// Pulls returns a repository's pull requests by number.
func (s *Server) Pulls(name string) []Pull {
	s.mu.Lock()
	defer s.mu.Unlock()
	repo := s.mustRepo(name)
	s.must(s.followBranches(repo))
	pulls := make([]Pull, len(repo.pulls))
	for i, pull := range repo.pulls {
		pulls[i] = *pull
	}
	return pulls
}

// AddPull adds a pull request unchecked, with defaults for what is empty, and
// returns its number. Given a Branch but no Commit, it follows that branch.
func (s *Server) AddPull(name string, pull Pull) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	repo := s.mustRepo(name)
	if pull.Branch != "" && pull.Commit == "" {
		pull.from = s.mustRepo(cmp.Or(pull.HeadRepo, name))
	}
	pull.Number = len(repo.pulls) + 1
	pull.Author = s.ensureUser(cmp.Or(pull.Author, repo.owner())).Login
	pull.Base, pull.State = cmp.Or(pull.Base, repo.DefaultBranch), cmp.Or(pull.State, Open)
	pull.Updated = cmp.Or(pull.Updated, s.now())
	pull.Created = cmp.Or(pull.Created, pull.Updated)
	pull.settle()
	repo.pulls = append(repo.pulls, &pull)
	return pull.Number
}

// EditPull changes a pull request as a person would: set State to close it, or MergeCommit to mark it merged.
func (s *Server) EditPull(name string, number int, edit func(*Pull)) {
	s.withPull(name, number, func(_ *Repo, pull *Pull) {
		edit(pull)
		s.touch(pull)
	})
}

func (s *Server) withPull(name string, number int, use func(*Repo, *Pull)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	repo := s.mustRepo(name)
	s.must(s.followBranches(repo))
	pull := repo.pull(number)
	if pull == nil {
		s.must(fmt.Errorf("%s has no pull request %d", name, number))
	}
	use(repo, pull)
}

func (r *Repo) pull(number int) *Pull {
	return find(r.pulls, func(p *Pull) bool { return p.Number == number })
}

func (s *Server) touch(pull *Pull) {
	pull.Updated = s.now()
	pull.settle()
}

// settle makes State and Closed agree with the other fields.
func (p *Pull) settle() {
	if p.MergeCommit != "" {
		p.State = Closed
	}
	if p.Closed = cmp.Or(p.Closed, p.Updated); p.State == Open {
		p.Closed = time.Time{}
	}
}

func (s *Server) pullRoutes() {
	s.api("GET", "/repos/{owner}/{repo}/pulls", s.listPulls)
	s.api("POST", "/repos/{owner}/{repo}/pulls", withBody(s.createPull))
	s.api("GET", "/repos/{owner}/{repo}/pulls/{number}", s.getPull)
	s.api("PATCH", "/repos/{owner}/{repo}/pulls/{number}", withBody(s.updatePull))
}

func (s *Server) listPulls(c call) reply {
	query := c.URL.Query()
	state, head := cmp.Or(query.Get("state"), Open), query.Get("head")
	pulls := slices.DeleteFunc(slices.Clone(c.repo.pulls), func(p *Pull) bool {
		// GitHub ignores a head that has no owner.
		otherHead := strings.Contains(head, ":") && !strings.EqualFold(head, s.headOf(c.repo, p).owner()+":"+p.Branch)
		return otherHead || state != "all" && state != p.State || cmp.Or(query.Get("base"), p.Base) != p.Base
	})
	direction := "desc"
	if query.Get("sort") == "updated" {
		direction = "asc"
		slices.SortStableFunc(pulls, func(a, b *Pull) int { return a.Updated.Compare(b.Updated) })
	}
	if cmp.Or(query.Get("direction"), direction) == "desc" {
		slices.Reverse(pulls)
	}
	return paged(c, pulls, func(p *Pull) pullJSON { return s.pullJSON(c.repo, p) })
}

func (s *Server) getPull(c call) reply {
	detail := pullDetailJSON{pullJSON: s.pullJSON(c.repo, c.pull), Comments: len(c.pull.comments(Conversation)), ReviewComments: len(c.pull.comments(OnLine))}
	if c.pull.Undetermined > 0 {
		c.pull.Undetermined--
	} else if c.pull.State == Open {
		detail.Mergeable = new(c.pull.from == nil || c.repo.applies(c.pull))
	}
	return ok(detail)
}

func (s *Server) headOf(base *Repo, pull *Pull) *Repo { return cmp.Or(s.repo(pull.HeadRepo), base) }

type createPullRequest struct {
	Title               string `json:"title"`
	Body                string `json:"body"`
	Head                string `json:"head"`
	HeadRepo            string `json:"head_repo"`
	Base                string `json:"base"`
	Draft               bool   `json:"draft"`
	MaintainerCanModify bool   `json:"maintainer_can_modify"`
}

func (s *Server) createPull(c call, request createPullRequest) reply {
	pull := &Pull{
		Number: len(c.repo.pulls) + 1, Author: c.user.Login, Title: request.Title, Body: request.Body, State: Open,
		Draft: request.Draft, Branch: request.Head, Base: request.Base, Created: s.now(), from: c.repo,
	}
	if owner, branch, qualified := strings.Cut(request.Head, ":"); qualified {
		pull.Branch, pull.from = branch, cmp.Or(s.repo(request.HeadRepo), s.headRepo(c.repo, owner))
	}
	if pull.from == nil {
		return invalid("head", "")
	}
	if pull.from != c.repo {
		pull.HeadRepo = pull.from.Name
	}
	var missing error
	if pull.Commit, missing = git(pull.from.Dir, "rev-parse", "--verify", "refs/heads/"+pull.Branch); missing != nil {
		return invalid("head", "")
	}
	base, missing := git(c.repo.Dir, "rev-parse", "--verify", "refs/heads/"+pull.Base)
	_, ahead := git(c.repo.Dir, "merge-base", "--is-ancestor", pull.Commit, base)
	duplicate := func(p *Pull) bool {
		return p.State == Open && s.headOf(c.repo, p) == pull.from && p.Branch == pull.Branch && p.Base == pull.Base
	}
	switch {
	case missing != nil:
		return invalid("base", "")
	case pull.Title == "":
		return invalid("title", "")
	case tooLong(pull.Body):
		return invalid("body", bodyTooLong)
	case request.MaintainerCanModify && pull.from.NoMaintainerEdits:
		return invalid("fork_collab", "fork_collab Fork collab can't be granted by someone without permission")
	case slices.ContainsFunc(c.repo.pulls, duplicate):
		return invalid("", fmt.Sprintf("A pull request already exists for %s:%s.", pull.from.owner(), pull.Branch))
	case ahead == nil:
		return invalid("", fmt.Sprintf("No commits between %s and %s", pull.Base, pull.Branch))
	}
	if err := c.repo.copyHead(pull); err != nil {
		return broken(err)
	}
	s.touch(pull)
	c.repo.pulls = append(c.repo.pulls, pull)
	return reply{status: http.StatusCreated, body: s.pullJSON(c.repo, pull)}
}

type updatePullRequest struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	State string `json:"state"`
}

func (s *Server) updatePull(c call, request updatePullRequest) reply {
	switch {
	case c.user.Login != c.pull.Author && c.repo.access(c.user) < Write:
		return refuse(http.StatusForbidden, "Must have push access to repository")
	case tooLong(request.Body):
		return invalid("body", bodyTooLong)
	case request.State == Open && c.pull.MergeCommit != "":
		return invalid("state", "state cannot be changed. The pull request has been merged.")
	}
	c.pull.Title = cmp.Or(request.Title, c.pull.Title)
	c.pull.Body = cmp.Or(request.Body, c.pull.Body)
	c.pull.State = cmp.Or(request.State, c.pull.State)
	s.touch(c.pull)
	return ok(s.pullJSON(c.repo, c.pull))
}

const bodyTooLong = "body is too long (maximum is 65536 characters)"

func tooLong(body string) bool { return utf8.RuneCountInString(body) > 65536 }

// invalid is a 422 about a pull request, with GitHub's own words or only the name of a field.
func invalid(field, message string) reply {
	problem := problemJSON{Resource: "PullRequest", Code: "custom", Field: field, Message: message}
	if message == "" {
		problem.Code = "invalid"
	}
	return refuse(http.StatusUnprocessableEntity, "Validation Failed", problem)
}
