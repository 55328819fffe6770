package model_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"harness/retro/model"
	"harness/retro/model/modeltest"
	"harness/retro/redact/redacttest"
	"harness/retro/session"
)

func TestOneRetryThenTheCache(t *testing.T) {
	server := modeltest.New(t, "Sorry?", `{"text":"fine"}`)
	client := modeltest.Client(t, server.Endpoint)
	for range 2 {
		if got, err := model.Ask[note](t.Context(), client, "prompt", ""); err != nil || got.Text != "fine" {
			t.Fatalf("got %+v, %v", got, err)
		}
	}
	if want := (model.Cost{Calls: 2, Cached: 1, Tokens: session.Tokens{Input: 200, Output: 20}}); client.Cost != want {
		t.Errorf("got %+v", client.Cost)
	}
	if retry := server.Prompts()[1]; !strings.Contains(retry, "no JSON object") {
		t.Errorf("the retry does not say what was wrong: %s", retry)
	}
}

func TestNoThirdTry(t *testing.T) {
	server := modeltest.New(t, "a", "b", `{"text":"late"}`)
	if _, err := model.Ask[note](t.Context(), modeltest.Client(t, server.Endpoint), "prompt", ""); err == nil || len(server.Prompts()) != 2 {
		t.Errorf("got %v after %d calls", err, len(server.Prompts()))
	}
}

func TestAnswersAreRedactedBeforeTheyAreStored(t *testing.T) {
	var planted []string
	for _, plant := range redacttest.Plants() {
		planted = append(planted, plant.Text)
	}
	text := strings.Join(planted, "\n.\n")
	client := modeltest.Client(t, modeltest.New(t, `{"text":`+strconv.Quote(text)+`,"extra":`+strconv.Quote(text)+`}`).Endpoint)
	got, err := model.Ask[note](t.Context(), client, "prompt", "")
	files, _ := filepath.Glob(filepath.Join(string(client.Ledger), "model-cache", "*"))
	if err != nil || len(files) != 1 {
		t.Fatal(files, err)
	}
	stored, err := os.ReadFile(files[0])
	if err != nil {
		t.Fatal(err)
	}
	for _, plant := range redacttest.Plants() {
		if strings.Contains(got.Text+string(stored), plant.Private) {
			t.Errorf("%s is kept", plant.Kind)
		}
	}
}

func TestDailyCapCountsRetriesAndSparesPeople(t *testing.T) {
	server := modeltest.New(t, "a", `{"text":"1"}`, `{"text":"2"}`)
	client := modeltest.Client(t, server.Endpoint)
	client.Background, client.DailyCalls = true, 2
	if _, err := model.Ask[note](t.Context(), client, "first", ""); err != nil {
		t.Fatal(err)
	}
	if _, err := model.Ask[note](t.Context(), client, "second", ""); !errors.Is(err, model.ErrDailyCap) {
		t.Errorf("got %v", err)
	}
	client.Background = false
	if _, err := model.Ask[note](t.Context(), client, "second", ""); err != nil {
		t.Error(err)
	}
}

func TestAnthropicFormat(t *testing.T) {
	t.Setenv("TEST_KEY", "quince")
	followed := false
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/v1/messages" && r.Header.Get("X-Api-Key") == "quince" && r.Header.Get("Anthropic-Version") != "":
			fmt.Fprint(w, `{"content":[{"type":"thinking"},{"type":"text","text":"{\"text\":\"hi\"}"}],"usage":{"input_tokens":7,"output_tokens":3}}`)
		case r.URL.Path == "/moved/v1/messages":
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		case r.URL.Path == "/elsewhere":
			followed = true
		default:
			http.Error(w, "bad key quince", http.StatusUnauthorized)
		}
	}))
	defer server.Close()
	ask := func(path string) (*model.Client, error) {
		client := modeltest.Client(t, model.Endpoint{Format: "Anthropic", URL: server.URL + path, Model: "m", KeyEnv: "TEST_KEY"})
		_, err := model.Ask[note](t.Context(), client, "prompt", "")
		return client, err
	}
	for _, path := range []string{"", "/v1/", "/v1/messages"} {
		if client, err := ask(path); err != nil || client.Cost.Tokens.Total() != 10 {
			t.Errorf("%q: %v, %v", path, client.Cost, err)
		}
	}
	if _, err := ask("/moved"); err == nil || followed {
		t.Errorf("a redirect was followed: %v", err)
	}
	if _, err := ask("/other"); err == nil || !strings.Contains(err.Error(), "401") || strings.Contains(err.Error(), "quince") {
		t.Errorf("got %v", err)
	}
}

func TestWrongEndpointsAreExplained(t *testing.T) {
	t.Setenv("TEST_KEY", "quince")
	t.Setenv("OPENAI_API_KEY", "")
	for want, endpoint := range map[string]model.Endpoint{
		"api.format":  {Model: "m"},
		"api.model":   {Format: "openai"},
		"api.key_env": {Format: "openai", Model: "m"},
		"http or":     {Format: "openai", Model: "m", URL: "example.test"},
		"use https":   {Format: "openai", Model: "m", URL: "http://example.test", KeyEnv: "TEST_KEY"},
	} {
		if _, err := model.API(endpoint); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

type quoted struct{ Text string }

func (quoted) Complete() error { return nil }

func TestRedactSeesThroughEscapes(t *testing.T) {
	for _, plant := range redacttest.Plants() {
		content, err := model.Redact(quoted{plant.Text})
		if err != nil {
			t.Fatal(err)
		}
		if answer, err := model.Decode[quoted](content); err != nil || strings.Contains(answer.Text, plant.Private) {
			t.Errorf("%s: %s, %v", plant.Kind, content, err)
		}
	}
}
