package host

import (
	"github.com/go-json-experiment/json/jsontext"

	"harness/retro/session"
)

// Payload is what an agent sends to a hook. The agents' forms differ so little that one type holds them all.
type Payload struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Dir        string `json:"cwd"`
	// Continued is true if a hook forced the turn that is ending.
	Continued bool   `json:"stop_hook_active"`
	Tool      string `json:"tool_name"`
	Input     Input  `json:"tool_input"`

	// The rest are sent by one agent or another, and tell them apart.
	Prompt         string         `json:"prompt_id"`
	Turn           string         `json:"turn_id"`
	Timestamp      jsontext.Value `json:"timestamp"`
	CamelEvent     string         `json:"hookEventName"`
	CursorVersion  string         `json:"cursor_version"`
	Conversation   string         `json:"conversation_id"`
	WorkspaceRoots []string       `json:"workspace_roots"`
}

// Action returns the shell command that the payload's tool runs, or else the files that it changes.
func (p Payload) Action() (command string, paths []string) {
	switch tool := p.Input.Tool("", p.Tool); {
	case tool.Verb == session.Shell:
		return tool.Command, nil
	case tool.Verb != session.Edit:
		return "", nil
	case len(tool.Paths) == 0:
		// Codex gives its hooks a patch as the command.
		paths, _ = ReadPatch(CommandLine(p.Input.Command))
		return "", paths
	default:
		return "", tool.Paths
	}
}
