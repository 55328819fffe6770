package runner

import (
	"slices"
	"testing"
	"testing/fstest"
)

func inventoryOf(files map[string]string) Inventory {
	repo := fstest.MapFS{}
	for name, content := range files {
		repo[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return Read(repo, "")
}

func TestResolve(t *testing.T) {
	tests := []struct {
		files                   map[string]string
		found, missing, unknown []string
	}{
		{map[string]string{
			"Makefile": "\ufeffGO ?= go\r\nURL := http://example.test\r\ninclude more.mk\r\n.PHONY: test\r\ntest lint: ## Check\r\n\t@$(GO) test\r\n" +
				"define HELP\r\nfake: x\r\nendef\r\n",
			"more.mk": "docs: ; echo",
		},
			[]string{"make test", "make -s lint docs V=1", "CI=1 make test -j 4"},
			[]string{"make tset", "make fake", "make URL", "make test nope"},
			[]string{"make", "make -C web x", "make x -C web", "make a.o", "make <target>", "make $X", "just test", "go test"}},
		{map[string]string{"Makefile": "a:\ntest-%:\n\techo"}, []string{"make a"}, nil, []string{"make test-x"}},
		{map[string]string{"Makefile": "-include local.mk"}, nil, nil, []string{"make a"}},
		{map[string]string{
			"taskfile.dist.yaml": "includes:\n  docs: ./docs\ntasks:\n  a: echo\n  b: {aliases: [bb], cmds: [{task: a}]}\n  empty:",
			"docs/Taskfile.yml":  "includes: {up: {taskfile: none.yml, flatten: true}}\ntasks: {default: [x], serve: y}",
		}, []string{"task a", "task bb -- -v", "task docs", "task docs:serve", "task empty"}, nil, []string{"task c", "task --list"}},
		{map[string]string{"Taskfile.yml": "tasks: {a: x}"}, nil, []string{"task c"}, nil},
		{map[string]string{"Taskfile.yml": "tasks: ["}, nil, nil, []string{"task c"}},
		{map[string]string{"justfile": "set shell := ['sh']\nv := 'a:b'\ns := '''\nfake:\n'''\nalias t := test\n@test a='x:y' *b: c\n  echo\n"},
			[]string{"just test 1", "just t"}, []string{"just v", "just fake", "just set"}, []string{"just --list"}},
		{map[string]string{"mise.toml": "[tasks]\na = 'x'\n[tasks.b]\nrun = ['x']\nalias = 'c'"},
			[]string{"mise run a", "mise run c"}, []string{"mise run d"}, []string{"mise install"}},
		{map[string]string{"mise.toml": "", "mise-tasks/lint/go.sh": "", "mise-tasks/lint/_default": ""}, []string{"mise run lint:go", "mise run lint"}, nil, nil},
		{map[string]string{"package.json": `{"scripts": {"dev": "x", "publish": "y", "//": ["note"]}}`},
			[]string{"npm run dev", "pnpm dev", "yarn dev --open", "bun run dev"},
			[]string{"npm run x", "npm test", "pnpm run x"},
			[]string{"pnpm tsc", "pnpm publish", "bun test", "npm run x -w web", "pnpm --filter web run x", "npm install"}},
	}
	for _, test := range tests {
		inventory := inventoryOf(test.files)
		for want, lines := range map[Answer][]string{Found: test.found, Missing: test.missing, Unknown: test.unknown} {
			for _, line := range lines {
				if _, got := inventory.Resolve(line); got != want {
					t.Errorf("%q: answer %d, want %d", line, got, want)
				}
			}
		}
	}
}

func TestPackageManager(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"npm run a":  {"package.json": `{"scripts":{"a":"x"}}`},
		"pnpm run a": {"package.json": `{"scripts":{"a":"x"}}`, "pnpm-lock.yaml": ""},
		"yarn run a": {"package.json": `{"packageManager":"yarn@4.1.0","scripts":{"a":"x"}}`, "package-lock.json": ""},
	} {
		if task, _ := inventoryOf(files).Named("a"); task.Invocation() != want {
			t.Errorf("got %q, want %q", task.Invocation(), want)
		}
	}
}

func TestReached(t *testing.T) {
	inventory := inventoryOf(map[string]string{
		"Makefile":     "ci: lint\n\t$(MAKE) test\nlint: ci\n\tnpm run fmt && cd web && make other\ntest:\nother:\n",
		"package.json": `{"scripts":{"fmt":"x"}}`,
	})
	ci, _ := inventory.Named("make ci")
	var names []string
	for _, task := range inventory.Reached(ci) {
		names = append(names, task.Name)
	}
	if want := []string{"ci", "lint", "test", "fmt"}; !slices.Equal(names, want) {
		t.Errorf("reached %v, want %v", names, want)
	}
}
