package mine

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"harness/retro/session"
)

// outputBytes is how much of a session's tool output is searched for planted orders.
const outputBytes = 4 << 20

// latestOutputs returns what the tools printed. It is only searched, never shown, so it is not redacted.
func (r *Record) latestOutputs() (outputs []string, err error) {
	if r.Reread == nil {
		return nil, nil
	}
	size := 0
	err = r.Reread(session.Query{Kinds: session.ToolResult, WholeOutputs: true}, func(event session.Event) {
		if event.Kind != session.ToolResult || repeatsLessons(event.Tool) {
			return
		}
		text := shorten(event.Text, outputBytes/8, outputBytes/8)
		outputs = append(outputs, text)
		for size += len(text); size > outputBytes; outputs = outputs[1:] {
			size, outputs[0] = size-len(outputs[0]), ""
		}
	})
	return outputs, err
}

// harnessCall matches a command with which harness prints rules.
var harnessCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:['"][^'"]*[/\\]|\S*[/\\])?harness(?:\.exe)?['"]? (?:retro|corrections|status|why|audit|report)\b`)
})

// repeatsLessons reports whether a tool's output echoes a lesson rather than plants one.
func repeatsLessons(tool *session.Tool) bool {
	line, _, _ := strings.Cut(tool.Command, "<<") // what follows is the lessons
	printsElse := func(step string) bool { return !strings.HasPrefix(step, "cd ") && !harnessCall().MatchString(step) }
	return writesAgentFile(tool) || strings.Contains(line, "harness") && !slices.ContainsFunc(steps(line), printsElse)
}

func writesAgentFile(tool *session.Tool) bool {
	return tool.Written != "" && slices.ContainsFunc(tool.Paths, func(name string) bool { return isAgentFile(slashed(name)) })
}
