package guard

import (
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	tests := []struct {
		guard            Guard
		refused, allowed []string
	}{
		{Guard{Command: "npm", Except: []string{"npm view"}},
			[]string{
				"npm i", "cd web && npm i", "ls | npm x", "(npm i)", "echo $(npm bin)", "echo \"`npm bin`\"", "CI=1 npm t",
				"sudo -u me npm i", "env -u A B=1 npm i", "ls | xargs -n 1 npm i", "time npm t", "timeout -s KILL 5 npm t",
				`bash -lc "cd $X; npm i"`, "bash -euo pipefail -c 'npm i'", "/usr/bin/npm i", `"npm" i`, `\npm i`, "NPM.cmd i",
				"sh <<EOF\nnpm i\nEOF", "cat <<EOF\n$(npm bin)\nEOF", "eval npm i", `find . -exec npm i \;`, "npm i\nif (",
				"if true; then npm i; fi", "npm view x && npm i", "diff <(npm ls) a", "export A=$(npm bin)", "true\r\nnpm\r\n",
			},
			[]string{
				"", "echo npm", "cat <<EOF\nnpm i\nEOF", "cat <<'EOF'\n$(npm i)\nEOF", `git commit -m "npm i; npm t"`, "npm-check",
				"pnpm i", "command -v npm", "which npm", "ls # npm i", "npm view x", "$npm i", "bash -n -c 'npm i'", "sudo", "find -exec",
				"git commit -m \"$(cat <<'EOF'\nnpm i\nEOF\n)\"", "bash ''",
			}},
		{Guard{Command: "git push --force"},
			[]string{"git push origin x --force", "git push -f", "git -C a -c b=c push -uf origin x"},
			[]string{"git push", "git push --force-with-lease", "git fetch --force", "git stash push --force"}},
		{Guard{Command: "git commit --no-verify"},
			[]string{"git commit -nm x", "git commit -m x --no-verify"},
			[]string{"git commit -m --no-verify", "git commit -mnew", "git commit -- --no-verify", "git --no-pager log commit -n 1"}},
		{Guard{Command: "npm install"}, []string{"npm i", "npm --prefix web install x"}, []string{"npm run install", "npm --silent run install"}},
		{Guard{Command: "rm -rf"}, []string{"rm -fr x", "rm x -R --force"}, []string{"rm -r x"}},
		{Guard{Command: "go test -v"}, []string{"go test ./... -v"}, []string{"go test -cover"}},
		{Guard{Command: "pip", Except: []string{".venv/bin/pip"}}, []string{"pip list"}, []string{"uv pip list", "/repo/.venv/bin/pip list"}},
		{Guard{Command: "./tools/ship.sh"}, []string{"bash tools/ship.sh", "cd tools && ./ship.sh"}, []string{"cat tools/ship.sh", "old/ship.sh"}},
		{Guard{Command: "HUSKY=0 git"}, []string{"HUSKY=0 git commit", "env HUSKY=0 git push"}, []string{"git commit"}},
		{Guard{Command: "yarn", Dir: "web"}, []string{"cd web/src; yarn", "env -C web yarn"}, []string{"yarn", "(cd web); yarn", "cd website; yarn"}},
		{Guard{Command: "git commit", Branch: "main"},
			[]string{
				"git commit", "git -C sub commit", "git commit && git switch -c x", "git checkout a.go && git commit",
				"git checkout x -- a && git commit", "git switch x && git switch main && git commit",
			},
			[]string{
				"git switch -c x && git commit", "git checkout -b x main; git commit", "git checkout release/1.2 && git commit",
				"git -C ../other commit", "cd linked && git commit", "cd $X && git commit", "git switch -c $X && git commit",
			}},
		{Guard{Command: "git push", Branch: "main"},
			[]string{"git push", "git push origin HEAD", "git switch x && git push origin +x:refs/heads/main"},
			[]string{"git push -u origin x", "git push origin v1.0.0"}},
		{Guard{Paths: []string{"api/gen", "*.lock"}, Except: []string{"README.md"}},
			[]string{
				"echo x > api/gen/a", "{ ls; } >> /repo/web/a.lock", "cd api && rm -rf gen", "sed -Ei s/a/b/ a.lock", "ls | sudo tee a.lock",
				"cp a api/gen/", "mv a.lock b", "perl -pi -e s/a/b/ a.lock", "git -C api rm gen/a", "rm api/gen/$X", "dd of=a.lock",
				"pushd /tmp; popd; rm a.lock",
			},
			[]string{
				"cat api/gen/a", "sed -i '' s/a.lock/b/ c", "sed -n 1p a.lock", "cp a.lock /tmp/a.lock", "rm api/generic", "rm ../a.lock", "rm $X/a.lock", "rm ~/a.lock",
				"echo > api/gen/README.md", "wc < a.lock 2>&1", "echo '> a.lock'", "git rm --cached a.lock", "cd /tmp && rm a.lock",
			}},
	}
	branch := func(dir string) string {
		if strings.HasSuffix(dir, "linked") {
			return "topic"
		}
		return "main"
	}
	for _, test := range tests {
		set := Set{Guards: []Guard{test.guard}}
		for want, lines := range map[bool][]string{true: test.refused, false: test.allowed} {
			for _, line := range lines {
				if got := set.Check(Call{Command: line, Root: "/repo", Branch: branch}) != nil; got != want {
					t.Errorf("guard %s%v: %q refused = %t", test.guard.Command, test.guard.Paths, line, got)
				}
			}
		}
	}
}

func TestEditTools(t *testing.T) {
	set, err := Parse([]byte("\ufeffversion: '1'\r\nguards:\r\n  - paths: gen/\r\n    reason: Generated.\r\n    instead: make gen\r\n" +
		"after-edit:\r\n  - {task: fmt, paths: ['*.go']}\r\n  - {task: fmt, paths: [web]}"))
	if err != nil {
		t.Fatal(err)
	}
	refused := set.Check(Call{Paths: []string{"a.go", "../gen/a.go"}, Root: "/repo", Dir: "/repo/web"})
	if refused == nil || refused.Message() != "Refused by .harness/guards.yaml:3: Generated.\nInstead: make gen" {
		t.Errorf("refused = %+v", refused)
	}
	for file, want := range map[string]int{"/repo/web/a.go": 1, "a.md": 0, "/elsewhere/gen/a.go": 0} {
		call := Call{Paths: []string{file}, Root: "/repo"}
		if due := set.After(call); len(due) != want || set.Check(call) != nil {
			t.Errorf("%s: due %v, refused by %v", file, due, set.Check(call))
		}
	}
}

func TestParseErrors(t *testing.T) {
	for content, want := range map[string]string{
		"version: 2\nnew: 1":      "upgrade harness",
		"gaurds: []":              `line 1: unknown key "gaurds"`,
		"guards:\n- npm":          "line 2: expected the keys",
		"guards:\n- command: npm": "line 2: give the guard a reason",
		"guards:\n- reason: x":    "line 2: give a guard either",
		"guards:\n- reason: x\n  command: a\n  brnch: b": `line 4: unknown key "brnch"`,
		"guards:\n- {reason: x, command: a | b}":         "not one plain command",
		"guards:\n- {reason: x, paths: [../a]}":          "inside the repository",
		"guards:\n- {reason: x, paths: ['[a']}":          "inside the repository",
		"after-edit:\n- paths: [a]":                      "line 2: name the task",
		"guards: [":                                      "line 1",
	} {
		if _, err := Parse([]byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("cd a && sudo -u x git -C b push -fé origin +a:b > c")
	f.Add("a&b\xa9")
	set := Set{Guards: []Guard{{Command: "git push -f", Branch: "main"}, {Paths: []string{"gen"}}}}
	f.Fuzz(func(t *testing.T, line string) {
		if set.Check(Call{Command: "rm gen/a\n" + line, Root: "/repo"}) == nil && !strings.ContainsFunc(line, func(r rune) bool { return r > 127 }) {
			t.Errorf("%q hides the command before it", line)
		}
	})
}

func BenchmarkParseAndCheck(b *testing.B) {
	content := "guards:\n" + strings.Repeat("- {command: git push --force, reason: Never.}\n", 20)
	for b.Loop() {
		set, _ := Parse([]byte(content))
		set.Check(Call{Command: "cd web && CI=1 pnpm test 2>&1 | tail -20; git status --short", Root: "/repo"})
	}
}
