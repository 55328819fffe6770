package edit

import (
	"strings"
	"testing"
)

type example struct {
	name   string
	format Format
	src    string
	change change
	want   string
}

func set(value any, path ...any) change { return change{path: path, value: value} }

func add(value any, path ...any) change {
	return change{path: path, value: value, insert: true, index: last}
}

func addAt(index int, value any, path ...any) change {
	return change{path: path, value: value, insert: true, index: index}
}

func drop(index int, path ...any) change { return change{path: path, remove: true, index: index} }

func examples() []example {
	step := Map{{"name", "Check: it"}, {"run", "a\n\nb\n"}}
	return []example{
		{"empty file", YAML, "", set(Map{{"on", "push"}, {"n", 1}}), "on: push\n\"n\": 1\n"},
		{"only comments", YAML, "---\n# c\n", add("x", "a", "b"), "---\n# c\na:\n  b:\n    - x\n"},
		{"parents at four spaces", YAML, "a:\n    b: 1\n\n# next\nc: 2\n", set(true, "a", "d", "e"), "a:\n    b: 1\n    d:\n        e: true\n\n# next\nc: 2\n"},
		{"indentless", YAML, "a:\n- x # why\nb: 1\n", add("z", "a"), "a:\n- x # why\n- z\nb: 1\n"},
		{"key after indentless", YAML, "a:\n- x\n", add("z", "b"), "a:\n- x\nb:\n- z\n"},
		{"quotes of neighbours", YAML, "a:\n  - 'x'\n", add("z", "a"), "a:\n  - 'x'\n  - 'z'\n"},
		{"middle of a list", YAML, "a:\n  - b\n  # on d\n  - d\n", addAt(1, "c", "a"), "a:\n  - b\n  - c\n  # on d\n  - d\n"},
		{"head of a list", YAML, "a:\n  # on d\n  - d\n", addAt(0, Commented{"on\nc", "c"}, "a"), "a:\n  # on c\n  - c\n  # on d\n  - d\n"},
		{"spaced steps", YAML, "s:\n  - a: 1\n\n  - run: >\n      x\n      # text\nt: 1\n", add(step, "s"),
			"s:\n  - a: 1\n\n  - run: >\n      x\n      # text\n\n  - name: \"Check: it\"\n    run: |\n      a\n\n      b\nt: 1\n"},
		{"key in a list item", YAML, "- a: 1\n- b: 2\n", set(3, 0, "c"), "- a: 1\n  c: 3\n- b: 2\n"},
		{"flow list", YAML, "é: [é, b] # c\n", add("x,y", "é"), "é: [é, b, \"x,y\"] # c\n"},
		{"flow list on lines", YAML, "a: [\n  b # c\n]\n", add("d", "a"), "a: [\n  b, # c\n  d\n]\n"},
		{"flow mapping", YAML, "a: {b: 'it''s'}\n", add("d", "a", "c"), "a: {b: 'it''s', c: [d]}\n"},
		{"empty flow list", YAML, "a: [] # c\n", add("b", "a"), "a: # c\n  - b\n"},
		{"null", YAML, "a:\nb: ~\n", set(1, "a", "c"), "a:\n  c: 1\nb: ~\n"},
		{"scalar", YAML, "a: &x \"o\\\"ld\" # c\n", set("no", "a"), "a: &x \"no\" # c\n"},
		{"block scalar", YAML, "a: |\n  old\nb: 1\n", set("x\ny", "a"), "a: |-\n  x\n  y\nb: 1\n"},
		{"beside anchors", YAML, "a: &x\n  - 1\nb:\n  c: *x\n", set(`\d`, "b", "d"), "a: &x\n  - 1\nb:\n  c: *x\n  d: \\d\n"},

		{"key in its table", TOML, "[a]\nb = 1 # c\n\n[d]\n", set("x", "a", "e.f"), "[a]\nb = 1 # c\n\"e.f\" = \"x\"\n\n[d]\n"},
		{"table near its kin", TOML, "[t.r]\na = 1\n\n# c\n[t.s]\n", add("x", "t", "r", "l", "k"), "[t.r]\na = 1\n\n[t.r.l]\nk = [\"x\"]\n\n# c\n[t.s]\n"},
		{"dotted keys", TOML, "[r]\nl.a = 1\nz = 2\n", set(Map{{"m", `\.`}}, "r", "l", "b", "c"), "[r]\nl.a = 1\nl.b.c = { m = '\\.' }\nz = 2\n"},
		{"top-level key", TOML, "[a]\n", set(Commented{"c", 1}, "b"), "# c\nb = 1\n[a]\n"},
		{"array on lines", TOML, "a = [\n\t\"b\", # ]\n]\n", add("c", "a"), "a = [\n\t\"b\", # ]\n\t\"c\",\n]\n"},
		{"inline table", TOML, "a = { b = [[1], []] }\n", add(2, "a", "b", 1), "a = { b = [[1], [2]] }\n"},
		{"array table", TOML, "[[a.b]]\nc = 1\n\n[d]\n", add(Map{{"c", 2}}, "a", "b"), "[[a.b]]\nc = 1\n\n[[a.b]]\nc = 2\n\n[d]\n"},
		{"in an array table", TOML, "[[a]]\nb = 1\n[[a]]\nb = 2\n", set(3, "a", 0, "b"), "[[a]]\nb = 3\n[[a]]\nb = 2\n"},

		{"member", JSON, "{\n\t\"a\": 1 // c\n}\n", add("x", "b", "c"), "{\n\t\"a\": 1, // c\n\t\"b\": {\n\t\t\"c\": [\"x\"]\n\t}\n}\n"},
		{"trailing comma", JSON, "[\n  1,\n]\n", add("<\"\t>"), "[\n  1,\n  \"<\\\"\\u0009>\",\n]\n"},
		{"empty object", JSON, "{}\n", set(1, "a"), "{\n  \"a\": 1\n}\n"},
		{"one line", JSON, "{\"a\": [2]}\n", addAt(0, Map{{"b", 1}}, "a"), "{\"a\": [{ \"b\": 1 }, 2]}\n"},
		{"replace", JSON, "{\"a\": /* c */ \"off\"}\n", set([]any{2}, "a"), "{\"a\": /* c */ [2]}\n"},

		{"remove", YAML, "a:\n  - b # why\n  - c\n", drop(0, "a"), "a:\n  - c\n"},
		{"remove the only item", YAML, "a: # c\n- b\nd: 1\n", drop(0, "a"), "a: [] # c\nd: 1\n"},
		{"remove in flow", YAML, "a: [b, c]\n", drop(1, "a"), "a: [b]\n"},
		{"remove", TOML, "a = [\n  1, # why\n  # on 2\n  2,\n]\n", drop(0, "a"), "a = [\n  # on 2\n  2,\n]\n"},

		{"array", JS, "// export default []\nexport default [\n  ...a(/[/\\]]'/, `${'`'}]`),\n  { b: 'c' },\n]\n", add(Map{{"d-e", []string{"f"}}}),
			"// export default []\nexport default [\n  ...a(/[/\\]]'/, `${'`'}]`),\n  { b: 'c' },\n  {\n    'd-e': ['f'],\n  },\n]\n"},
		{"call", JS, "module.exports = define(a, {\n\tb: \"c\"\n});\n", add(Map{{"d", `say "x"`}}),
			"module.exports = define(a, {\n\tb: \"c\"\n}, {\n\td: 'say \"x\"'\n});\n"},
		{"variable", JS, "const c: T[] = f([{ ...x, r: { 'a': [2] } }]);\nexport default c;\n", add("z", 0, "r", "a"),
			"const c: T[] = f([{ ...x, r: { 'a': [2, 'z'] } }]);\nexport default c;\n"},
	}
}

func TestEditsChangeOnlyTheIntendedBytes(t *testing.T) {
	savings := map[string]func(string) string{
		"clean":           func(s string) string { return s },
		"CRLF":            func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"BOM":             func(s string) string { return bom + s },
		"no last newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
	}
	for _, e := range examples() {
		for saving, save := range savings {
			if e.src == "" && saving != "clean" {
				continue
			}
			t.Run(string(e.format)+"/"+e.name+"/"+saving, func(t *testing.T) {
				got, err := e.format.apply([]byte(save(e.src)), e.change)
				if err != nil || string(got) != save(e.want) {
					t.Errorf("got %v\n%s\nwant\n%s", err, got, save(e.want))
				}
			})
		}
	}
}

func TestUnsafeEditsAreRefusedWithTheReason(t *testing.T) {
	for _, e := range []example{
		{"alias", YAML, "a: &x [1]\nb: *x\n", add(2, "b"), "behind an alias"},
		{"shared anchor", YAML, "a: &x [1]\nb: *x\n", add(2, "a"), "other values would change"},
		{"inherited list", YAML, "a: &x {l: [1]}\nb:\n  <<: *x\n", add(2, "b", "l"), "other values would change"},
		{"two documents", YAML, "a: 1\n---\nb: 2\n", set(1, "c"), "more than one document"},
		{"scalar for a list", YAML, "a: b\n", add(1, "a"), "a is not a list"},
		{"scalar for a mapping", TOML, "a = 1\n", set(1, "a", "b"), "a is not a mapping"},
		{"missing item", JSON, "[]", set(1, 0), "has no item 0"},
		{"computed", JS, "export default [{ a: b() }]", add(1, 0, "a"), "0.a is not a list"},
		{"re-export", JS, "export { default } from 'x'", add(1), "its export is not an array"},
		{"CR line ends", YAML, "a:\r  - 1\r", add(2, "a"), "its lines end in CR alone"},
		{"long line", YAML, "a: 1\nb: [" + strings.Repeat("1,", 9000) + "1]\n", set(1, "c"), "its line 2 is longer than 16 KiB"},
		{"broken", TOML, "a = [", set(1, "b"), "does not parse as TOML"},
	} {
		t.Run(e.name, func(t *testing.T) {
			got, err := e.format.apply([]byte(e.src), e.change)
			if err == nil || !strings.Contains(err.Error(), e.want) {
				t.Errorf("got %q, %v; want an error with %q", got, err, e.want)
			}
		})
	}
}
