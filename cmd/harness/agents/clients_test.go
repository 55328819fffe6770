package agents

import "fmt"

// client is how to point one agent at the scripted model, and give it a prompt on standard input.
type client struct {
	env []string
	// home is the files of its scratch home folder.
	home map[string]string
	// start begins a session, and resume adds a turn to the last one.
	start, resume []string
}

func clientFor(name, modelURL, repo string) (client, bool) {
	switch name {
	case "claude":
		start := []string{"-p", "--allowedTools", "Bash"}
		return client{
			env: []string{
				"ANTHROPIC_BASE_URL=" + modelURL, "ANTHROPIC_API_KEY=made-up",
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1",
			},
			start: start, resume: append([]string{"--continue"}, start...),
		}, true
	case "codex":
		// The flag stands in for the person's approval of the hooks.
		return client{
			env: []string{"MOCK_API_KEY=made-up"},
			home: map[string]string{".codex/config.toml": fmt.Sprintf(`model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
sandbox_mode = "workspace-write"
analytics.enabled = false
projects.%q.trust_level = "trusted"
model_providers.mock = {name = "mock", base_url = "%s/v1", env_key = "MOCK_API_KEY", wire_api = "responses"}
`, repo, modelURL)},
			start:  []string{"exec", "--dangerously-bypass-hook-trust", "-"},
			resume: []string{"exec", "--dangerously-bypass-hook-trust", "resume", "--last", "-"},
		}, true
	case "opencode":
		env := []string{"npm_config_offline=true"}
		for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE"} {
			env = append(env, "OPENCODE_DISABLE_"+feature+"=1")
		}
		return client{
			env: env,
			home: map[string]string{".config/opencode/opencode.json": `{"model":"mock/m","provider":{"mock":{"npm":"@ai-sdk/openai-compatible",
"options":{"baseURL":"` + modelURL + `/v1","apiKey":"made-up"},"models":{"m":{}}}}}`},
			start: []string{"run"}, resume: []string{"run", "--continue"},
		}, true
	case "gemini":
		start := []string{"--approval-mode", "yolo"}
		return client{
			env: []string{"GOOGLE_GEMINI_BASE_URL=" + modelURL, "GEMINI_API_KEY=made-up", "GEMINI_CLI_TRUST_WORKSPACE=true"},
			home: map[string]string{".gemini/settings.json": `{"security":{"auth":{"selectedType":"gemini-api-key"}},"model":{"name":"gemini-2.5-pro"},
"privacy":{"usageStatisticsEnabled":false},"general":{"enableAutoUpdate":false,"enableAutoUpdateNotification":false}}`},
			start: start, resume: append([]string{"--resume", "latest"}, start...),
		}, true
	}
	return client{}, false
}
