package githubtest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// The kinds of comment, by GitHub's anchors for them.
const (
	Conversation = "issuecomment-"
	OnLine       = "discussion_r"
	Review       = "pullrequestreview-"
)

// The states of a review.
const (
	Approved         = "APPROVED"
	ChangesRequested = "CHANGES_REQUESTED"
	Commented        = "COMMENTED"
)

// Comment is something written on a pull request.
type Comment struct {
	// Kind is Conversation unless set, and State is for a Review.
	Kind, State  string
	Author, Body string
	Created      time.Time

	id int
}

// AddComment writes on a pull request.
func (s *Server) AddComment(name string, number int, comment Comment) {
	s.EditPull(name, number, func(pull *Pull) { s.comment(pull, comment) })
}

func (s *Server) comment(pull *Pull, comment Comment) Comment {
	comment.Kind, comment.Created = cmp.Or(comment.Kind, Conversation), cmp.Or(comment.Created, s.now())
	// As on GitHub, comments of different kinds may share a number.
	comment.id = 1000*pull.Number + len(pull.comments(comment.Kind)) + 1
	s.ensureUser(comment.Author)
	pull.Comments = append(pull.Comments, comment)
	return comment
}

func (p *Pull) comments(kind string) []Comment {
	return slices.DeleteFunc(slices.Clone(p.Comments), func(c Comment) bool { return c.Kind != kind })
}

// reviews counts the reviewers whose last word is state.
func (p *Pull) reviews(state string) (count int) {
	last := map[string]string{}
	for _, review := range p.comments(Review) {
		if review.State != Commented {
			last[review.Author] = review.State
		}
	}
	for _, said := range last {
		if said == state {
			count++
		}
	}
	return count
}

func (s *Server) commentRoutes() {
	for path, kind := range map[string]string{"issues/{number}/comments": Conversation, "pulls/{number}/comments": OnLine, "pulls/{number}/reviews": Review} {
		s.api("GET", "/repos/{owner}/{repo}/"+path, func(c call) reply {
			return paged(c, c.pull.comments(kind), func(comment Comment) commentJSON { return s.commentJSON(c, comment) })
		})
	}
	s.api("POST", "/repos/{owner}/{repo}/issues/{number}/comments", withBody(s.createComment))
}

type commentRequest struct {
	Body string `json:"body"`
}

func (s *Server) createComment(c call, request commentRequest) reply {
	comment := s.comment(c.pull, Comment{Author: c.user.Login, Body: request.Body})
	s.touch(c.pull)
	return reply{status: http.StatusCreated, body: s.commentJSON(c, comment)}
}

type commentJSON struct {
	ID      int      `json:"id"`
	User    userJSON `json:"user"`
	Body    string   `json:"body"`
	HTMLURL string   `json:"html_url"`
	// Association is the same for all: it says nothing of a person's access, so no client may rely on it.
	Association string     `json:"author_association"`
	State       string     `json:"state,omitempty"`
	CreatedAt   *time.Time `json:"created_at,omitempty"`
	SubmittedAt *time.Time `json:"submitted_at,omitempty"`
}

func (s *Server) commentJSON(c call, comment Comment) commentJSON {
	rendered := commentJSON{
		ID: comment.id, User: s.userJSON(comment.Author), Body: comment.Body, Association: "MEMBER", State: comment.State,
		HTMLURL: fmt.Sprintf("%s#%s%d", s.pullJSON(c.repo, c.pull).HTMLURL, comment.Kind, comment.id),
	}
	if comment.Kind == Review {
		rendered.SubmittedAt = timestamp(comment.Created)
	} else {
		rendered.CreatedAt = timestamp(comment.Created)
	}
	return rendered
}
