// Package shell tells what a command line would run and write, without running it.
package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Unknown stands in a word for a part that only running the line would tell, such as a variable.
const Unknown = "\x00"

// maxDepth bounds scripts that are quoted inside scripts.
const maxDepth = 8

// Command is one program call.
type Command struct {
	// Env holds the NAME=value words before the program.
	Env []string
	// Words are the program and its arguments, unquoted. A bare redirection has none.
	Words []string
	// Dir is where the command runs, after any cd. It has forward slashes, and may hold Unknown.
	Dir string
	// redirects are the files that the shell itself opens for writing.
	redirects []string
}

// Program is the name of the program, without its folder or a Windows extension.
func (c Command) Program() string {
	if len(c.Words) == 0 {
		return ""
	}
	return strings.TrimSuffix(strings.TrimSuffix(path.Base(c.Words[0]), ".exe"), ".cmd")
}

// Resolve returns the path that name means to the command.
func (c Command) Resolve(name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if strings.HasPrefix(name, "~") || strings.Contains(name, Unknown) && strings.Contains(name, "..") {
		return Unknown
	}
	if path.IsAbs(name) || strings.HasPrefix(name, Unknown) || len(name) > 2 && name[1:3] == ":/" {
		return path.Clean(name)
	}
	return path.Join(c.Dir, name)
}

// Read lists the commands of a script that starts in dir, in order. A wrapper such as sudo is followed by the
// command that it runs. With a syntax error come the commands before it, which a shell would still run.
func Read(script, dir string) ([]Command, error) {
	r := reader{dir: dir}
	err := r.script(script)
	return r.commands, err
}

// Simple returns the command that is all of line; ok is false for a pipeline, a list or a line that does not parse.
func Simple(line string) (command Command, ok bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) != 1 || len(file.Stmts[0].Redirs) > 0 || file.Stmts[0].Background {
		return Command{}, false
	}
	call, ok := file.Stmts[0].Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return Command{}, false
	}
	command = commandOf(call, ".")
	return command, !strings.Contains(strings.Join(command.Words, ""), Unknown)
}

// Portable reports whether a POSIX shell runs the line as bash does.
func Portable(line string) bool {
	_, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(line), "")
	commands, _ := Read(line, ".")
	return err == nil && !strings.Contains(line, "&>") && !slices.ContainsFunc(commands, func(c Command) bool {
		return slices.Contains([]string{"source", "[[", "pushd", "shopt", "declare"}, c.Program()) || slices.Contains(c.Words, "pipefail")
	})
}

// Join writes words as a command line, quoting those that need it.
func Join(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:=@+,") != "" {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

type reader struct {
	commands []Command
	dir      string
	// pushed holds the folders that popd returns to.
	pushed []string
	depth  int
}

func (r *reader) script(text string) error {
	var statements []*syntax.Stmt
	var failure error
	// A here-document's body arrives after its statement, so nothing is visited until all is parsed.
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(text)) {
		// No break: after some errors the parser yields once more.
		if failure = cmp.Or(failure, err); failure == nil {
			statements = append(statements, statement)
		}
	}
	r.walk(statements)
	return failure
}

func (r *reader) walk(statements []*syntax.Stmt) {
	for _, statement := range statements {
		syntax.Walk(statement, r.visit)
	}
}

func (r *reader) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Subshell:
		r.apart(func() { r.walk(node.Stmts) })
		return false
	case *syntax.CmdSubst:
		r.apart(func() { r.walk(node.Stmts) })
		return false
	case *syntax.Stmt:
		r.statement(node)
	}
	return true
}

// apart reads a child shell, whose cd does not outlast it.
func (r *reader) apart(read func()) {
	dir := r.dir
	read()
	r.dir = dir
}

func (r *reader) statement(statement *syntax.Stmt) {
	command := Command{Dir: r.dir}
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
		command = commandOf(call, r.dir)
	}
	input := ""
	for _, redirect := range statement.Redirs {
		switch redirect.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
			command.redirects = append(command.redirects, literal(redirect.Word))
		case syntax.Hdoc, syntax.DashHdoc:
			input = literal(redirect.Hdoc)
		case syntax.WordHdoc:
			input = literal(redirect.Word)
		}
	}
	if len(command.Words)+len(command.redirects) > 0 {
		r.run(command, input)
	}
}

// run records a command and follows it into whatever it runs in turn.
func (r *reader) run(command Command, input string) {
	r.commands = append(r.commands, command)
	if len(command.Words) == 0 || r.depth == maxDepth {
		return
	}
	r.depth++
	defer func() { r.depth-- }()
	switch command.Program() {
	case "pushd":
		r.pushed = append(r.pushed, r.dir)
		fallthrough
	case "cd":
		r.dir = Unknown
		if operands := command.Operands(); len(operands) > 0 && operands[0] != "-" {
			r.dir = command.Resolve(operands[0])
		}
	case "popd":
		if last := len(r.pushed) - 1; last >= 0 {
			r.dir, r.pushed = r.pushed[last], r.pushed[:last]
		}
	case "eval":
		r.quoted(strings.Join(command.Words[1:], " "))
	case "sh", "bash", "zsh", "dash", "ksh":
		r.apart(func() { r.childShell(command, input) })
	default:
		if inner, ok := command.wrapped(); ok {
			r.run(inner, input)
		}
	}
}

func (r *reader) childShell(command Command, input string) {
	r.dir = command.Dir
	options, rest := splitOptions(command.Words[1:], "-o -O -eo -euo -euxo --rcfile")
	has := func(letter string) bool {
		return slices.ContainsFunc(options, func(o string) bool {
			return o != "" && o[0] == '-' && !strings.HasPrefix(o, "--") && strings.Contains(o, letter)
		})
	}
	switch {
	case has("n"): // only checks syntax
	case len(rest) == 0:
		r.quoted(input)
	case has("c"):
		r.quoted(rest[0])
	default:
		r.run(Command{Env: command.Env, Words: rest, Dir: command.Dir}, "")
	}
}

// quoted reads a script that came from a word. Its syntax errors are not the outer script's.
func (r *reader) quoted(script string) {
	_ = r.script(strings.ReplaceAll(script, Unknown, "${unknown}"))
}

func commandOf(call *syntax.CallExpr, dir string) Command {
	command := Command{Dir: dir}
	for _, assign := range call.Assigns {
		if assign.Name != nil {
			command.Env = append(command.Env, assign.Name.Value+"="+literal(assign.Value))
		}
	}
	for _, word := range call.Args {
		command.Words = append(command.Words, literal(word))
	}
	return command
}

// literal removes a word's quotes and expands nothing.
func literal(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	var text strings.Builder
	unquote(&text, word.Parts, false)
	return text.String()
}

func unquote(text *strings.Builder, parts []syntax.WordPart, quoted bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			for i, value := 0, part.Value; i < len(value); i++ {
				if value[i] == '\\' && i+1 < len(value) && (!quoted || strings.IndexByte("\"$`\\", value[i+1]) >= 0) {
					i++
				}
				text.WriteByte(value[i])
			}
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			unquote(text, part.Parts, true)
		default:
			text.WriteString(Unknown)
		}
	}
}
