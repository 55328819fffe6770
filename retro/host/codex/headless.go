package codex

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/pelletier/go-toml/v2"

	"harness/retro/host"
)

// HeadlessCall implements host.Headless. No setting removes every tool, so the sandbox is read-only too. The schema
// is left to the prompt, since --output-schema allows no optional field.
func (Host) HeadlessCall(dir, provider, _ string) host.Invocation {
	args := []string{"codex", "exec", "--json", "--ephemeral", "--skip-git-repo-check", "-s", "read-only"}
	for _, feature := range []string{"hooks", "shell_tool", "multi_agent", "view_image", "goals", "apps", "plugins", "sleep_tool"} {
		args = append(args, "--disable", feature)
	}
	settings := []string{
		"agents.enabled=false", `web_search="disabled"`, `approval_policy="never"`, "project_doc_max_bytes=0",
		"skills.include_instructions=false", "model_instructions_file=" + strconv.Quote(filepath.Join(dir, "role.md")), withoutServers(),
	}
	if provider != "" {
		settings = append(settings, "model_provider="+strconv.Quote(provider))
	}
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	return host.Invocation{Args: append(args, "-"), Files: map[string]string{"role.md": host.HeadlessRole}}
}

// withoutServers is the setting that turns off the user's MCP servers, which can only be done by name.
func withoutServers() string {
	var config struct {
		Servers map[string]struct{} `toml:"mcp_servers"`
	}
	// Codex itself reports a configuration that cannot be read.
	content, _ := os.ReadFile(filepath.Join(home(), "config.toml"))
	_ = toml.Unmarshal(bytes.TrimPrefix(content, []byte("\ufeff")), &config)
	var entries []string
	for name := range config.Servers {
		entries = append(entries, strconv.Quote(name)+"={enabled=false}")
	}
	return "mcp_servers={" + strings.Join(entries, ",") + "}"
}

// HeadlessReply implements host.Headless.
func (Host) HeadlessReply(stdout []byte) (host.Completion, error) {
	var reply host.Completion
	for line := range bytes.Lines(stdout) {
		var event struct {
			Type  string
			Item  struct{ Type, Text string }
			Error struct{ Message string }
			Usage struct{ InputTokens, OutputTokens, CachedInputTokens, CacheWriteInputTokens int64 }
		}
		if json.Unmarshal(line, &event, json.MatchCaseInsensitiveNames(true)) != nil {
			continue
		}
		switch usage := event.Usage; {
		case event.Type == "turn.failed":
			return reply, errors.New(event.Error.Message)
		case event.Type == "turn.completed":
			reply.Tokens.Add(host.SplitInput(usage.InputTokens, usage.OutputTokens, usage.CachedInputTokens, usage.CacheWriteInputTokens))
		case event.Item.Type == "agent_message":
			reply.Text = event.Item.Text
		}
	}
	return reply, nil
}
