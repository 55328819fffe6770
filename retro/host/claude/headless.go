package claude

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"harness/retro/host"
)

// HeadlessCall implements host.Headless. Unlike --bare, --safe-mode keeps a subscription's login.
func (Host) HeadlessCall(_, _, schema string) host.Invocation {
	return host.Invocation{Args: []string{
		"claude", "-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--no-session-persistence",
		"--system-prompt", host.HeadlessRole, "--output-format", "json", "--json-schema", schema,
	}}
}

// HeadlessReply implements host.Headless.
func (Host) HeadlessReply(stdout []byte) (host.Completion, error) {
	var result struct {
		IsError    bool           `json:"is_error"`
		Subtype    string         `json:"subtype"`
		Text       string         `json:"result"`
		Structured jsontext.Value `json:"structured_output"`
		Usage      usage          `json:"usage"`
	}
	if err := json.Unmarshal(stdout, &result, jsontext.AllowInvalidUTF8(true)); err != nil {
		return host.Completion{}, fmt.Errorf("read its output: %w", err)
	}
	reply := host.Completion{Text: result.Text, Tokens: result.Usage.Tokens}
	if result.IsError {
		return reply, errors.New(cmp.Or(result.Text, result.Subtype))
	}
	// A model that ignores the schema's tool still succeeds, with plain text.
	if result.Structured.Kind() == '{' {
		reply.Text = string(result.Structured)
	}
	return reply, nil
}
