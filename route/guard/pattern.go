package guard

import (
	"path"
	"slices"
	"strings"

	"harness/retro/shell"
)

// pattern is a command in a form that does not depend on how its options were spelt or ordered.
type pattern struct {
	shell.Command
	options  []string
	operands []operand
}

type operand struct {
	word string
	// followsOption is true if the word may be an option's value, as "web" is in "npm --prefix web install".
	followsOption bool
}

func patternOf(line string) pattern {
	command, _ := shell.Simple(line)
	return normalise(command)
}

// matches reports whether the command has the pattern's program, variables, options and first operands.
func (p pattern) matches(command shell.Command) bool {
	if len(p.Words) == 0 || !strings.EqualFold(p.Program(), command.Program()) {
		return false
	}
	if wanted := path.Clean(p.Words[0]); strings.Contains(p.Words[0], "/") &&
		(!strings.Contains(command.Words[0], "/") || !strings.HasSuffix("/"+command.Resolve(command.Words[0]), "/"+wanted)) {
		return false
	}
	given := normalise(command)
	return includes(given.Env, p.Env) && includes(given.options, p.options) && startsWith(given.operands, p.operands)
}

// includes reports whether every wanted word is given. "--depth" is given by "--depth=1".
func includes(given, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(want string) bool {
		return !slices.ContainsFunc(given, func(word string) bool { return word == want || strings.HasPrefix(word, want+"=") })
	})
}

func startsWith(given, wanted []operand) bool {
	for _, next := range given {
		switch {
		case len(wanted) == 0:
			return true
		case next.word == wanted[0].word:
			wanted = wanted[1:]
		case !next.followsOption && !wanted[0].followsOption:
			return false
		}
	}
	return len(wanted) == 0
}

func normalise(command shell.Command) pattern {
	p := pattern{Command: command.Plain()}
	followsOption := false
	for i := 1; i < len(p.Words); i++ {
		switch word := p.Words[i]; {
		case word == "--":
			for _, word := range p.Words[i+1:] {
				p.operands = append(p.operands, operand{word: word})
			}
			return p
		case !shell.IsFlag(word):
			p.operands = append(p.operands, operand{p.usual(word), followsOption})
			followsOption = false
		default:
			textFollows := p.addOptions(word)
			if followsOption = !textFollows && !strings.Contains(word, "=") && !isSwitch(word); textFollows {
				i++
			}
		}
	}
	return p
}

// addOptions adds "--force", or each letter of "-rf", and reports whether the next word is a message.
func (p *pattern) addOptions(word string) (textFollows bool) {
	if word[1] == '-' || slices.Contains([]string{"go", "gofmt", "find", "java", "terraform", "tofu", "xcodebuild"}, p.Program()) {
		p.options = append(p.options, p.usual(word))
		return word == "--message" || word == "--body" || word == "--title" || word == "--grep"
	}
	for at, letter := range word[1:] {
		p.options = append(p.options, p.usual("-"+string(letter)))
		if letter == 'm' && p.Program() == "git" {
			return at == len(word)-2
		}
		if strings.HasPrefix(word[at+2:], "=") {
			break
		}
	}
	return false
}

// isSwitch knows the common options that take no value.
func isSwitch(word string) bool {
	return strings.HasPrefix(word, "--no-") || word == "--silent" || word == "--quiet" || word == "--verbose" || word == "-q"
}

// usual gives one spelling to the synonyms that rules most often meet.
func (p *pattern) usual(word string) string {
	context := p.Program()
	if context == "git" && len(p.operands) > 0 {
		context += " " + p.operands[0].word
	}
	switch context + " " + word {
	case "npm i", "npm add", "pnpm i", "bun i":
		return "install"
	case "npm t", "pnpm t":
		return "test"
	case "npm -g", "pnpm -g":
		return "--global"
	case "git push -f", "git clean -f", "git add -f", "git checkout -f", "rm -f":
		return "--force"
	case "git commit -n":
		return "--no-verify"
	case "git commit -s":
		return "--signoff"
	case "git add -A", "git commit -a":
		return "--all"
	case "rm -r", "rm -R":
		return "--recursive"
	}
	return word
}
