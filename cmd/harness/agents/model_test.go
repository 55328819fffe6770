package agents

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"harness/templates"
)

// model is a scripted model that speaks each agent's protocol.
type model struct {
	// lessons is the answer to the miner's prompt.
	lessons string

	mu sync.Mutex
	// commands are what the agent is made to run next, one a request.
	commands []string
	// requests are the agent's since the last script.
	requests []string
	// mined counts the miner's calls that held the correction.
	mined int
}

// step is one response: text, or a call of a tool with arguments in JSON.
type step struct{ text, tool, arguments string }

func (m *model) script(commands ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.commands, m.requests = commands, nil
}

// saw reports whether a request of the agent has held the text.
func (m *model) saw(text string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return strings.Contains(strings.Join(m.requests, ""), text)
}

func (m *model) minerCalls() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.mined
}

// next chooses by content, since clients also send requests of their own, for titles and the like.
func (m *model) next(request, shell, argument string) step {
	m.mu.Lock()
	defer m.mu.Unlock()
	isFrom := func(prompt string) bool {
		return strings.Contains(request, prompt[:40]) && !strings.Contains(request, "--print-prompt")
	}
	var answer string
	switch {
	case isFrom(templates.Miner):
		answer = m.lessons
		if strings.Contains(request, correction) && !strings.Contains(request, `"tool_result"`) {
			m.mined++
		}
	case isFrom(templates.Auditor):
		answer = `{"verdicts":[{"change":1,"decision":"approve"}]}`
	case strings.Contains(request, `"name":"`+shell+`"`):
		m.requests = append(m.requests, request)
		if len(m.commands) > 0 {
			command := m.commands[0]
			m.commands = m.commands[1:]
			return step{tool: shell, arguments: fmt.Sprintf(`{%q:%s}`, argument, quoted(command))}
		}
	}
	if answer == "" {
		return step{text: "Done."}
	} else if strings.Contains(request, `"name":"StructuredOutput"`) && !strings.Contains(request, `"tool_result"`) {
		return step{tool: "StructuredOutput", arguments: answer}
	}
	return step{text: answer}
}

func quoted(text string) string {
	literal, _ := json.Marshal(text)
	return string(literal)
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	request := string(body)
	// The request grows with each step, so its length makes an id that is new.
	id := len(request)
	var events []string
	switch path := r.URL.Path; {
	case path == "/v1/messages":
		events = messagesEvents(id, m.next(request, "Bash", "command"))
	case path == "/v1/responses":
		events = responsesEvents(id, m.next(request, "exec_command", "cmd"))
	case path == "/v1/chat/completions":
		events = chatEvents(id, m.next(request, "bash", "command"))
	case strings.HasSuffix(path, ":streamGenerateContent"):
		events = geminiEvents(m.next(request, "run_shell_command", "command"))
	default:
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(w, strings.Join(events, "\n\n")+"\n\n")
}

func typed(kind, members string, args ...any) string {
	return fmt.Sprintf("event: %s\ndata: {\"type\":%q%s}", kind, kind, fmt.Sprintf(members, args...))
}

func messagesEvents(id int, s step) []string {
	block, delta, reason := `{"type":"text","text":""}`, `{"type":"text_delta","text":`+quoted(s.text)+`}`, "end_turn"
	if s.tool != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%q,"input":{}}`, id, s.tool)
		delta, reason = `{"type":"input_json_delta","partial_json":`+quoted(s.arguments)+`}`, "tool_use"
	}
	return []string{
		typed("message_start", `,"message":{"id":"msg_%d","type":"message","role":"assistant","model":"mock","content":[],"usage":{"input_tokens":1,"output_tokens":1}}`, id),
		typed("content_block_start", `,"index":0,"content_block":%s`, block),
		typed("content_block_delta", `,"index":0,"delta":%s`, delta),
		typed("content_block_stop", `,"index":0`),
		typed("message_delta", `,"delta":{"stop_reason":%q},"usage":{"output_tokens":1}`, reason),
		typed("message_stop", ""),
	}
}

func responsesEvents(id int, s step) []string {
	item := fmt.Sprintf(`{"type":"message","id":"msg_%d","role":"assistant","content":[{"type":"output_text","text":%s}]}`, id, quoted(s.text))
	if s.tool != "" {
		item = fmt.Sprintf(`{"type":"function_call","call_id":"call_%d","name":%q,"arguments":%s}`, id, s.tool, quoted(s.arguments))
	}
	return []string{
		typed("response.created", `,"response":{"id":"resp_%d"}`, id),
		typed("response.output_item.done", `,"item":%s`, item),
		typed("response.completed", `,"response":{"id":"resp_%d","usage":{"input_tokens":1,"output_tokens":1,"total_tokens":2}}`, id),
	}
}

func chatEvents(id int, s step) []string {
	delta, reason := `{"role":"assistant","content":`+quoted(s.text)+`}`, "stop"
	if s.tool != "" {
		delta = fmt.Sprintf(`{"role":"assistant","tool_calls":[{"index":0,"id":"call_%d","type":"function","function":{"name":%q,"arguments":%s}}]}`, id, s.tool, quoted(s.arguments))
		reason = "tool_calls"
	}
	return []string{
		`data: {"choices":[{"index":0,"delta":` + delta + `}]}`,
		`data: {"choices":[{"index":0,"delta":{},"finish_reason":"` + reason + `"}],"usage":{"prompt_tokens":1,"completion_tokens":1}}`,
		"data: [DONE]",
	}
}

func geminiEvents(s step) []string {
	part := `{"text":` + quoted(s.text) + `}`
	if s.tool != "" {
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, s.tool, s.arguments)
	}
	return []string{`data: {"candidates":[{"content":{"role":"model","parts":[` + part + `]},"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":1,"candidatesTokenCount":1}}`}
}
