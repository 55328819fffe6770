package main

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
)

type chatMessage struct {
	Content string `json:"content"`
}

// serveAuditor stands in for the auditor's endpoint in one session's retro: it saves the prompt, and replies with the
// answer that a model has left for it, if any.
func (b bench) serveAuditor(id string) (stop func(), err error) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Messages []chatMessage `json:"messages"`
		}
		err := json.UnmarshalRead(r.Body, &request)
		for _, message := range request.Messages {
			err = errors.Join(err, b.write("audit-prompts", id, []byte(message.Content)))
		}
		answer, readErr := os.ReadFile(filepath.Join(b.dir, "audit-answers", id+".json"))
		if err = errors.Join(err, readErr); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		_ = json.MarshalWrite(w, map[string][]map[string]chatMessage{"choices": {{"message": {string(answer)}}}}) // harness reports a broken reply
	}))
	settings := filepath.Join(b.scratch, "home", ".config", "harness", "config.yaml")
	return server.Close, errors.Join(os.MkdirAll(filepath.Dir(settings), 0o700),
		os.WriteFile(settings, []byte("api: {format: openai, model: auditor, url: "+server.URL+"}\n"), 0o600))
}
