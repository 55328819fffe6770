package model

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"

	"github.com/go-json-experiment/json"

	"harness/retro/host"
	"harness/retro/session"
)

// Endpoint is an Anthropic or OpenAI-compatible API.
type Endpoint struct {
	// Format is anthropic or openai.
	Format string
	// URL is the base address; it defaults to the vendor's own.
	URL   string
	Model string
	// KeyEnv names the variable that holds the key. The vendor's usual one is read only for the vendor's address.
	KeyEnv string
}

type api struct {
	anthropic       bool
	url, model, key string
}

// API returns the backend for an endpoint, or says which setting is wrong.
func API(e Endpoint) (Backend, error) {
	a := api{anthropic: strings.EqualFold(e.Format, "anthropic"), model: e.Model}
	base, route, keyEnv := "https://api.openai.com/v1", "/chat/completions", "OPENAI_API_KEY"
	if a.anthropic {
		base, route, keyEnv = "https://api.anthropic.com/v1", "/messages", "ANTHROPIC_API_KEY"
	} else if !strings.EqualFold(e.Format, "openai") {
		return nil, errors.New("api.format must be anthropic or openai")
	}
	if e.Model == "" {
		return nil, errors.New("api.model must name a model")
	}
	address, err := url.Parse(strings.TrimSuffix(strings.TrimRight(cmp.Or(e.URL, base), "/"), route))
	if err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
		return nil, errors.New("api.url must be an http or https address")
	}
	if address.Path == "" || a.anthropic && !strings.HasSuffix(address.Path, "/v1") {
		address = address.JoinPath("v1")
	}
	if address.String() != base {
		keyEnv = ""
	}
	if keyEnv = cmp.Or(e.KeyEnv, keyEnv); keyEnv != "" {
		if a.key = strings.TrimSpace(os.Getenv(keyEnv)); a.key == "" {
			return nil, errors.New("the variable that api.key_env names, or the vendor's usual one, is not set")
		}
		if address.Scheme == "http" && !isLoopback(address.Hostname()) {
			return nil, errors.New("api.url must use https, since a key is sent to it")
		}
	}
	a.url = address.JoinPath(route).String()
	return a, nil
}

func isLoopback(name string) bool {
	address, err := netip.ParseAddr(name)
	return name == "localhost" || err == nil && address.IsLoopback()
}

func (api) Name() string { return "api" }

func (a api) identity() string { return a.url + " " + a.model }

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// apiResponse fits either format.
type apiResponse struct {
	Content []struct{ Text string }
	Choices []struct{ Message message }
	Usage   struct{ InputTokens, OutputTokens, PromptTokens, CompletionTokens int64 }
}

// call leaves the schema to the prompt, since compatible servers differ in how they take one.
func (a api) call(ctx context.Context, prompt, _ string) (host.Completion, error) {
	request := struct {
		Model     string    `json:"model"`
		MaxTokens int       `json:"max_tokens,omitzero"`
		Messages  []message `json:"messages"`
	}{Model: a.model, Messages: []message{{"user", strings.ToValidUTF8(prompt, "")}}}
	header := http.Header{"Content-Type": {"application/json"}}
	if a.anthropic {
		request.MaxTokens = 8192
		header.Set("Anthropic-Version", "2023-06-01")
		header.Set("X-Api-Key", a.key)
	} else if a.key != "" {
		header.Set("Authorization", "Bearer "+a.key)
	}
	body, err := json.Marshal(request)
	if err != nil {
		return host.Completion{}, err
	}
	if body, err = a.post(ctx, header, body); err != nil {
		return host.Completion{}, err
	}
	var result apiResponse
	if err := json.Unmarshal(body, &result, json.MatchCaseInsensitiveNames(true)); err != nil {
		return host.Completion{}, fmt.Errorf("read the response: %w", err)
	}
	used := result.Usage
	reply := host.Completion{Tokens: session.Tokens{Input: used.InputTokens + used.PromptTokens, Output: used.OutputTokens + used.CompletionTokens}}
	for _, block := range result.Content {
		reply.Text += block.Text
	}
	for _, choice := range result.Choices {
		reply.Text += choice.Message.Content
	}
	return reply, nil
}

func (a api) post(ctx context.Context, header http.Header, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, a.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header
	// A redirect would take the key and the digest to an address that the person did not choose.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, 4*MaxAnswer))
	if response.StatusCode == http.StatusOK {
		return body, err
	}
	if a.key != "" {
		body = bytes.ReplaceAll(body, []byte(a.key), nil)
	}
	return nil, fmt.Errorf("%s: %s", response.Status, body)
}
