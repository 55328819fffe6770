package insight

import (
	"path"
	"slices"
	"strings"

	"harness/retro/shell"
)

// role is what a step is for. Roles are bits, so that one value describes a whole command line.
type role uint8

const (
	// looks only shows something, and changes nothing.
	looks role = 1 << iota
	tests
	// checks builds, lints or checks types.
	checks
	formats
	// ships records or publishes work.
	ships
	// acts is any other step.
	acts
)

func (r role) has(roles role) bool { return r&roles != 0 }

// commandLine is a shell command reduced to the names of its steps, such as "go test", which hold no arguments.
type commandLine struct {
	steps []string
	roles role
	// surveys is true if it only asks git for a view that depends on no earlier answer.
	surveys bool
}

// readCommandLine also returns the files that the line changes as an editor would.
func readCommandLine(line, dir string) (result commandLine, edits []string) {
	commands, _ := shell.Read(line, dir) // the commands before a syntax error still ran
	for _, command := range commands {
		if among(command.Program(), "sed", "perl", "cat") {
			edits = append(edits, command.Writes()...)
		}
		command = unwrapped(command).Plain()
		name := stepName(command)
		if name == "" {
			continue
		}
		role := roleOf(name)
		if result.roles |= role; role != looks && !slices.Contains(result.steps, name) {
			result.steps = append(result.steps, name)
		}
		result.surveys = result.surveys || among(name, "git status", "git diff", "git log", "git branch") && len(command.Operands()) == 1
	}
	result.surveys = result.surveys && result.roles == looks
	return result, edits
}

// unwrapped returns what a command runs through a version manager, a secret store or an output filter.
func unwrapped(command shell.Command) shell.Command {
	switch at := slices.Index(command.Words, "--"); {
	case command.Program() == "rtk":
		command.Words = command.Words[1:]
	case at > 1 && among(command.Program()+" "+command.Words[1], "mise exec", "mise x", "fnm exec", "doppler run", "op run", "dotenvx run"):
		command.Words = command.Words[at+1:]
	default:
		return command
	}
	return unwrapped(command)
}

// stepName returns a program with its subcommands, or nothing for the shell's own plumbing.
func stepName(command shell.Command) string {
	program, depth := command.Program(), 0
	switch program {
	case "cd", "echo", "printf", "true", "export", "set", "source", "sleep", "env", "time", "timeout", "sudo", "xargs", "tee", "exit":
		return ""
	case "gh":
		if depth = 2; slices.Contains(command.Words, "api") { // an address follows, not a subcommand
			depth = 1
		}
	case "git", "go", "cargo", "docker", "npm", "pnpm", "yarn", "bun", "deno", "mise", "uv", "uvx", "poetry", "make", "task", "just", "npx", "bunx",
		"mvn", "gradle", "gradlew", "dotnet", "swift", "python", "python3", "node", "bash", "sh", "turbo", "bundle", "mix", "ruff", "terraform", "kubectl":
		depth = 1
	}
	if !isName(program) {
		return ""
	}
	words := []string{program}
	if module, given := command.Option("-m"); given && strings.HasPrefix(program, "python") && isName(module) {
		return program + " -m " + module
	}
	for _, operand := range command.Operands("-C", "-c", "-e", "-F", "-R", "-w", "--filter", "--prefix", "--cwd", "--dir", "--repo", "--with") {
		if operand = path.Base(operand); len(words) > depth || !isName(operand) {
			break
		}
		if words = append(words, operand); len(words) == 2 && program != "gh" && program != "go" && among(operand, "run", "exec", "compose") {
			depth++
		}
	}
	return strings.Join(words, " ")
}

func isName(word string) bool {
	return word != "" && len(word) <= 30 && word[0] >= 'a' && word[0] <= 'z' &&
		strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789:._-") == ""
}

func roleOf(step string) role {
	program, rest, _ := strings.Cut(step, " ")
	switch program {
	case "ls", "cat", "head", "tail", "grep", "rg", "find", "fd", "sed", "awk", "wc", "which", "test", "diff", "pwd", "nl", "sort", "uniq", "jq",
		"tree", "cut", "tr", "stat", "file", "date", "basename", "dirname", "du", "ps", "command", "read", "xxd":
		return looks
	case "git", "gh":
		return roleInGit(rest[strings.LastIndexByte(rest, ' ')+1:])
	}
	role := acts
	for word := range strings.FieldsFuncSeq(step, func(r rune) bool { return strings.ContainsRune(" :._-", r) }) {
		switch word {
		case "test", "tests", "pytest", "unittest", "vitest", "jest", "mocha", "rspec", "phpunit", "ctest", "nextest", "tox", "e2e":
			return tests
		case "lint", "build", "vet", "tsc", "typecheck", "check", "clippy", "eslint", "oxlint", "biome", "mypy", "pyright", "verify", "validate",
			"quality", "xcodebuild", "shellcheck", "markdownlint", "compile":
			role = checks
		case "fmt", "format", "gofmt", "prettier":
			role = formats
		}
	}
	return role
}

func roleInGit(action string) role {
	switch action {
	case "commit", "push", "create", "merge", "tag":
		return ships
	case "", "status", "diff", "log", "show", "branch", "rev-parse", "ls-files", "ls-tree", "grep", "blame", "remote", "merge-base", "cat-file", "view", "list":
		return looks
	}
	return acts
}

// isChore reports whether a step only tends files or git, and so is part of any work.
func isChore(step string) bool {
	program, _, _ := strings.Cut(step, " ")
	return among(program, "git", "gh", "rm", "mv", "cp", "ln", "mkdir", "rmdir", "touch", "chmod", "kill", "open")
}

func among(word string, words ...string) bool { return slices.Contains(words, word) }
