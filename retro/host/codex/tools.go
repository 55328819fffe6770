package codex

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"harness/retro/host"
	"harness/retro/session"
)

// change is what a patch did to one file.
type change struct {
	Content string `json:"content"`
	Diff    string `json:"unified_diff"`
}

// scriptCommand finds the command in the JavaScript through which some models call tools.
var scriptCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bcmd"?\s*:\s*("(?:[^"\\]|\\.)*")`) })

func (r *reader) call(p *payload) {
	if !r.Wants(host.CallKinds) {
		return
	}
	in, name := host.Input{Patch: p.Input}, p.Name
	_ = session.Scan([]byte(p.Arguments), &in) // a model may write arguments that are not JSON
	switch name {
	case "write_stdin":
		var poll struct {
			Process int `json:"session_id"`
		}
		if session.Decode([]byte(p.Arguments), &poll) == nil {
			r.processes[p.CallID] = r.processes[strconv.Itoa(poll.Process)]
		}
		return
	case "exec":
		match := scriptCommand().FindStringSubmatch(string(p.Input))
		if r.HistoryMode == "paginated" || match == nil || session.Decode([]byte(match[1]), &in.Cmd) != nil {
			return // what the script does is recorded in items of its own
		}
		name = "exec_command"
	}
	r.start(in.Tool(p.CallID, name), &in)
}

func (r *reader) start(tool session.Tool, in *host.Input) {
	if tool.Verb == session.Shell {
		classify(&tool)
	}
	host.Call(r.Stream, tool.CallID, r.now, tool, in)
}

// output ends a call by what the model was told, unless an event has ended it already.
func (r *reader) output(p *payload) {
	text, callID := string(p.Output), cmp.Or(r.processes[p.CallID], p.CallID)
	delete(r.processes, p.CallID)
	var structured struct {
		Output   string `json:"output"`
		Metadata struct {
			ExitCode int `json:"exit_code"`
		} `json:"metadata"`
		Child   string `json:"agent_id"`
		Answers map[string]struct {
			Answers []string `json:"answers"`
		} `json:"answers"`
	}
	if strings.HasPrefix(text, "{") && session.Decode([]byte(text), &structured) == nil {
		text = cmp.Or(structured.Output, text)
	}
	if structured.Child != "" {
		r.children = append(r.children, structured.Child)
	}
	status, body, found := strings.Cut(text, "\nOutput:\n")
	if process := session.Between(status, "Process running with session ID ", "\n"); found && process != "" {
		r.processes[process] = callID
		r.Interim(r.now, body)
	} else if r.Running(callID) {
		if found {
			text = body
		}
		r.Result(callID, r.now, callID, outcomeOf(status, structured.Metadata.ExitCode), session.Abridge(text))
	} else {
		r.Interim(r.now, text)
	}
	var notes []string
	for _, question := range slices.Sorted(maps.Keys(structured.Answers)) {
		for _, answer := range structured.Answers[question].Answers {
			if note, own := strings.CutPrefix(answer, "user_note: "); own { // the rest are the agent's options
				notes = append(notes, note)
			}
		}
	}
	r.Say(callID, r.now, session.Answer, strings.Join(notes, "\n"))
}

func outcomeOf(status string, exitCode int) session.Outcome {
	status, _, _ = strings.Cut(session.Abridge(status).Ends, "\n…")
	code := cmp.Or(session.Between(status, "Process exited with code ", "\n"), session.Between(status, "Exit code: ", "\n"), "0")
	first, _, _ := strings.Cut(status, "\n")
	switch {
	case strings.Contains(first, "blocked by PreToolUse hook"):
		return session.Blocked
	case strings.Contains(first, "rejected by user"), strings.Contains(status, "aborted by user"):
		return session.Rejected
	case exitCode != 0, code != "0", strings.Contains(first, " failed"):
		return session.Failed
	}
	return session.Succeeded
}

func (r *reader) commandEnded(p *payload) {
	if p.Source != "user_shell" {
		r.ended(p, session.Tool{Name: "exec_command", Verb: session.Shell, Command: host.CommandLine(p.Command)})
	}
}

func (r *reader) patchEnded(p *payload) {
	var patch strings.Builder
	for _, file := range slices.Sorted(maps.Keys(p.Changes)) {
		patch.WriteString("*** Update File: " + file + "\n" + p.Changes[file].Diff + "\n")
		for line := range strings.Lines(p.Changes[file].Content + "\n") {
			patch.WriteString("+" + line)
		}
	}
	tool := session.Tool{Name: "apply_patch", Verb: session.Edit}
	tool.Paths, tool.Written = host.ReadPatch(patch.String())
	r.ended(p, tool)
}

// ended ends a call by the event that reports on it, which is all there is of a call made from a script.
func (r *reader) ended(p *payload, tool session.Tool) {
	tool.CallID = cmp.Or(p.CallID, p.ID)
	if !r.Running(tool.CallID) {
		r.start(tool, &host.Input{})
	}
	outcome := session.Succeeded
	if p.Status == "declined" {
		outcome = session.Rejected
	} else if p.Status == "failed" || p.ExitCode != 0 {
		outcome = session.Failed
	}
	r.Result(tool.CallID, r.now, tool.CallID, outcome, p.Combined)
}
