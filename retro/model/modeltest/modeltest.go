// Package modeltest runs a scripted model on loopback.
package modeltest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"harness/retro/ledger"
	"harness/retro/model"
)

// Server is an OpenAI-compatible API that charges 100 tokens in and 10 out for each answer.
type Server struct {
	Endpoint model.Endpoint

	mu      sync.Mutex
	prompts []string
}

// New starts a server that gives the answers in turn, and then fails.
func New(t testing.TB, answers ...string) *Server {
	s := new(Server)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Messages []struct{ Content string } }
		if err := json.UnmarshalRead(r.Body, &request, json.MatchCaseInsensitiveNames(true)); err != nil || r.URL.Path != "/v1/chat/completions" {
			http.Error(w, "bad request", http.StatusBadRequest)
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.prompts = append(s.prompts, request.Messages[0].Content); len(s.prompts) > len(answers) {
			http.Error(w, "overloaded", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintf(w, `{"choices":[{"message":{"content":%s}}],"usage":{"prompt_tokens":100,"completion_tokens":10}}`, strconv.Quote(answers[len(s.prompts)-1]))
	}))
	t.Cleanup(server.Close)
	s.Endpoint = model.Endpoint{Format: "openai", URL: server.URL, Model: "scripted"}
	return s
}

// Prompts returns what the server has been asked.
func (s *Server) Prompts() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.prompts
}

// Client returns a client of the endpoint with an empty state folder.
func Client(t testing.TB, endpoint model.Endpoint) *model.Client {
	t.Helper()
	backend, err := model.API(endpoint)
	if err != nil {
		t.Fatal(err)
	}
	return &model.Client{Backend: backend, Ledger: ledger.Ledger(t.TempDir()), Timeout: time.Minute}
}
