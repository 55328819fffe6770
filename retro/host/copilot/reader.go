package copilot

import (
	"cmp"
	"strings"

	"harness/retro/host"
	"harness/retro/session"
)

type event struct {
	ID    string        `json:"id"`
	Time  session.Stamp `json:"timestamp"`
	Type  string        `json:"type"`
	Agent string        `json:"agentId"`
	Data  struct {
		Session string `json:"sessionId"`
		Context struct {
			Dir    string `json:"cwd"`
			Branch string `json:"branch"`
		} `json:"context"`

		Content   session.Text `json:"content"`
		Source    session.Text `json:"source"`
		Delivery  string       `json:"delivery"`
		Autopilot bool         `json:"isAutopilotContinuation"`

		CallID    string     `json:"toolCallId"`
		Parent    string     `json:"parentToolCallId"`
		Tool      string     `json:"toolName"`
		Arguments host.Input `json:"arguments"`
		Success   bool       `json:"success"`
		Result    struct {
			Content  session.Output `json:"content"`
			Kind     string         `json:"kind"`
			Feedback string         `json:"feedback"`
		} `json:"result"`
		Error struct {
			Message session.Output `json:"message"`
		} `json:"error"`

		Name    string `json:"name"`
		Path    string `json:"path"`
		Metrics map[string]struct {
			Usage struct {
				Input      int64 `json:"inputTokens"`
				Output     int64 `json:"outputTokens"`
				CacheRead  int64 `json:"cacheReadTokens"`
				CacheWrite int64 `json:"cacheWriteTokens"`
			} `json:"usage"`
		} `json:"modelMetrics"`
	} `json:"data"`
}

type reader struct {
	*session.Stream
	// denied holds the outcome of each call that was refused permission, until the call ends.
	denied map[string]session.Outcome
}

func (r *reader) parse(record []byte) error {
	if r.HumanOnly() && !session.Mentions(record, `user.message"`, `feedback"`) {
		return nil
	}
	var e event
	if err := session.Decode(record, &e); err != nil {
		return err
	}
	if r.Agent = cmp.Or(e.Agent, e.Data.Parent); r.Agent == "" || r.WantsSubagents() {
		r.event(&e)
	}
	r.Agent = ""
	return nil
}

func (r *reader) event(e *event) {
	at, data := e.Time.Time, &e.Data
	switch e.Type {
	case "user.message":
		via := session.Typed
		if data.Delivery == "steering" {
			via = session.MidTurn
		}
		if data.Autopilot || data.Source != "" && data.Source != "user" {
			r.Skip(session.SkipInjected)
			return
		}
		r.Say(e.ID, at, via, string(data.Content))
	case "assistant.message":
		r.Reply(e.ID, at, string(data.Content))
	case "tool.execution_start":
		host.Call(r.Stream, e.ID, at, data.Arguments.Tool(data.CallID, data.Tool), &data.Arguments)
	case "permission.completed":
		if data.Result.Kind == "denied-interactively-by-user" {
			r.denied[data.CallID] = session.Rejected
			r.Say(e.ID, at, session.Rejection, data.Result.Feedback)
		} else if strings.HasPrefix(data.Result.Kind, "denied") {
			r.denied[data.CallID] = session.Blocked
		}
	case "tool.execution_complete":
		output, outcome := cmp.Or(data.Error.Message, data.Result.Content), session.Succeeded
		if code := session.Between(output.Ends, " with exit code ", ">"); !data.Success || code != "" && code != "0" {
			outcome = session.Failed
		}
		r.Result(e.ID, at, data.CallID, cmp.Or(r.denied[data.CallID], outcome), output)
		delete(r.denied, data.CallID)
	case "abort":
		r.Emit(session.Event{ID: e.ID, Time: at, Kind: session.Interrupt})
	case "skill.invoked":
		r.Skill(e.ID, at, session.Skill{Name: data.Name, Path: data.Path, Exposure: session.Injected})
	case "session.compaction_complete":
		r.Emit(session.Event{ID: e.ID, Time: at, Kind: session.Compaction})
	case "session.shutdown": // usage is not saved response by response
		var total session.Tokens
		for _, model := range data.Metrics {
			total.Add(host.SplitInput(model.Usage.Input, model.Usage.Output, model.Usage.CacheRead, model.Usage.CacheWrite))
		}
		r.Spend(e.ID, at, total)
	}
}
