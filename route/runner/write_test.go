package runner

import "testing"

func TestAdd(t *testing.T) {
	draft := Draft{Name: "test-x", Description: "Check", Command: "x {{y}}"}
	for _, test := range []struct{ file, before, after string }{
		{"Makefile", "", ".PHONY: test-x\ntest-x:\n\tx {{y}}\n"},
		{"Makefile", ".PHONY: a \\\r\n  test\r\ntest: ## Test\r\n\t@t\r\na:\r\n\t@a", ".PHONY: a \\\r\n  test test-x\r\ntest: ## Test\r\n\t@t\r\n\r\ntest-x: ## Check\r\n\t@x {{y}}\r\n\r\na:\r\n\t@a"},
		{"Makefile", "## a: A\na:\n\ta\n.PHONY: a\n", "## a: A\na:\n\ta\n.PHONY: a\n\n## test-x: Check\ntest-x:\n\tx {{y}}\n.PHONY: test-x\n"},
		{"Makefile", "ifdef A\ntest:\n\tt\nendif\n", "ifdef A\ntest:\n\tt\nendif\n\n.PHONY: test-x\ntest-x:\n\tx {{y}}\n"},
		{"justfile", "[group('t')]\ntest:\n\tt\n\nb:\n", "[group('t')]\ntest:\n\tt\n\n[group('t')]\ntest-x:\n\tx {{{{y}}\n\nb:\n"},
		{"Taskfile.yml", "tasks:\n  test: t\n  b: b\n", "tasks:\n  test: t\n  test-x:\n    desc: Check\n    cmds:\n      - x {{\"{{\"}}y}}\n  b: b\n"},
		{"mise.toml", "[tasks]\na = \"a\"\n", "[tasks]\na = \"a\"\ntest-x = \"{% raw %}x {{y}}{% endraw %}\"\n"},
		{"mise.toml", "[tasks.a]\nrun = \"a\"\n", "[tasks.a]\nrun = \"a\"\n\n[tasks.test-x]\ndescription = \"Check\"\nrun = \"{% raw %}x {{y}}{% endraw %}\"\n"},
		{"package.json", `{"scripts": {"test": "t", "b": "b"}}`, `{"scripts": {"test": "t", "test-x": "x {{y}}", "b": "b"}}`},
	} {
		if got, err := inventoryOf(map[string]string{test.file: test.before})[0].Add(draft); err != nil || string(got) != test.after {
			t.Errorf("%s: %v\n got %q\nwant %q", test.file, err, got, test.after)
		}
	}
}

func TestAmend(t *testing.T) {
	for _, test := range []struct{ file, before, replaced, appended string }{
		{"Makefile", "a:\n\t@old\n", "a:\n\t@new\n", "a:\n\t@old\n\t@new\n"},
		{"Makefile", "V = old\na:\n\t$(V)\n", "", "V = old\na:\n\t$(V)\n\tnew\n"},
		{"justfile", "a:\n  old\n", "a:\n  new\n", "a:\n  old\n  new\n"},
		{"justfile", "a p:\n  old\n", "", ""},
		{"Taskfile.yml", "tasks:\n  a:\n    cmds: [{task: b}, {cmd: old}]\n", "tasks:\n  a:\n    cmds: [{task: b}, {cmd: new}]\n", "tasks:\n  a:\n    cmds: [{task: b}, {cmd: old}, new]\n"},
		{"Taskfile.yml", "tasks:\n  a: old\n", "tasks:\n  a: new\n", ""},
		{"mise.toml", "[tasks.a]\nrun = \"old\"\n", "[tasks.a]\nrun = \"new\"\n", "[tasks.a]\nrun = [\"old\", \"new\"]\n"},
		{"package.json", `{"scripts":{"a":"old"}}`, `{"scripts":{"a":"new"}}`, `{"scripts":{"a":"old && new"}}`},
	} {
		file := inventoryOf(map[string]string{test.file: test.before})[0]
		for index, want := range []string{test.replaced, test.appended} {
			if got, err := file.Amend(file.Tasks[0], index, "new"); string(got) != want || (err != nil) != (want == "") {
				t.Errorf("%q at %d: got %q, %v", test.before, index, got, err)
			}
		}
	}
}

func TestNameFor(t *testing.T) {
	scripts := inventoryOf(map[string]string{"package.json": `{"scripts":{"test":"t"}}`})[0]
	for _, test := range []struct{ wanted, command, name string }{
		{"", "go test -count=1 -tags=integration ./...", "test:integration"},
		{"", "cd web && npx vitest run", "test:web"},
		{"", "uv run ruff format .", "fmt"},
		{"", "bash scripts/seed-db.sh", "seed-db"},
		{"unit tests", "x", "unit:tests"},
		{"postinstall", "go generate ./...", "generate"},
		{"pretest", "tsc", "typecheck"},
		{"a;b", "go vet", "vet"},
	} {
		if name, err := scripts.NameFor(test.wanted, test.command); name != test.name {
			t.Errorf("%q: got %q, %v; want %q", test.command, name, err, test.name)
		}
	}
}
