package githubtest

import (
	"net/http"
	"strings"
)

const graphQLPath = "/api/graphql"

// graphQLRoutes answers the client's operations by name. The schema suite checks that the replies fit them.
func (s *Server) graphQLRoutes() {
	s.routes.HandleFunc("POST "+graphQLPath, func(w http.ResponseWriter, r *http.Request) {
		s.dispatch(call{Request: r, user: s.caller(r)}, withBody(s.graphQL)).write(w)
	})
}

type graphQLRequest struct {
	Query     string `json:"query"`
	Variables struct {
		Owner  string `json:"owner"`
		Name   string `json:"name"`
		Number int    `json:"number"`
		ID     string `json:"id"`
		Head   string `json:"head"`
	} `json:"variables"`
}

type object = map[string]any

func (s *Server) graphQL(c call, request graphQLRequest) reply {
	given := request.Variables
	for _, c.repo = range s.repos {
		named := c.repo == s.repo(given.Owner+"/"+given.Name)
		c.pull = find(c.repo.pulls, func(p *Pull) bool { return named && p.Number == given.Number || c.repo.nodeID(p) == given.ID })
		if c.pull == nil || c.repo.access(c.user) == None {
			continue
		}
		if err := s.followBranches(c.repo); err != nil {
			return broken(err)
		}
		switch {
		case strings.HasPrefix(request.Query, "query MergeState("):
			return mergeState(c.repo, c.pull, c.user)
		case strings.HasPrefix(request.Query, "mutation Enqueue("):
			return enqueue(c, given.Head)
		case strings.HasPrefix(request.Query, "mutation Dequeue("):
			return dequeue(c)
		}
	}
	return graphQLError("Could not resolve to a PullRequest.")
}

func mergeState(repo *Repo, pull *Pull, viewer *User) reply {
	shown := repo.protectionFor(viewer)
	var removals []object
	if pull.Ejected {
		removals = append(removals, object{"__typename": "RemovedFromMergeQueueEvent"})
	}
	return ok(object{"data": object{"viewer": object{"login": viewer.Login}, "repository": object{
		"squashMergeAllowed": repo.allows("squash"), "rebaseMergeAllowed": repo.allows("rebase"), "mergeCommitAllowed": repo.allows("merge"),
		"pullRequest": object{
			"mergeStateStatus": repo.mergeStatus(pull, shown), "reviewDecision": shown.reviewDecision(pull),
			"isMergeQueueEnabled": repo.Protection.Queue, "isInMergeQueue": pull.Queued, "timelineItems": object{"nodes": removals},
		},
	}}})
}

func enqueue(c call, head string) reply {
	switch status := c.repo.mergeStatus(c.pull, c.repo.Protection); {
	case c.repo.access(c.user) < Write || !c.repo.Protection.Queue:
		return graphQLError("The pull request cannot be added to a merge queue.")
	case c.pull.Queued:
		return graphQLError("Pull request is already in the queue")
	case head != c.pull.Commit:
		return graphQLError("Expected head oid does not match the current head oid")
	case status == "BLOCKED" || status == "DIRTY":
		return graphQLError("Pull request is not mergeable")
	}
	c.pull.Queued = true
	return ok(object{"data": object{"enqueuePullRequest": object{"mergeQueueEntry": object{"position": 1}}}})
}

func dequeue(c call) reply {
	if c.repo.access(c.user) < Write || !c.pull.Queued {
		return graphQLError("The pull request cannot be taken out of a merge queue.")
	}
	c.pull.Queued, c.pull.Ejected = false, true
	return ok(object{"data": object{"dequeuePullRequest": object{"clientMutationId": nil}}})
}

func graphQLError(message string) reply { return ok(object{"errors": []object{{"message": message}}}) }
