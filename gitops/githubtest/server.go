// Package githubtest is a stateful fake GitHub on loopback. It serves real git
// repositories through `git http-backend`, and the part of the API that
// harness uses, laid out like GitHub Enterprise Server.
package githubtest

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"
)

const apiPrefix = "/api/v3"

// T is the part of testing.TB and of testscript that the fake needs, to report its own misuse.
type T interface {
	Fatalf(format string, args ...any)
}

// Server is a running fake. It handles one request at a time.
type Server struct {
	// URL is its origin, such as http://127.0.0.1:40000.
	URL string

	t      T
	dir    string
	http   *httptest.Server
	routes *http.ServeMux

	mu       sync.Mutex
	now      func() time.Time
	users    []*User
	repos    []*Repo
	faults   []*Fault
	requests []Request
}

// User is an account.
type User struct {
	Login string
	// Token is TokenOf(Login) unless set.
	Token           string
	NoWorkflowScope bool
}

func (u User) isApp() bool { return strings.HasSuffix(u.Login, "[bot]") }

// TokenOf is a user's token unless another was set. A login that ends in [bot] gets that of an app.
func TokenOf(login string) string {
	if (User{Login: login}).isApp() {
		return "ghs_" + login
	}
	return "token-of-" + login
}

// Request is an entry of the request log. Path has no API prefix, and Status is 0 when no reply was sent.
type Request struct {
	Method, Path, Query string
	// API is false for git's requests, whose bodies are not kept.
	API         bool
	User        string
	Body, Reply string
	Status      int
}

// New starts a fake that keeps its repositories under dir. Close it when done.
func New(t T, dir string) *Server {
	s := &Server{t: t, dir: dir, routes: http.NewServeMux(), now: time.Now}
	s.must(s.writeHook())
	s.gitRoutes()
	s.repositoryRoutes()
	s.pullRoutes()
	s.labelRoutes()
	s.commentRoutes()
	s.checkRoutes()
	s.mergeRoutes()
	s.graphQLRoutes()
	s.routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { notFound().write(w) })
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.http.URL
	return s
}

// Close stops the server.
func (s *Server) Close() {
	s.http.CloseClientConnections()
	s.http.Close()
}

// APIURL is the root of the REST API.
func (s *Server) APIURL() string { return s.URL + apiPrefix + "/" }

// Env is the environment in which harness uses this server as login, and git
// reaches it in place of https://github.com/.
func (s *Server) Env(login string) map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return map[string]string{
		"HARNESS_GITHUB_API_URL": s.APIURL(),
		"GH_ENTERPRISE_TOKEN":    s.ensureUser(login).Token,
		"GIT_CONFIG_COUNT":       "1",
		"GIT_CONFIG_KEY_0":       "url." + s.URL + "/.insteadOf",
		"GIT_CONFIG_VALUE_0":     "https://github.com/",
	}
}

// AddUser adds an account, or replaces the one with that login.
func (s *Server) AddUser(user User) {
	s.mu.Lock()
	defer s.mu.Unlock()
	user.Token = cmp.Or(user.Token, TokenOf(user.Login))
	*s.ensureUser(user.Login) = user
}

// SetClock replaces the source of timestamps.
func (s *Server) SetClock(now func() time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now = now
}

// Requests returns the log, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) user(login string) *User {
	return find(s.users, func(u *User) bool { return strings.EqualFold(u.Login, login) })
}

func (s *Server) ensureUser(login string) *User {
	if s.user(login) == nil {
		s.users = append(s.users, &User{Login: login, Token: TokenOf(login)})
	}
	return s.user(login)
}

// caller is nil without a valid token.
func (s *Server) caller(r *http.Request) *User {
	_, token, basic := r.BasicAuth()
	if !basic {
		_, token, _ = strings.Cut(r.Header.Get("Authorization"), " ")
	}
	return find(s.users, func(u *User) bool { return u.Token == token })
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	// CGI cannot pass on a chunked body.
	r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil

	reply, fault := s.handle(r, body)
	switch {
	case fault.Hang:
		<-r.Context().Done()
	case fault.Drop:
		panic(http.ErrAbortHandler)
	default:
		maps.Copy(w.Header(), reply.Header())
		w.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(w)
	}
}

// handle settles the state before any of the reply is sent, so a client never sees it lag.
func (s *Server) handle(r *http.Request, body []byte) (*httptest.ResponseRecorder, Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	entry := Request{Method: r.Method, Query: r.URL.RawQuery}
	entry.Path, entry.API = strings.CutPrefix(r.URL.Path, apiPrefix)
	entry.API = entry.API || entry.Path == graphQLPath
	if user := s.caller(r); user != nil {
		entry.User = user.Login
	}

	reply := httptest.NewRecorder()
	fault, struck := s.faultFor(entry)
	if !struck || fault.AfterSuccess {
		s.routes.ServeHTTP(reply, r)
	}
	if struck {
		reply = httptest.NewRecorder()
		fault.reply().write(reply)
	}

	if !fault.Hang && !fault.Drop {
		entry.Status = reply.Code
	}
	if entry.API {
		entry.Body, entry.Reply = string(body), reply.Body.String()
	}
	s.requests = append(s.requests, entry)
	return reply, fault
}

func (s *Server) must(err error) {
	if err != nil {
		s.t.Fatalf("fake GitHub: %v", err)
	}
}

func find[E any](items []*E, match func(*E) bool) *E {
	if at := slices.IndexFunc(items, match); at >= 0 {
		return items[at]
	}
	return nil
}
