package route

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"harness/retro/host"
	"harness/retro/shell"
	"harness/route/edit"
	"harness/route/guard"
	"harness/route/runner"
)

// This file knows the hooks and deny lists that a repository had before harness, so that none is doubled.

const claudeSettings = ".claude/settings.json"

type agentSettings struct {
	Permissions struct {
		Deny []string `json:"deny"`
	} `json:"permissions"`
	Hooks map[string][]agentHook `json:"hooks"`
}

// agentHook is a command, or a matcher with its commands.
type agentHook struct {
	Command string      `json:"command"`
	Hooks   []agentHook `json:"hooks"`
}

// readAgentSettings gives nothing for a file that is absent or broken, which enforces nothing.
func readAgentSettings(repo Repo, name string) (settings agentSettings, content []byte) {
	content, err := fs.ReadFile(repo, name)
	if err != nil || edit.JSON.Decode(content, &settings) != nil {
		return agentSettings{}, nil
	}
	return settings, content
}

// findHook returns the settings file or script that holds a hook on one of the events whose code passes the test.
func findHook(repo Repo, events []string, test func(code string) bool) string {
	comment := regexp.MustCompile(`(?m)^\s*(#|//).*`)
	for _, name := range []string{claudeSettings, ".codex/hooks.json", ".cursor/hooks.json", ".gemini/settings.json"} {
		settings, _ := readAgentSettings(repo, name)
		var hooks []agentHook
		for _, event := range events {
			for _, hook := range settings.Hooks[event] {
				hooks = append(append(hooks, hook), hook.Hooks...)
			}
		}
		for _, hook := range hooks {
			if test(hook.Command) {
				return "a hook in " + name
			}
			commands, _ := shell.Read(hook.Command, ".")
			for _, command := range commands {
				for _, word := range command.Words {
					script := path.Clean(strings.TrimPrefix(word, shell.Unknown+"/"))
					if code, err := fs.ReadFile(repo, script); err == nil && test(comment.ReplaceAllString(string(code), "")) {
						return "the hook " + script
					}
				}
			}
		}
	}
	return ""
}

// hookThatRefuses names the deny rule or hook that covers a guard. A hook's code cannot be run to find out, so it
// counts if it can refuse a call and has a test that names the command or path.
func hookThatRefuses(repo Repo, wanted guard.Guard) string {
	if rule := DenyRule(repo, wanted.Example()); rule != "" && onlyClaude(repo) {
		return rule + " in " + claudeSettings
	}
	words := strings.Fields(wanted.Command + " " + wanted.Branch)
	for _, glob := range wanted.Paths {
		words = append(words, strings.Trim(glob, "*/"))
	}
	refuses := regexp.MustCompile(`exit\W+2|deny|block`)
	tests := regexp.MustCompile(`(?m)^.*(grep|=~|==|match|search|startswith|startsWith|includes|\.test\(|\*\)| in ).*$`)
	return findHook(repo, []string{"PreToolUse", "BeforeTool", "preToolUse", "beforeShellExecution"}, func(code string) bool {
		tested := strings.NewReplacer(`\b`, " ", `\s`, " ", `\`, "").Replace(strings.Join(tests.FindAllString(code, -1), "\n"))
		return refuses.MatchString(code) && !slices.ContainsFunc(words, func(word string) bool {
			return !regexp.MustCompile(`(^|[^\w-])` + regexp.QuoteMeta(word) + `($|[^\w-])`).MatchString(tested)
		})
	})
}

func hookThatRuns(repo Repo, task runner.Task) string {
	return findHook(repo, []string{"PostToolUse", "AfterTool", "postToolUse", "afterFileEdit"}, func(code string) bool {
		return slices.ContainsFunc(Tasks(repo).CalledBy(code), task.Is)
	})
}

// onlyClaude reports whether Claude Code's deny list reaches every agent that the rule must.
func onlyClaude(repo Repo) bool {
	return !slices.ContainsFunc(repo.Hosts, func(p host.Profile) bool { return p.Name != "claude" })
}

// DenyRule returns the entry of Claude Code's deny list that refuses a simple call, if any.
func DenyRule(repo Repo, call guard.Call) string {
	settings, _ := readAgentSettings(repo, claudeSettings)
	for _, rule := range settings.Permissions.Deny {
		tool, pattern, _ := strings.Cut(strings.TrimSuffix(rule, ")"), "(")
		switch {
		case tool == "Bash" && call.Command != "" && strings.HasSuffix(pattern, "*"):
			wildcards := strings.ReplaceAll(regexp.QuoteMeta(strings.Replace(pattern, ":*", " *", 1)), `\*`, ".*")
			if regexp.MustCompile("^" + wildcards + "$").MatchString(call.Command + " ") {
				return rule
			}
		case tool == "Edit" && len(call.Paths) > 0 && guard.Covers([]string{pattern}, call.Paths[0]):
			return rule
		}
	}
	return ""
}

// extendDenyList adds a plain command guard to a deny list that already names its program. Such a rule matches
// a prefix, so it cannot hold options in any order, exceptions or a branch.
func extendDenyList(repo Repo, wanted guard.Guard) ([]byte, bool) {
	command, _ := shell.Simple(wanted.Command)
	if !onlyClaude(repo) || wanted.Command == "" || len(wanted.Except) > 0 || wanted.Branch+wanted.Dir != "" ||
		slices.ContainsFunc(command.Words, shell.IsFlag) || strings.ContainsAny(wanted.Command, "*()") {
		return nil, false
	}
	settings, content := readAgentSettings(repo, claudeSettings)
	for i, rule := range slices.Backward(settings.Permissions.Deny) {
		if !strings.HasPrefix(rule, "Bash("+command.Program()+" ") {
			continue
		}
		wildcard := " *"
		if strings.HasSuffix(rule, ":*)") {
			wildcard = ":*"
		}
		content, err := edit.JSON.Insert(content, edit.Path{"permissions", "deny"}, i+1, "Bash("+wanted.Command+wildcard+")")
		return content, err == nil
	}
	return nil, false
}
