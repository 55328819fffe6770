package runner

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"harness/retro/shell"
)

// NameFor returns a free name for a task that runs the command: the wanted one if it will do, else one that is
// made from the command, such as test-race.
func (f File) NameFor(wanted, command string) (string, error) {
	role, qualifiers := describe(command)
	var names []string
	if f.Runner == Make || f.Runner == Just {
		wanted = strings.ReplaceAll(wanted, ":", "-")
	}
	if wanted != "" {
		names = append(names, strings.Join(strings.Fields(wanted), f.separator()))
	}
	for _, qualifier := range qualifiers {
		names = append(names, role+f.separator()+qualifier)
	}
	valid := regexp.MustCompile(`^[A-Za-z][\w:-]{0,39}$`)
	for _, name := range append(names, role, role+f.separator()+"all", "run"+f.separator()+role) {
		if _, taken := f.Named(name); !taken && valid.MatchString(name) && !f.runsUnasked(name) {
			return name, nil
		}
	}
	return "", errors.New("no fitting name is free")
}

// runsUnasked reports whether the runner would run a task of that name on its own, as npm does "postinstall".
func (f File) runsUnasked(name string) bool {
	if f.Runner != Scripts {
		return name == "default" || name == path.Base(f.Path)
	}
	hooked := strings.TrimPrefix(strings.TrimPrefix(name, "pre"), "post")
	_, isScript := f.Named(hooked)
	return isScript || slices.Contains(strings.Fields("pare install uninstall publish publishOnly pack version dependencies"), hooked)
}

// describe says what a command is for, and what sets it apart from others of its kind.
func describe(line string) (role string, qualifiers []string) {
	commands, _ := shell.Read(line, ".")
	at := slices.IndexFunc(commands, func(c shell.Command) bool {
		return !slices.Contains([]string{"", "cd", "export", "source", ".", "env", "time", "timeout", "sh", "bash", "rm", "mkdir"}, c.Program())
	})
	if at < 0 {
		return "run", nil
	}
	words := withoutLauncher(commands[at].Words)
	program := nameOf(words[0])
	if role, words = roleOf(program), words[1:]; role == "" {
		role = program
		if len(words) > 0 && words[0] == nameOf(words[0]) {
			role, words = words[0], words[1:]
		}
	}
	if slices.Contains(words, "format") && role == "lint" {
		role = "fmt"
	}
	for _, word := range append(words, commands[at].Dir) {
		name := nameOf(strings.TrimSuffix(word[strings.Index(word, "=")+1:], "/..."))
		if option, _, _ := strings.Cut(word, "="); len(name) <= 2 && shell.IsFlag(word) {
			name = nameOf(option) // -shuffle=on
		}
		if len(name) > 2 && name != role && !slices.Contains(strings.Fields("run check format write tags count verbose src tests true false"), name) {
			qualifiers = append(qualifiers, name)
		}
	}
	if at := slices.IndexFunc(qualifiers, func(q string) bool { return q == "integration" || q == "e2e" }); at > 0 {
		qualifiers = qualifiers[at:]
	}
	return role, qualifiers
}

// withoutLauncher drops the words that only start a tool, such as "uv run".
func withoutLauncher(words []string) []string {
	for _, launcher := range []string{
		"uv run", "poetry run", "bundle exec", "pnpm exec", "pnpm dlx", "go tool", "go run", "npm run", "pnpm run", "python -m", "python3 -m",
		"npx", "bunx", "uvx", "python", "python3", "node",
	} {
		if prefix := strings.Fields(launcher); len(words) > len(prefix) && slices.Equal(words[:len(prefix)], prefix) && !shell.IsFlag(words[len(prefix)]) {
			words = words[len(prefix):]
		}
	}
	return words
}

func roleOf(program string) string {
	switch program {
	case "pytest", "jest", "vitest", "rspec", "phpunit", "gotestsum":
		return "test"
	case "golangci-lint", "eslint", "ruff", "biome", "shellcheck", "staticcheck", "rubocop":
		return "lint"
	case "gofmt", "gofumpt", "goimports", "prettier", "black", "rustfmt":
		return "fmt"
	case "tsc", "mypy", "pyright":
		return "typecheck"
	}
	return ""
}

// nameOf reduces a flag or a path to a word that can stand in a name, or to nothing.
func nameOf(word string) string {
	word, _, _ = strings.Cut(path.Base(word), "@")
	word = strings.ToLower(strings.Trim(strings.TrimSuffix(word, path.Ext(word)), "-"))
	if strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" || word == "" || word[0] <= '9' {
		return ""
	}
	return word
}
