package githubtest

import (
	"net/http"
	"slices"
)

func (s *Server) labelRoutes() {
	s.api("POST", "/repos/{owner}/{repo}/issues/{number}/labels", withBody(s.addLabels))
}

type labelRequest struct {
	Labels []string `json:"labels"`
}

func (s *Server) addLabels(c call, request labelRequest) reply {
	if c.repo.access(c.user) < Write {
		return refuse(http.StatusForbidden, "You do not have permission to create labels on this repository.")
	}
	for _, label := range request.Labels {
		if !slices.Contains(c.pull.Labels, label) {
			c.pull.Labels = append(c.pull.Labels, label)
		}
	}
	s.touch(c.pull)
	return ok(s.labelsJSON(c.repo, c.pull))
}
