package runner

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"
)

// Makefiles and justfiles are read and edited as lines.

// linesOf splits a text file into lines without their endings.
func linesOf(content []byte) []string {
	return strings.Split(strings.ReplaceAll(string(withoutBOM(content)), "\r\n", "\n"), "\n")
}

func withoutBOM(content []byte) []byte { return bytes.TrimPrefix(content, []byte("\ufeff")) }

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// statement returns the line that starts at index first with its continuations, and the index of the last.
func statement(lines []string, first int) (text string, last int) {
	var joined strings.Builder
	text, last = lines[first], first
	for strings.HasSuffix(text, `\`) && last+1 < len(lines) {
		joined.WriteString(strings.TrimRight(text[:len(text)-1], " \t") + " ")
		last++
		text = strings.TrimSpace(lines[last])
	}
	return joined.String() + text, last
}

// lastLine is the index of the last line that is not blank, or -1.
func lastLine(lines []string) int {
	last := len(lines) - 1
	for last >= 0 && strings.TrimSpace(lines[last]) == "" {
		last--
	}
	return last
}

// rewriteLine replaces one line by those that rewrite makes of it, and keeps the file's line endings.
func rewriteLine(content []byte, index int, rewrite func(line string) string) []byte {
	lines := strings.SplitAfter(string(content), "\n")
	line, newline := strings.TrimRight(lines[index], "\r\n"), "\n"
	if strings.HasSuffix(lines[0], "\r\n") {
		newline = "\r\n"
	}
	lines[index] = strings.ReplaceAll(rewrite(line), "\n", newline) + lines[index][len(line):]
	return []byte(strings.Join(lines, ""))
}

// insertBlock adds a paragraph below a line, or fills an empty file.
func insertBlock(content []byte, after int, block []string) []byte {
	text := strings.Join(block, "\n")
	if after < 0 {
		return slices.Concat(content, []byte(text+"\n"))
	}
	if lines := linesOf(content); after+1 < len(lines) && lines[after+1] != "" {
		text += "\n"
	}
	return rewriteLine(content, after, func(line string) string { return line + "\n\n" + text })
}

func bodyIndent(lines []string, task Task) string {
	for _, line := range lines[task.first+1 : task.last+1] {
		if strings.TrimSpace(line) != "" {
			return indentOf(line)
		}
	}
	return ""
}

// amendRecipe replaces or appends an escaped command. A line that uses variables is not replaced, since they would be lost.
func amendRecipe(content []byte, task Task, index int, command, indent string) ([]byte, error) {
	lines := linesOf(content)
	if index == len(task.Commands) {
		if indent != "\t" {
			indent = cmp.Or(bodyIndent(lines, task), indent)
		}
		if strings.HasPrefix(lines[task.last], indent+"@") {
			indent += "@"
		}
		return rewriteLine(content, task.last, func(line string) string { return line + "\n" + indent + command }), nil
	}
	for at := task.first + 1; at <= task.last; at++ {
		if old := task.Commands[index]; strings.Trim(lines[at], " \t@-+") == old {
			return rewriteLine(content, at, func(line string) string { return strings.Replace(line, old, command, 1) }), nil
		}
	}
	return nil, errors.New("its command uses variables or spans lines")
}

// setsBash reports whether a line that starts with the setting chooses bash.
func setsBash(lines []string, setting string) bool {
	return slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, setting) && strings.Contains(line, "bash") })
}
