package linter_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"harness/retro"
	"harness/route/linter"
	"harness/route/routetest"
)

type files = routetest.Files

func lesson(kind retro.RecipeKind, value string, paths ...string) retro.Lesson {
	return retro.Lesson{Rule: "Avoid it.", Recipe: &retro.Recipe{Kind: kind, Value: value, Paths: paths}}
}

func ban(value string, paths ...string) retro.Lesson {
	return lesson(retro.ForbidImport, value, paths...)
}
func banCall(value string) retro.Lesson { return lesson(retro.ForbidCall, value) }
func enable(value string) retro.Lesson  { return lesson(retro.EnableRule, value) }

func worded(l retro.Lesson, rule, instead string) retro.Lesson {
	l.Rule, l.Recipe.Instead = rule, instead
	return l
}

// planCase wants text in the edited file's path and content, with white space folded, or in the reason for declining.
type planCase struct {
	name           string
	files          files
	lesson         retro.Lesson
	want, declined string
}

func runPlanCases(t *testing.T, cases []planCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			check, err := linter.Plan(routetest.Repo(c.files), c.lesson)
			if err != nil {
				if c.declined == "" || !strings.Contains(err.Error(), c.declined) {
					t.Fatalf("declined: %v", err)
				}
				return
			}
			got := retro.OneLine(check.Config + " " + string(check.Files[0].Content))
			if c.declined != "" || !strings.Contains(got, c.want) {
				t.Errorf("got  %s\nwant %s%s", got, c.want, c.declined)
			}
		})
	}
}

func TestTheLessonReachesTheLinterOfItsLanguage(t *testing.T) {
	mixed := files{
		".golangci.yml": "", "go.mod": "module shop\n", "main.go": "",
		"tools/ruff.toml": "", "tools/a.py": "", "tools/requirements.txt": "requests==2\n",
		"web/biome.json": "{}", "web/a.ts": "", "web/package.json": `{"dependencies": {"lodash": "4"}}`,
	}
	unlinted := files{"ruff.toml": "", "a.py": "", "b.py": "", "a.js": "", "package.json": `{"dependencies": {"lodash": "4"}}`}
	both := files{"eslint.config.js": "export default [];", "biome.json": "{}", "a.js": ""}
	nested := files{"ruff.toml": "", "a.py": "", "api/ruff.toml": "", "api/b.py": "", "cli/pyproject.toml": "[project]\n", "cli/c.py": ""}
	runPlanCases(t, []planCase{
		{name: "Go path", files: mixed, lesson: ban("example.com/errors"), want: ".golangci.yml"},
		{name: "own Go package", files: mixed, lesson: worded(ban("shop/old"), "Go code avoids it.", ""), want: ".golangci.yml"},
		{name: "Python dependency", files: mixed, lesson: ban("requests"), want: "tools/ruff.toml"},
		{name: "npm dependency", files: mixed, lesson: ban("lodash"), want: "web/biome.json"},
		{name: "well-known call", files: mixed, lesson: banCall("os.system()"), want: "tools/ruff.toml"},
		{name: "words of the rule", files: mixed, lesson: worded(ban("yaml"), "Avoid it in TypeScript.", ""), want: "web/biome.json"},
		{name: "paths", files: mixed, lesson: ban("yaml", "*.py"), want: "tools/ruff.toml"},
		{name: "name of a Go linter", files: mixed, lesson: enable("godox"), want: ".golangci.yml"},
		{name: "no sign", files: mixed, lesson: ban("yaml"), declined: "could be Python or JavaScript"},
		{name: "language without a linter", files: unlinted, lesson: ban("lodash"), declined: "no ESLint or Biome configuration"},
		{name: "language that is not there", files: files{".golangci.yml": "", "a.go": ""}, lesson: banCall("console.log"), declined: "fits none"},
		{name: "ESLint before Biome", files: both, lesson: ban("lodash"), want: "eslint.config.js"},
		{name: "rule of Biome", files: both, lesson: enable("noEnum"), want: "biome.json"},
		{name: "Biome as a formatter", files: files{"biome.json": `{"linter": {"enabled": false}}`, "a.js": ""}, lesson: ban("x"), declined: "no ESLint or Biome"},
		{name: "nested file", files: nested, lesson: ban("x", "api"), want: "api/ruff.toml"},
		{name: "pyproject without Ruff", files: nested, lesson: ban("x", "cli"), want: `"!cli/**" = ["TID251"]`},
		{name: "Ruff as a dependency", files: files{"pyproject.toml": "[dependency-groups]\ndev = [\"ruff>=0.5\"]\n", "a.py": ""}, lesson: ban("x"), want: "[tool.ruff.lint]"},
		{name: "Ruff in a hook", files: files{"pyproject.toml": "", ".pre-commit-config.yaml": "- id: ruff\r\n", "a.py": ""}, lesson: ban("x"), want: "[tool.ruff.lint]"},
		{name: "Ruff in a comment", files: files{"pyproject.toml": "# try ruff check\nname = \"ruffle\"\n", "a.py": ""}, lesson: ban("x"), declined: "no Ruff configuration"},
		{name: "code in a value", files: both, lesson: ban("x'], evil: ['"), declined: "is not the name"},
		{name: "path outside", files: both, lesson: ban("x", "../*"), declined: "not a glob inside"},
		{name: "broken file", files: files{"pyproject.toml": "[tool.ruff", "a.py": ""}, lesson: ban("x"), declined: "does not parse as TOML"},
	})
}

func TestGolangciKeepsDefaultsAndWakesNothing(t *testing.T) {
	v2 := func(linters string) files {
		return files{".golangci.yml": "version: \"2\"\nlinters:\n" + linters, "a.go": ""}
	}
	const oneBan = "  settings:\n    depguard:\n      rules:\n        all:\n          deny:\n            - pkg: example.com/a/b\n"
	runPlanCases(t, []planCase{
		{name: "forbidigo's default", files: v2("  enable: [forbidigo]\n"), lesson: banCall("panic"), want: `print|println)$ - pattern: ^panic$`},
		{name: "call that the default forbids", files: v2("  default: all\n"), lesson: banCall("fmt.Println"), declined: "enforced there already"},
		{name: "depguard's default", files: v2("  default: fast\n"), lesson: ban("unsafe"), want: "allow: - $gostd deny:"},
		{name: "disabled among all", files: v2("  default: all\n  disable:\n    - forbidigo\n    - wsl\n"), lesson: banCall("panic"), want: "disable: - wsl settings: forbidigo: forbid: - pattern: ^panic$"},
		{name: "preset of version 1", files: files{".golangci.yml": "linters:\n  presets: [style]\n"}, lesson: banCall("panic"), want: `[style] linters-settings: forbidigo: forbid: - p: ^(fmt`},
		{name: "dormant settings", files: v2(oneBan), lesson: ban("unsafe"), declined: "would enforce too"},
		{name: "existing list", files: v2("  enable: [depguard]\n" + oneBan), lesson: ban("unsafe"), want: "a/b - pkg: unsafe"},
		{name: "banned already", files: v2("  enable: [depguard]\n" + oneBan), lesson: ban("example.com/a/b/c"), declined: "enforced there already"},
		{name: "prefix of an entry", files: v2("  enable: [depguard]\n" + oneBan), lesson: ban("example.com/a"), want: "no-example-com-a: deny:"},
		{name: "log is not log/slog", files: v2(""), lesson: ban("log"), want: "pkg: log$"},
		{name: "the replacement stays allowed", files: v2(""), lesson: worded(ban("example.com/a"), "Avoid it", "example.com/a/v2"), want: "pkg: example.com/a$ desc: Avoid it. Use example.com/a/v2 instead."},
		{name: "standard linter", files: v2(""), lesson: enable("govet"), declined: "enforced there already"},
		{name: "sorted list", files: v2("  enable:\n    - bodyclose\n    - revive\n"), lesson: enable("gosec"), want: "- bodyclose # Avoid it. - gosec - revive"},
	})
}

func TestRuffKeepsDefaultsAndInheritedLists(t *testing.T) {
	ruff := func(own, parent string) files {
		return files{"ruff.toml": own, "base.toml": parent, "a/a.py": "", "b.py": ""}
	}
	const extends, oneBan = "extend = \"base.toml\"\n", "[lint.flake8-tidy-imports.banned-api]\ncgi.msg = \"No.\"\n"
	runPlanCases(t, []planCase{
		{name: "no new select", files: ruff("", ""), lesson: enable("B006"), want: `extend-select = ["B006"]`},
		{name: "T is not TID", files: ruff("lint.select = [\"T\"]\n", ""), lesson: ban("x"), want: `lint.select = ["T", "TID251"]`},
		{name: "selected by the parent", files: ruff(extends, "lint.select = [\"ALL\"]\n"), lesson: enable("B006"), declined: "enforced there already"},
		{name: "ignored by a prefix", files: ruff("[lint]\nselect = [\"ALL\"]\nignore = [\"B\"]\n", ""), lesson: enable("B006"), want: `["ALL", "B006"] ignore = ["B"]`},
		{name: "dormant bans", files: ruff(oneBan, ""), lesson: ban("x"), declined: "would enforce too"},
		{name: "inherited bans", files: ruff(extends, "[lint]\nselect = [\"TID\"]\n"+oneBan), lesson: ban("x"), declined: "would replace"},
		{name: "inherited ignores", files: ruff(extends, ""), lesson: ban("x", "a"), want: "[lint.extend-per-file-ignores]"},
		{name: "old keys beside new", files: ruff("ignore = [\"E501\"]\n[lint]\nextend-select = [\"I\"]\n", ""), lesson: enable("B006"), want: `extend-select = ["B006", "I"]`},
		{name: "missing parent", files: ruff("extend = \"sub/ruff.toml\"\n", ""), lesson: ban("x"), declined: "extends sub/ruff.toml"},
		{name: "bare name", files: ruff("", ""), lesson: banCall("helper"), declined: "with its module"},
	})
}

func TestESLintNeverReplacesOptions(t *testing.T) {
	flat := func(blocks string) files {
		return files{"eslint.config.js": "export default [" + blocks + "];", "a.js": ""}
	}
	runPlanCases(t, []planCase{
		{name: "list of names", files: flat(`{ rules: { "no-restricted-imports": [2, "a"] } }`), lesson: ban("b"), want: `[2, "a", { name: "b",`},
		{name: "patterns", files: flat(`{ rules: { "no-restricted-imports": [2, { patterns: [] }] } }`), lesson: ban("b"), want: `group: ["b/**"], message: "Avoid it.", }, ], paths: [{ name: "b",`},
		{name: "bare patterns", files: flat(`{ rules: { "no-restricted-imports": [2, { patterns: ["a"] }] } }`), lesson: ban("b"), want: `patterns: ["a"], paths: [{ name: "b",`},
		{name: "a subpath is the alternative", files: flat(""), lesson: worded(ban("b"), "Avoid it.", "b/lite"), want: `"error", { name: "b",`},
		{name: "the last block takes the rule", files: flat("{\n  rules: {\n    semi: 2,\n  },\n}"), lesson: enable("curly"), want: `semi: 2, // Avoid it. curly: "error", }`},
		{name: "banned already", files: flat(`{ rules: { "no-restricted-imports": [2, { paths: ["b"] }] } }`), lesson: ban("b"), declined: "enforced there already"},
		{name: "computed options", files: flat(`{ rules: { "no-restricted-imports": [2, shared] } }`), lesson: ban("b"), want: "ImportDeclaration[source.value='b']"},
		{name: "set for some files", files: flat(`{ files: ["t/**"], rules: { "no-restricted-imports": [2, "a"] } }`), lesson: ban("b"),
			want: `"Avoid it." }] }] } }, { files: ["t/**"], rules: { "no-restricted-imports": [2, "a", { name: "b",`},
		{name: "other scope", files: flat(`{ rules: { "no-restricted-imports": [2, "a"] } }`), lesson: ban("b", "a.js"), want: "no-restricted-syntax"},
		{name: "set out of reach", files: flat(`f({ "no-restricted-imports": x, "no-restricted-syntax": y })`), lesson: ban("b"), declined: "would replace"},
		{name: "severity alone", files: flat(`{ rules: { curly: ["warn", "multi"] } }`), lesson: enable("curly"), want: `curly: ["error", "multi"]`},
		{name: "exceptions stay last", files: flat(`{ files: ["t/**"], rules: { curly: "off" } }`), lesson: enable("curly"), want: `[{ rules: { curly: "error" } }, { files`},
	})
}

func TestBiomeNeverReplacesOptions(t *testing.T) {
	biome := func(config string) files {
		return files{"biome.json": config, "base.json": "{}", "a/a.js": "", "b.js": ""}
	}
	const oneBan = `{"linter": {"rules": {"style": {"noRestrictedImports": {"level": "error", "options": {"paths": {"a": "No."}}}}}}}`
	runPlanCases(t, []planCase{
		{name: "existing table", files: biome(oneBan), lesson: ban("b"), want: `"a": "No.", "b": "Avoid it."`},
		{name: "override of a table", files: biome(oneBan), lesson: ban("b", "a"), declined: "would replace"},
		{name: "parent that can be read", files: biome(`{"extends": ["./base.json"]}`), lesson: ban("b"), want: "noRestrictedImports"},
		{name: "parent from a package", files: biome(`{"extends": ["preset"]}`), lesson: ban("b"), declined: "could replace those of preset"},
		{name: "version 1", files: biome(`{"$schema": "https://example.com/schemas/1.9.4/schema.json"}`), lesson: ban("b"), want: `"nursery"`},
		{name: "unknown group", files: biome("{}"), lesson: enable("noSuchThing"), declined: "needs its group"},
	})
}

func BenchmarkPlanInALargeRepository(b *testing.B) {
	all := files{".golangci.yml": "version: \"2\"\n", "web/eslint.config.js": "export default [];"}
	for i := range 50_000 {
		all[fmt.Sprintf("pkg/%d/%d.go", i/20, i)], all[fmt.Sprintf("web/%d/%d.ts", i/20, i)] = "", ""
	}
	repo := routetest.Repo(all)
	tree := listed{repo, repo.Paths()}
	for b.Loop() {
		if _, err := linter.Plan(tree, ban("example.com/errors")); err != nil {
			b.Fatal(err)
		}
	}
}

// listed knows its paths, as the tree of a commit does.
type listed struct {
	fs.FS
	paths []string
}

func (l listed) Paths() []string { return l.paths }
