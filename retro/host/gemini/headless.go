package gemini

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"harness/retro/host"
)

// HeadlessCall implements host.Headless. Tools and hooks have no flags, so they are turned off in the settings of
// the empty folder, which must then be trusted.
func (Host) HeadlessCall(_, _, _ string) host.Invocation {
	return host.Invocation{
		Args: []string{"gemini", "-e", "none", "-o", "json", "--allowed-mcp-server-names", "none"},
		Env:  []string{"GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_SYSTEM_MD=role.md"},
		Files: map[string]string{
			"role.md":               host.HeadlessRole,
			".gemini/settings.json": `{"hooksConfig":{"enabled":false},"tools":{"core":[]},"skills":{"enabled":false}}`,
		},
	}
}

// HeadlessReply implements host.Headless.
func (Host) HeadlessReply(stdout []byte) (host.Completion, error) {
	var result struct {
		Response string
		Error    struct{ Message string }
		Stats    struct {
			Models map[string]struct {
				Tokens struct{ Prompt, Candidates, Thoughts, Cached int64 }
			}
		}
	}
	if err := json.Unmarshal(stdout, &result, json.MatchCaseInsensitiveNames(true)); err != nil {
		return host.Completion{}, fmt.Errorf("read its output: %w", err)
	}
	reply := host.Completion{Text: result.Response}
	for _, model := range result.Stats.Models {
		used := model.Tokens
		reply.Tokens.Add(host.SplitInput(used.Prompt, used.Candidates+used.Thoughts, used.Cached, 0))
	}
	if result.Error.Message != "" {
		return reply, errors.New(result.Error.Message)
	}
	return reply, nil
}
