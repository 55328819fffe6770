package embedded

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"harness/retro"
)

const (
	// programs are commands that are never ordinary words; runners are commands only after a word such as "run".
	programs = `npm|pnpm|yarn|bunx?|npx|deno|pip3?|pipx|uvx?|poetry|conda|pytest|ruff|mypy|tox|cargo|gofmt|golangci-lint|gradle|mvn|dotnet|` +
		`git|gh|docker|docker-compose|podman|kubectl|terraform|tsc|sed|awk|grep|rg|jq|curl|wget|sudo|rm|mise|buf|python3`
	runners     = `make|just|task|go|rake`
	subcommands = `add|amend|apply|build|checkout|ci|clean|clippy|commit|compose|destroy|dev|down|exec|fmt|generate|get|init|install|lint|` +
		`merge|mod|mv|publish|pull|push|rebase|remove|reset|restore|revert|rm|start|stash|switch|sync|test|tidy|typecheck|up|update|vet`
	flag = `--?[a-zA-Z][\w=-]*`
	name = `\w(?:[\w:.-]*\w)?`
	// path has a leading or trailing slash, a file extension, two slashes, or a well-known first folder.
	path = `(?:\.{0,2}/[\w.*/-]*[\w*/]|[\w.*/-]*[\w*]\.[a-zA-Z]\w+|[\w.-]+/(?:[\w.*-]+/)+[\w*-]*|[\w.-]+/|\.[a-z][\w/-]+|` +
		`(?:src|lib|docs|tests?|pkg|cmd|internal|apps?|packages|scripts|services|io|net|encoding)/[\w*-]+)`
	arguments = `(?: (?:run ` + name + `|(?:pr|issue) (?:create|merge|view|close)|` + subcommands + `|\w+:[\w:]+|` + flag + `|\./\.\.\.|` + path + `|\.))*`
)

type codePatterns struct{ span, forbiddenImport, forbiddenCommand *regexp.Regexp }

var code = sync.OnceValue(func() codePatterns {
	const instead = "(?:[;,] (?:always )?(?:use|run|import) (?:`([^`]+)`|([\\w./-]+))(?: instead)?)?\\.$"
	return codePatterns{
		span: regexp.MustCompile(`^(?:((?i:run|use|with|via|through|call|running|not) )((?:` + runners + `) ` + name + arguments + `)|@?(` +
			`(?:` + programs + `)` + arguments + `|` + path + `(?:\(\))?|` + flag + `|\w+\(\)|_*[a-zA-Z]+_\w+|[a-z]{2,}[A-Z][a-z]\w*))(?:$|: |[ ,;)，、])`),
		forbiddenImport:  regexp.MustCompile("^(?:Never|Do not) import (?:`([@\\w./-]+)`|([a-z][\\w/-]*[^s ,;.]))" + instead),
		forbiddenCommand: regexp.MustCompile("^Never (?:run `([^`]+)`|use `((?:" + programs + ")(?: [^`]+)?)`)" + instead),
	}
})

// markCode puts commands, paths, flags and identifiers in backticks.
func markCode(rule string) string {
	var marked strings.Builder
	for rest := rule; rest != ""; {
		size := strings.IndexAny(rest, " (`") + 1
		if rest[0] == '`' {
			size = strings.IndexByte(rest[1:], '`') + 2
		} else if parts := code().span.FindStringSubmatch(rest); parts != nil && isCode(parts[2]+parts[3]) && !isNegatedVerb(marked.String(), parts[1]) {
			span := parts[2] + parts[3]
			marked.WriteString(parts[1] + "`" + span + "`")
			rest = rest[len(parts[1])+strings.Index(rest[len(parts[1]):], span)+len(span):]
			continue
		} else if size == 0 {
			size = len(rest)
		} else if rest[size-1] == '`' {
			size--
		}
		marked.WriteString(rest[:size])
		rest = rest[size:]
	}
	return strings.ReplaceAll(marked.String(), "` `", " ")
}

// isNegatedVerb tells "do not make changes" from "`go test`, not make test".
func isNegatedVerb(before, leadIn string) bool {
	return strings.EqualFold(leadIn, "not ") && !strings.HasSuffix(before, ", ")
}

// isCode rules out prose that is shaped like code.
func isCode(span string) bool {
	words := strings.Fields(strings.ToLower(span))
	if len(words) > 1 {
		return !slices.ContainsFunc(words, isLink) && !slices.Contains([]string{"sure", "one", "targets", "runner", "modules", "through"}, words[1])
	}
	return !slices.Contains([]string{"node.js", "next.js", "vue.js", "git", "camelcase", "snake_case"}, words[0])
}

// recipeOf returns the check for a rule that forbids one import or one command outright, with no condition.
func recipeOf(rule string) *retro.Recipe {
	kind, parts := retro.ForbidImport, code().forbiddenImport.FindStringSubmatch(rule)
	if parts == nil {
		kind, parts = retro.ForbidCommand, code().forbiddenCommand.FindStringSubmatch(rule)
	}
	if parts == nil || slices.Contains([]string{"anything", "everything", "directly", "inline", "dynamically"}, parts[2]) {
		return nil
	}
	return &retro.Recipe{Kind: kind, Value: parts[1] + parts[2], Instead: parts[3] + parts[4]}
}
