package provenance

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"harness/retro"
)

var (
	// active matches what Markdown, GitHub or an agent would act on: tags and comments, links, mentions and
	// imports, issue references, entities and globs.
	active = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`<[!/?A-Za-z][^<>]*>|<[!/?A-Za-z]\S*|!?\[[^\]]*\](?:\([^)]*\)|:)|\B@[^\s,;)]*[^\s,;).:!?]|` +
			`(?:[\w.-]+/[\w.-]+)?#\d+\b|(?i:\bGH-\d+\b)|https?://\S+/(?:issues|pull)/\d+|&#?\w+;|[\w./]*\*[\w./*]*[\w*/]|\b__\w+__(?:\.\w+)?`)
	})
	blockStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d*)([#>|]|[-+*.)=] |---|~~~)`) })
	// shellMark matches the start of what an agent runs as it loads a skill or command.
	shellMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("((?:^|\\s)!)(`)|(```)(!)") })
	// directive matches what GitHub and release tools act on in a commit message, where backticks protect nothing.
	directive = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)#\d|\bGH-\d|/(?:issues|pull)/\d|\b(?:harness-\w+|[\w-]+-by|skip-checks|breaking[ -]change):|` +
			`\[(?:skip|no|ci|actions) (?:ci|actions|skip)\]`)
	})
)

// Inline returns text as one line of Markdown that only reads as text: whatever would mention a person, close an
// issue, import a file, or open a tag or link is put in a code span. Its own code spans stay as they are.
func Inline(text string) string {
	var out strings.Builder
	for rest := printable(text); rest != ""; {
		var prose, span string
		prose, span, rest = cutCodeSpan(rest)
		// A stray backtick or backslash would shift where the code spans begin.
		prose = strings.TrimRight(strings.ReplaceAll(prose, "`", "'"), `\`)
		last := 0
		for _, at := range active().FindAllStringIndex(prose, -1) {
			writeApart(&out, strings.TrimRight(prose[last:at[0]], `\`))
			writeApart(&out, "`"+prose[at[0]:at[1]]+"`")
			last = at[1]
		}
		writeApart(&out, prose[last:])
		writeApart(&out, span)
	}
	line := shellMark().ReplaceAllString(strings.TrimSpace(out.String()), "$1$3 $2$4")
	return blockStart().ReplaceAllString(line, `$1\$2`)
}

// Code returns text as one code span.
func Code(text string) string {
	text = printable(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// commitText returns text as one line that does nothing in a commit message or a title.
func commitText(text string) string {
	return directive().ReplaceAllStringFunc(Inline(text), func(match string) string {
		last := len(match) - 1
		return match[:last] + " " + match[last:]
	})
}

// writeApart keeps two code spans from running together into one longer fence, and "!" from making a command of one.
func writeApart(out *strings.Builder, text string) {
	if strings.HasPrefix(text, "`") && (strings.HasSuffix(out.String(), "`") || strings.HasSuffix(out.String(), "!")) {
		out.WriteByte(' ')
	}
	out.WriteString(text)
}

// cutCodeSpan splits text around its first code span, which is empty if there is none.
func cutCodeSpan(text string) (before, span, after string) {
	var runs [][2]int
	for at := 0; at < len(text); at++ {
		if length := len(text[at:]) - len(strings.TrimLeft(text[at:], "`")); length > 0 {
			runs = append(runs, [2]int{at, at + length})
			at += length
		}
	}
	for i, open := range runs {
		for _, shut := range runs[i+1:] {
			if shut[1]-shut[0] == open[1]-open[0] {
				return text[:open[0]], text[open[0]:shut[1]], text[shut[1]:]
			}
		}
	}
	return text, "", ""
}

// printable folds text to one line and drops the characters that a reviewer could not see.
func printable(text string) string {
	return retro.OneLine(strings.Map(func(r rune) rune {
		joiner := r == '\u200c' || r == '\u200d' // part of spelling in some scripts
		if !unicode.IsSpace(r) && !joiner && (unicode.IsControl(r) || unicode.Is(unicode.Cf, r)) {
			return -1
		}
		return r
	}, text))
}
