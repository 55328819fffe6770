package markdown

import (
	"regexp"
	"strings"
	"sync"
)

var (
	// Tools fence their text with comments such as "BEGIN:name" and "name:end", or with a tag of their own name.
	opensManaged = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^<!--(?:\W*(?:begin|start)(?:\b|_)|.*[\s:_-](?:begin|start)(?:\s*-->|\s+\w+[:=]))|^<\w+-\w+-[\w-]+>$`)
	})
	closesManaged = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^<!--(?:\s*/|\W*end(?:\b|_)|.*[\s:_-]end\s*-->)|^</\w+-\w+-[\w-]+>$`)
	})
	tagLine         = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^( *)</?([\w-]+)(?: [^<>]*)?>$`) })
	generatedNotice = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^\W*(?:warning\W+|note\W+)?(?:(?:this (?:file|document) (?:is|was|has been) |code |file )?(?:auto-?|automatically )?generated(?: file| automatically| by| from|\s*[^\w\s])|do not (?:edit|modify)(?: this file| manually| directly| by hand|\s*[^\w\s` + "`" + `]))`)
	})
)

// managedSpans finds the runs of lines that a tool rewrites.
func managedSpans(lines []string) []Span {
	var spans []Span
	var open []int
	for i, line := range lines {
		switch line = strings.TrimSpace(line); {
		case !strings.HasPrefix(line, "<"):
		case opensManaged().MatchString(line):
			open = append(open, i+1)
		case len(open) > 0 && closesManaged().MatchString(line):
			// A tool may keep one block for what people add.
			if !strings.Contains(strings.ToLower(line), "manual") {
				spans = append(spans, Span{open[len(open)-1], i + 1})
			}
			open = open[:len(open)-1]
		}
	}
	return spans
}

// GeneratedNotice returns the opening lines if they say that a tool writes the whole file, and else "".
func (d *Doc) GeneratedNotice() string {
	const headLines = 6
	first := d.Sections[0].Last
	head := d.lines[first:min(first+headLines, len(d.lines))]
	for i, line := range head {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "<") && opensManaged().MatchString(line), strings.HasPrefix(line, "- "), strings.HasPrefix(line, "##"):
			return ""
		case generatedNotice().MatchString(line):
			return strings.Join(head[i:], "")
		}
	}
	return ""
}

// withoutTag turns a line such as "</rules>" into a comment. Prompts use such tags as headings, and Markdown would
// join them to the text before or after.
func withoutTag(line string) string {
	if !strings.HasSuffix(line, ">") {
		return line
	}
	return tagLine().ReplaceAllString(line, "$1<!-- -->")
}
