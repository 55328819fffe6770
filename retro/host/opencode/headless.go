package opencode

import (
	"bytes"
	"cmp"
	"errors"
	"strconv"

	"github.com/go-json-experiment/json"

	"harness/retro/host"
	"harness/retro/host/parts"
)

// HeadlessCall implements host.Headless. A title is given to save the request that would make one up.
func (Host) HeadlessCall(_, provider, _ string) host.Invocation {
	args := []string{"opencode", "run", "--pure", "--agent", "harness", "--title", "harness", "--format", "json"}
	if provider != "" {
		args = append(args, "--model="+provider)
	}
	agent := `{"agent":{"harness":{"mode":"primary","prompt":` + strconv.Quote(host.HeadlessRole) + `,"permission":{"*":"deny"}}},"share":"disabled"}`
	return host.Invocation{
		Args: args,
		Env:  []string{"OPENCODE_DB=:memory:", "OPENCODE_DISABLE_PROJECT_CONFIG=1", "OPENCODE_CONFIG_CONTENT=" + agent},
	}
}

// HeadlessReply implements host.Headless.
func (Host) HeadlessReply(stdout []byte) (host.Completion, error) {
	var reply host.Completion
	for line := range bytes.Lines(stdout) {
		var event struct {
			Type  string
			Error struct {
				Name string
				Data struct{ Message string }
			}
			Part struct {
				Text   string
				Tokens parts.Tokens
			}
		}
		if json.Unmarshal(line, &event, json.MatchCaseInsensitiveNames(true)) != nil {
			continue
		}
		switch event.Type {
		case "error":
			return reply, errors.New(cmp.Or(event.Error.Data.Message, event.Error.Name))
		case "text":
			reply.Text += event.Part.Text
		case "step_finish":
			reply.Tokens.Add(event.Part.Tokens.Counted())
		}
	}
	return reply, nil
}
