package githubtest

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
)

// call is an authenticated API request, with what its path names.
type call struct {
	*http.Request
	user *User
	repo *Repo
	pull *Pull
}

type reply struct {
	status int
	header map[string]string
	body   any
}

// api adds an endpoint. The wildcards {owner}/{repo} and {number} are looked up before the handler runs.
func (s *Server) api(method, path string, handler func(call) reply) {
	s.routes.HandleFunc(method+" "+apiPrefix+path, func(w http.ResponseWriter, r *http.Request) {
		s.dispatch(call{Request: r, user: s.caller(r)}, handler).write(w)
	})
}

func (s *Server) dispatch(c call, handler func(call) reply) reply {
	if c.user == nil {
		return refuse(http.StatusUnauthorized, "Bad credentials")
	}
	if c.PathValue("repo") == "" {
		return handler(c)
	}
	name := c.PathValue("owner") + "/" + c.PathValue("repo")
	if c.repo = s.repo(name); c.repo == nil || c.repo.access(c.user) == None {
		return notFound()
	}
	if !strings.EqualFold(c.repo.Name, name) {
		return s.moved(c, name)
	}
	if err := s.followBranches(c.repo); err != nil {
		return broken(err)
	}
	if number := c.PathValue("number"); number != "" {
		n, _ := strconv.Atoi(number)
		if c.pull = c.repo.pull(n); c.pull == nil {
			return notFound()
		}
	}
	return handler(c)
}

func (s *Server) moved(c call, oldName string) reply {
	status := http.StatusTemporaryRedirect
	if c.Method == http.MethodGet {
		status = http.StatusMovedPermanently
	}
	answer := refuse(status, "Moved Permanently")
	answer.header = map[string]string{"Location": s.URL + strings.Replace(c.URL.RequestURI(), oldName, c.repo.Name, 1)}
	return answer
}

// withBody decodes the request for a handler. Unlike GitHub it rejects unknown fields, which are typing mistakes.
func withBody[B any](handler func(call, B) reply) func(call) reply {
	return func(c call) reply {
		var body B
		if c.ContentLength > 0 && json.UnmarshalRead(c.Body, &body, json.RejectUnknownMembers(true)) != nil {
			return refuse(http.StatusBadRequest, "Problems parsing JSON")
		}
		return handler(c, body)
	}
}

// paged answers with the requested page of items, and a Link header.
func paged[T, J any](c call, items []T, render func(T) J) reply {
	query := c.URL.Query()
	size, page := 30, 1
	if n, _ := strconv.Atoi(query.Get("per_page")); n > 0 {
		size = min(n, 100)
	}
	if n, _ := strconv.Atoi(query.Get("page")); n > 0 {
		page = n
	}
	var rendered []J
	for _, item := range items[min((page-1)*size, len(items)):min(page*size, len(items))] {
		rendered = append(rendered, render(item))
	}
	answer := ok(rendered)
	if last := (len(items) + size - 1) / size; page < last {
		link := func(page int, rel string) string {
			query.Set("page", strconv.Itoa(page))
			return fmt.Sprintf("<http://%s%s?%s>; rel=%q", c.Host, c.URL.Path, query.Encode(), rel)
		}
		answer.header = map[string]string{"Link": link(page+1, "next") + ", " + link(last, "last")}
	}
	return answer
}

func (r reply) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	for name, value := range r.header {
		w.Header().Set(name, value)
	}
	w.WriteHeader(r.status)
	if err := json.MarshalWrite(w, r.body); err != nil {
		panic(err)
	}
}

type errorJSON struct {
	Message       string        `json:"message"`
	Errors        []problemJSON `json:"errors,omitempty"`
	Documentation string        `json:"documentation_url"`
	Status        string        `json:"status"`
}

type problemJSON struct {
	Resource string `json:"resource"`
	Code     string `json:"code"`
	Field    string `json:"field,omitempty"`
	Message  string `json:"message,omitempty"`
}

func ok(body any) reply { return reply{status: http.StatusOK, body: body} }

func refuse(status int, message string, problems ...problemJSON) reply {
	return reply{status: status, body: errorJSON{message, problems, "https://docs.github.com/rest", strconv.Itoa(status)}}
}

func notFound() reply { return refuse(http.StatusNotFound, "Not Found") }

// broken reports a failure of the fake itself.
func broken(err error) reply { return refuse(http.StatusInternalServerError, err.Error()) }
