package shell

import (
	"slices"
	"strings"
)

// IsFlag reports whether a word is an option rather than an operand.
func IsFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// Operands lists the arguments that are not options. Valued names the options that take the next word.
func (c Command) Operands(valued ...string) []string {
	var operands []string
	for i := 1; i < len(c.Words); i++ {
		switch word := c.Words[i]; {
		case word == "--":
			return append(operands, c.Words[i+1:]...)
		case slices.Contains(valued, word):
			i++
		case !IsFlag(word):
			operands = append(operands, word)
		}
	}
	return operands
}

// Option returns the value of the first of the named options that is given, as "-x value" or "-x=value".
func (c Command) Option(names ...string) (value string, given bool) {
	for i, word := range c.Words {
		name, value, joined := strings.Cut(word, "=")
		if i > 0 && slices.Contains(names, name) {
			if !joined && i+1 < len(c.Words) {
				value = c.Words[i+1]
			}
			return value, true
		}
	}
	return "", false
}

// splitOptions separates leading options, with the values of those in valued, from the words after them.
func splitOptions(words []string, valued string) (options, rest []string) {
	end := 0
	for end < len(words) && IsFlag(words[end]) {
		if slices.Contains(strings.Fields(valued), words[end]) {
			end++
		}
		end++
	}
	end = min(end, len(words))
	return words[:end], words[end:]
}

// wrapped returns the command that a wrapper runs. Package runners such as npx and "uv run" are not wrappers,
// since they are often the very alternative that a rule asks for.
func (c Command) wrapped() (inner Command, ok bool) {
	valued, skipped := "", 0
	switch c.Program() {
	case "sudo", "doas":
		valued = "-u -g -h -p -C -D -R -T -U --user --group"
	case "env":
		valued = "-u -C --unset --chdir"
	case "xargs":
		valued = "-a -d -E -I -L -n -P -s"
	case "time", "nice", "ionice", "stdbuf", "watch", "exec":
		valued = "-a -c -e -f -i -n -o"
	case "timeout":
		valued, skipped = "-k -s --kill-after --signal", 1
	case "nohup", "setsid", "builtin", "corepack":
	case "command":
		if _, looksUp := (Command{Words: c.Words[:min(2, len(c.Words))]}).Option("-v", "-V"); looksUp {
			return inner, false
		}
	case "find":
		at := slices.IndexFunc(c.Words, func(word string) bool { return word == "-exec" || word == "-execdir" })
		return Command{Words: c.Words[at+1:], Dir: c.Dir}, at > 0
	default:
		return inner, false
	}
	options, rest := splitOptions(c.Words[1:], valued)
	inner = Command{Env: slices.Clone(c.Env), Words: rest[min(skipped, len(rest)):], Dir: c.Dir}
	if dir, given := (Command{Words: c.Words[:1+len(options)]}).Option("-C", "--chdir"); given && c.Program() == "env" {
		inner.Dir = c.Resolve(dir)
	}
	for len(inner.Words) > 0 && strings.Contains(inner.Words[0], "=") {
		inner.Env, inner.Words = append(inner.Env, inner.Words[0]), inner.Words[1:]
	}
	return inner, len(inner.Words) > 0
}

// Plain returns a git command as it would be without the options before its subcommand, in the folder that -C
// names. Any other command is returned as it is.
func (c Command) Plain() Command {
	if c.Program() != "git" {
		return c
	}
	options, rest := splitOptions(c.Words[1:], "-C -c --git-dir --work-tree --namespace")
	for i := 1; i < len(options); i++ {
		if options[i-1] == "-C" {
			c.Dir = c.Resolve(options[i])
		}
	}
	c.Words = append(c.Words[:1:1], rest...)
	return c
}

// Writes lists the files that the command changes, as far as its words show.
func (c Command) Writes() []string {
	var files []string
	for _, name := range c.redirects {
		files = append(files, c.Resolve(name))
	}
	c = c.Plain()
	for _, name := range c.writtenOperands() {
		files = append(files, c.Resolve(name))
	}
	return files
}

func (c Command) writtenOperands() []string {
	switch c.Program() {
	case "rm", "unlink", "shred", "mv", "tee", "touch", "truncate":
		return c.Operands()
	case "cp", "install", "ln":
		if dir, given := c.Option("-t", "--target-directory"); given {
			return []string{dir}
		}
		operands := c.Operands()
		return operands[max(0, len(operands)-1):]
	case "dd":
		if file, given := c.Option("of"); given {
			return []string{file}
		}
	case "sed", "gsed", "perl":
		if slices.ContainsFunc(c.Words, editsInPlace) {
			// BSD sed takes an empty suffix after -i. The script is the first operand unless an option gives it.
			operands := slices.DeleteFunc(c.Operands("-e", "-f"), func(word string) bool { return word == "" })
			if _, given := c.Option("-e", "-f", "--expression", "--file"); given {
				return operands
			}
			return operands[min(1, len(operands)):]
		}
	case "git":
		if operands := c.Operands(); len(operands) > 0 && (operands[0] == "rm" || operands[0] == "mv") && !slices.Contains(c.Words, "--cached") {
			return operands[1:]
		}
	}
	return nil
}

func editsInPlace(word string) bool {
	return strings.HasPrefix(word, "--in-place") || IsFlag(word) && strings.HasPrefix(strings.TrimLeft(word[1:], "0Elnprsuwz"), "i")
}
