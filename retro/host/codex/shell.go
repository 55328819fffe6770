package codex

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"harness/retro/host"
	"harness/retro/session"
)

// classify gives a command that only reads, searches or patches the verb of the tool that other agents have for it.
func classify(tool *session.Tool) {
	if strings.Contains(tool.Command, "apply_patch") && strings.Contains(tool.Command, "*** Begin Patch") {
		tool.Verb = session.Edit
		tool.Paths, tool.Written = host.ReadPatch(tool.Command)
		return
	}
	commands, ok := simpleCommands(tool.Command)
	if !ok {
		return
	}
	var files []string
	ranged, searches := false, false
	for _, words := range commands {
		operands := slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool {
			return strings.HasPrefix(word, "-") || strings.Trim(word, "+0123456789") == ""
		})
		switch words[0] {
		case "cd", "pwd", "echo", "printf", "sort", "uniq", "wc", "true":
		case "rg", "grep", "find", "fd", "ls", "tree":
			searches = true
		case "cat", "nl":
			files = append(files, operands...)
		case "head", "tail":
			files, ranged = append(files, operands...), true
		case "sed":
			if len(operands) == 0 || words[1] != "-n" {
				return
			}
			files, ranged = append(files, operands[1:]...), true
		default:
			return
		}
	}
	if slices.Contains(slices.Concat(commands...), "-delete") || slices.Contains(slices.Concat(commands...), "-exec") {
		return
	}
	if len(files) > 0 {
		tool.Verb, tool.Paths, tool.Ranged = session.Read, files, ranged
	} else if searches {
		tool.Verb = session.Search
	}
}

// simpleCommands returns the words of each command in a line, unless the line is long, malformed or writes to a file.
func simpleCommands(line string) (commands [][]string, ok bool) {
	if len(line) > 2000 {
		return nil, false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil, false
	}
	source := func(word *syntax.Word) string {
		return strings.Trim(line[word.Pos().Offset():word.End().Offset()], `'"`)
	}
	ok = true
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Redirect:
			ok = ok && (node.Op == syntax.DplOut || source(node.Word) == "/dev/null")
		case *syntax.CallExpr:
			var words []string
			for _, word := range node.Args {
				words = append(words, source(word))
			}
			if len(words) > 0 {
				commands = append(commands, words)
			}
		}
		return ok
	})
	return commands, ok
}
