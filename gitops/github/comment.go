package github

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	gh "github.com/google/go-github/v66/github"
)

// Comment is something written on a pull request: in its conversation, on a line of its diff, or as a review.
type Comment struct {
	// ID is GitHub's anchor for it, such as issuecomment-12. The three kinds are numbered apart.
	ID           string
	Author, Body string
	URL          string
	Created      time.Time
	// Verdict is a review's state, such as CHANGES_REQUESTED.
	Verdict string
}

// IsBot reports whether a login is that of an app. No person can register such a name.
func IsBot(login string) bool { return strings.HasSuffix(login, "[bot]") }

// Comments lists all that was written on a pull request, oldest first. Given the result of Client.Pull, it skips the
// lists that are known to be empty.
func (c *Client) Comments(ctx context.Context, repo Name, pull Pull) ([]Comment, error) {
	var all []Comment
	for _, list := range []struct {
		path, anchor string
		empty        bool
	}{
		{"issues/%d/comments", "issuecomment-", pull.noComments},
		{"pulls/%d/comments", "discussion_r", pull.noLineComments},
		{"pulls/%d/reviews", "pullrequestreview-", false},
	} {
		if list.empty {
			continue
		}
		for item, err := range listOf[writing](ctx, c, "repos/"+repo.String()+"/"+fmt.Sprintf(list.path, pull.Number)) {
			if err != nil {
				return nil, failure(err, "read the comments on %s#%d", repo, pull.Number)
			}
			if item.State != "PENDING" { // a review that its author has not sent
				all = append(all, item.comment(list.anchor))
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Comment) int { return a.Created.Compare(b.Created) })
	return all, nil
}

// writing is what GitHub's three kinds of comment have in common.
type writing struct {
	ID        int64     `json:"id"`
	User      *gh.User  `json:"user"`
	Body      string    `json:"body"`
	URL       string    `json:"html_url"`
	State     string    `json:"state"`
	Created   time.Time `json:"created_at"`
	Submitted time.Time `json:"submitted_at"`
}

func (w writing) comment(anchor string) Comment {
	if w.Created.IsZero() {
		w.Created = w.Submitted
	}
	return Comment{fmt.Sprint(anchor, w.ID), w.User.GetLogin(), w.Body, w.URL, w.Created, w.State}
}

// Objectors lists the reviewers whose request for changes still stands.
func Objectors(comments []Comment) []string {
	var objectors []string
	for _, comment := range comments {
		if comment.Verdict != "" && comment.Verdict != "COMMENTED" {
			objectors = slices.DeleteFunc(objectors, func(login string) bool { return login == comment.Author })
		}
		if comment.Verdict == "CHANGES_REQUESTED" {
			objectors = append(objectors, comment.Author)
		}
	}
	return objectors
}

// AddComment writes in a pull request's conversation. It is never repeated, so after a failure look before trying again.
func (c *Client) AddComment(ctx context.Context, repo Name, number int, body string) error {
	_, _, err := c.api.Issues.CreateComment(ctx, repo.Owner, repo.Repo, number, &gh.IssueComment{Body: &body})
	return failure(err, "comment on %s#%d", repo, number)
}
