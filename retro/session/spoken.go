package session

import (
	"slices"
	"strings"
)

// injectedOpenings start messages that a host or a tool around it wrote from first to last.
var injectedOpenings = []string{
	"<task-notification", "<teammate-message", "<local-command-", "<bash-", "<command-name>", "<command-message>",
	"<skill>", "<skill-context", "<INSTRUCTIONS>", "<heartbeat>", "# AGENTS.md instructions",
	"Base directory for this skill:", "Stop hook feedback:", "[Request interrupted by user",
	"This session is being continued from a previous conversation", "Caveat: The messages below were generated",
	"Another Claude session sent a message", "Operation stopped by hook:", `{"task_id":`,
	"Unknown skill: ", "Unknown slash command: ",
}

// Spoken returns what the person wrote in a message stored under the user's role, which may be nothing.
func Spoken(text string) string {
	text = strings.TrimSpace(text)
	for {
		if slices.ContainsFunc(injectedOpenings, func(opening string) bool { return strings.HasPrefix(text, opening) }) {
			return ""
		}
		rest, found := cutContext(text)
		if !found {
			break
		}
		text = strings.TrimSpace(rest)
	}
	for _, tag := range []string{"system-reminder", "hook_context"} {
		if before, _, found := strings.Cut(text, "<"+tag+">"); found && strings.HasSuffix(text, "</"+tag+">") {
			text = strings.TrimSpace(before)
		}
	}
	return text
}

// cutContext removes a leading element with a name of several words, such as <ide_selection>. Hosts and editors wrap
// the context that they add in these, and invent new ones too often for a list.
func cutContext(text string) (rest string, found bool) {
	tag, opens := strings.CutPrefix(text, "<")
	end := strings.IndexAny(tag, "> \n")
	if !opens || end < 0 || !strings.ContainsAny(tag[:end], "-_") {
		return text, false
	}
	_, rest, found = strings.Cut(tag, "</"+tag[:end]+">")
	return rest, found
}

// Between returns the trimmed text between the first opening and the closing after it, or else the end.
func Between(text, opening, closing string) string {
	_, text, _ = strings.Cut(text, opening)
	text, _, _ = strings.Cut(text, closing)
	return strings.TrimSpace(text)
}
