package githubtest

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"time"
)

// The replies hold a subset of GitHub's fields, with its names, types and nulls.

type userJSON struct {
	Login   string `json:"login"`
	ID      int    `json:"id"`
	NodeID  string `json:"node_id"`
	Type    string `json:"type"`
	URL     string `json:"url"`
	HTMLURL string `json:"html_url"`
}

func (s *Server) userJSON(login string) userJSON {
	id, kind := slices.Index(s.users, s.user(login))+1, "User"
	if (User{Login: login}).isApp() {
		kind = "Bot"
	}
	path := url.PathEscape(login)
	return userJSON{login, id, fmt.Sprint("U_", id), kind, s.APIURL() + "users/" + path, s.URL + "/" + path}
}

type permissionJSON struct {
	Permission string   `json:"permission"`
	RoleName   string   `json:"role_name"`
	User       userJSON `json:"user"`
}

type repoJSON struct {
	ID            int             `json:"id"`
	NodeID        string          `json:"node_id"`
	Name          string          `json:"name"`
	FullName      string          `json:"full_name"`
	Owner         userJSON        `json:"owner"`
	Private       bool            `json:"private"`
	Fork          bool            `json:"fork"`
	Archived      bool            `json:"archived"`
	DefaultBranch string          `json:"default_branch"`
	URL           string          `json:"url"`
	HTMLURL       string          `json:"html_url"`
	CloneURL      string          `json:"clone_url"`
	SSHURL        string          `json:"ssh_url"`
	Permissions   map[string]bool `json:"permissions,omitempty"`
	Parent        *repoJSON       `json:"parent,omitzero"`
}

func (s *Server) repoJSON(repo *Repo) repoJSON {
	return repoJSON{
		ID: repo.id, NodeID: fmt.Sprint("R_", repo.id), Name: repo.shortName(), FullName: repo.Name,
		Owner: s.userJSON(repo.owner()), Private: repo.Private, Fork: repo.parent != nil, DefaultBranch: repo.DefaultBranch,
		URL: s.APIURL() + "repos/" + repo.Name, HTMLURL: s.URL + "/" + repo.Name,
		CloneURL: s.URL + "/" + repo.Name + ".git", SSHURL: "git@github.example.test:" + repo.Name + ".git",
	}
}

func (s *Server) fullRepoJSON(repo *Repo, viewer *User) repoJSON {
	full, access := s.repoJSON(repo), repo.access(viewer)
	full.Permissions = map[string]bool{"pull": access >= Read, "push": access >= Write, "admin": access >= Admin}
	if repo.parent != nil {
		full.Parent = new(s.repoJSON(repo.parent))
	}
	return full
}

type refJSON struct {
	Ref    string `json:"ref"`
	URL    string `json:"url"`
	Object struct {
		Type string `json:"type"`
		SHA  string `json:"sha"`
	} `json:"object"`
}

type labelJSON struct {
	Name        string  `json:"name"`
	URL         string  `json:"url"`
	Color       string  `json:"color"`
	Default     bool    `json:"default"`
	Description *string `json:"description"`
}

func (s *Server) labelsJSON(repo *Repo, pull *Pull) []labelJSON {
	labels := make([]labelJSON, len(pull.Labels))
	for i, name := range pull.Labels {
		labels[i] = labelJSON{Name: name, URL: s.repoJSON(repo).URL + "/labels/" + url.PathEscape(name), Color: "ededed"}
	}
	return labels
}

type branchJSON struct {
	Label string   `json:"label"`
	Ref   string   `json:"ref"`
	SHA   string   `json:"sha,omitempty"`
	User  userJSON `json:"user"`
	Repo  repoJSON `json:"repo"`
}

func (s *Server) branchJSON(repo *Repo, branch, commit string) branchJSON {
	return branchJSON{repo.owner() + ":" + branch, branch, commit, s.userJSON(repo.owner()), s.repoJSON(repo)}
}

type pullJSON struct {
	ID             int         `json:"id"`
	NodeID         string      `json:"node_id"`
	Number         int         `json:"number"`
	URL            string      `json:"url"`
	HTMLURL        string      `json:"html_url"`
	State          string      `json:"state"`
	Draft          bool        `json:"draft"`
	Title          string      `json:"title"`
	Body           *string     `json:"body"`
	User           userJSON    `json:"user"`
	Labels         []labelJSON `json:"labels"`
	Head           branchJSON  `json:"head"`
	Base           branchJSON  `json:"base"`
	CreatedAt      *time.Time  `json:"created_at"`
	UpdatedAt      *time.Time  `json:"updated_at"`
	ClosedAt       *time.Time  `json:"closed_at"`
	MergedAt       *time.Time  `json:"merged_at"`
	MergeCommitSHA string      `json:"merge_commit_sha"`
}

// pullDetailJSON adds what lists leave out.
type pullDetailJSON struct {
	pullJSON
	Mergeable      *bool `json:"mergeable"`
	Comments       int   `json:"comments"`
	ReviewComments int   `json:"review_comments"`
}

func (r *Repo) nodeID(pull *Pull) string { return fmt.Sprintf("PR_%d_%d", r.id, pull.Number) }

// trialMerge stands for the commit that GitHub reports before any merge, and that is on no branch.
const trialMerge = "7e577e577e577e577e577e577e577e577e577e57"

func (s *Server) pullJSON(repo *Repo, pull *Pull) pullJSON {
	rendered := pullJSON{
		ID: repo.id*1_000_000 + pull.Number, NodeID: repo.nodeID(pull), Number: pull.Number,
		URL:     fmt.Sprintf("%srepos/%s/pulls/%d", s.APIURL(), repo.Name, pull.Number),
		HTMLURL: fmt.Sprintf("%s/%s/pull/%d", s.URL, repo.Name, pull.Number),
		State:   pull.State, Draft: pull.Draft, Title: pull.Title, User: s.userJSON(pull.Author), Labels: s.labelsJSON(repo, pull),
		Head: s.branchJSON(s.headOf(repo, pull), pull.Branch, pull.Commit), Base: s.branchJSON(repo, pull.Base, ""),
		CreatedAt: timestamp(pull.Created), UpdatedAt: timestamp(pull.Updated), ClosedAt: timestamp(pull.Closed),
		MergeCommitSHA: cmp.Or(pull.MergeCommit, trialMerge),
	}
	if pull.Body != "" {
		rendered.Body = &pull.Body
	}
	if pull.MergeCommit != "" {
		rendered.MergedAt = rendered.ClosedAt
	}
	return rendered
}

func timestamp(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return new(t.UTC().Truncate(time.Second))
}
