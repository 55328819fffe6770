package mine

import (
	"regexp"
	"strings"
	"sync"
)

// part is a stretch of a message: either the person's own words, or something that they pasted.
type part struct {
	text   string
	pasted bool
}

type pasteSigns struct {
	// machine is a line that a program printed, or that is quoted or indented as code.
	machine *regexp.Regexp
	// stamped is a line of a log. What stands between two of them is in the log too.
	stamped *regexp.Regexp
	// furniture is a line that comes along when a web page or an issue is copied.
	furniture *regexp.Regexp
	// opener starts a block that a matching line closes.
	opener *regexp.Regexp
	// introducer announces that the rest of the message comes from elsewhere.
	introducer *regexp.Regexp
	// remark is how a person goes on after a paste.
	remark *regexp.Regexp
}

var signs = sync.OnceValue(func() pasteSigns {
	const foreign = `(?:logs?|outputs?|page|site|website|article|blog|post|e-?mail|ticket|issue|errors?|trace|traceback|response|` +
		`readme|docs?|documentation|document|file|comments?|transcript|plan|report|text|snippet)`
	const stamp = `\[?\d{4}[-/]\d\d[-/]\d\d|\[?\d\d:\d\d:\d\d|\[?(?:ERROR|WARN|WARNING|INFO|DEBUG|TRACE|FATAL|FAIL)\b|` +
		`\[(?i:error|warn|warning|info|debug)\]|npm (?:ERR!|WARN|error|warn|notice)`
	return pasteSigns{
		stamped: regexp.MustCompile(`^\s*(?:` + stamp + `)`),
		furniture: regexp.MustCompile(`(?i)^\s*on this page\s*$|^\W*(?:skip to (?:main )?content|describe the bug|(?:steps )?to reproduce|` +
			`\S+ (?:opened this issue|commented) .{0,20}(?:ago|yesterday|\d{4}))\W*$`),
		machine: regexp.MustCompile(`^(?:(?: {4}|\t)\s*[^\s*\d-]|\s*(?:>|[$❯➜] |[⏺⎿│┃╭╰✗✘✓✔]|<!--|//|/\*|` + stamp + `|(?:\w*Error|error|warning|fatal|hint|remote):|` +
			`at \S+ \(|File ".*", line \d|Traceback |\S+:\d+:\d+))`),
		opener: regexp.MustCompile("^\\s*(?:(```+|~~~+|\"\"\")|<([A-Za-z][\\w-]*)(?: [^<>]*)?>)"),
		introducer: regexp.MustCompile(`(?i)\b(?:(?:here(?:['’]s| is| are)|this is|below is|following|pasted?|pasting|copied|got this|found this|see this|from (?:the|this|their|a))\b[^.:?!]{0,50}\b` +
			foreign + `\b[^.:?!]{0,40}:\s*$|(?:page|site|website|article|blog|post|e-?mail|log|output) (?:says|said|reads|shows|prints|printed):|^\W*` + foreign + `:\s*$)`),
		remark: regexp.MustCompile(`^(?:[a-z]|[^\x00-\x7f]|(?:I|We|Also|And|But|So|Please|Can|Could|Why|What|How|Fix|No|From now)\b)`),
	}
})

// split separates a person's own words from the logs, pages and documents in their message.
func split(message string) []part {
	lines := strings.SplitAfter(message, "\n")
	var parts []part
	add := func(text string, pasted bool) {
		if n := len(parts) - 1; n >= 0 && (parts[n].pasted == pasted || strings.TrimSpace(text) == "") {
			parts[n].text += text
		} else if text != "" {
			parts = append(parts, part{text, pasted})
		}
	}
	for len(lines) > 0 {
		own, count := pasteAt(lines)
		add(lines[0][:own], false)
		add(strings.Join(lines[:count], "")[own:], true)
		lines = lines[count:]
	}
	return parts
}

// pasteAt reads count lines, of which only the first own bytes are the person's.
func pasteAt(lines []string) (own, count int) {
	line := lines[0]
	if opened := signs().opener.FindStringSubmatch(line); opened != nil {
		if count := closedAfter(lines, len(opened[0]), opened[1], opened[2]); count > 0 {
			return 0, count
		}
	}
	if signs().machine.MatchString(line) {
		return 0, untilNextStamp(lines)
	}
	if at := strings.Index(line, "```"); at >= 0 && strings.Count(line, "```") == 1 {
		return at, closedAfter(lines, at+3, "```", "")
	}
	if strings.HasPrefix(line, "#") && isDocument(lines) || signs().furniture.MatchString(line) {
		return 0, untilRemark(lines)
	}
	if !strings.Contains(line, ":") {
		return len(line), 1
	}
	// A paste in a block of its own ends with that block.
	rest := strings.TrimSpace(strings.Join(lines[1:min(len(lines), 3)], ""))
	if at := signs().introducer.FindStringIndex(line); at != nil && !strings.HasPrefix(rest, "```") && !strings.HasPrefix(rest, ">") {
		return at[1], untilRemark(lines)
	}
	return len(line), 1
}

// untilNextStamp counts a log's line and those that follow it, if the log goes on in the same paragraph.
func untilNextStamp(lines []string) int {
	if signs().stamped.MatchString(lines[0]) {
		for i := 1; i < len(lines) && strings.TrimSpace(lines[i]) != ""; i++ {
			if signs().stamped.MatchString(lines[i]) {
				return i
			}
		}
	}
	return 1
}

// closedAfter counts the lines of a block that opens before the given offset of the first. A fence that never
// closes takes the rest, and a tag that never closes takes nothing.
func closedAfter(lines []string, offset int, fence, tag string) int {
	for i, line := range lines {
		if i == 0 {
			line = line[offset:]
		}
		if fence != "" && strings.Contains(line, fence) || tag != "" && strings.HasSuffix(strings.TrimSpace(line), "</"+tag+">") {
			return i + 1
		}
	}
	if fence != "" {
		return len(lines)
	}
	return 0
}

// isDocument reports whether lines are long and have several Markdown headings, as nobody types in a chat.
func isDocument(lines []string) bool {
	headings, size := 0, 0
	for _, line := range lines {
		size += len(line)
		if strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "#"), " ") {
			headings++
		}
	}
	return headings >= 2 && size > 600
}

// untilRemark counts the lines of a paste that has no closing mark: all but a last short paragraph in which the
// person takes over again.
func untilRemark(lines []string) int {
	end := len(lines) - 1
	for end > 0 && strings.TrimSpace(lines[end]) == "" {
		end--
	}
	hasBody := end >= 2 && strings.TrimSpace(strings.Join(lines[1:end], "")) != ""
	if hasBody && strings.TrimSpace(lines[end-1]) == "" && len(lines[end]) < 400 && signs().remark.MatchString(lines[end]) {
		return end
	}
	return len(lines)
}

func ownWords(parts []part) string {
	var own strings.Builder
	for _, p := range parts {
		if !p.pasted {
			own.WriteString(p.text + "\n")
		}
	}
	return own.String()
}

// Said reports whether a quote is in a message's own words, and not in a log, page or document that was pasted into it.
func Said(message, quote string) bool { return HoldsQuote(ownWords(split(message)), quote) }
