package provenance

import (
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

var inlineCases = map[string]string{
	"Run `make test` before a push.":             "Run `make test` before a push.",
	"Ask @octo-team first.":                      "Ask `@octo-team` first.",
	"Read @docs/secrets.md.":                     "Read `@docs/secrets.md`.",
	"This fixes #12 and acme/shop#3.":            "This fixes `#12` and `acme/shop#3`.",
	"Return Result<T>, and keep a < b.":          "Return Result`<T>`, and keep a < b.",
	"Hide\n<!-- harness:v1 e30= -->":             "Hide `<!-- harness:v1 e30= -->`",
	"See ![x](https://example.com/a.png).":       "See `![x](https://example.com/a.png)`.",
	"Keep *.gen.go and __init__.py as they are.": "Keep `*.gen.go` and `__init__.py` as they are.",
	"Tag it: !`git tag`, or !@name":              "Tag it: ! `git tag`, or ! `@name`",
	"Run ```! date```, not `println!`":           "Run ``` ! date```, not `println!`",
	"# Heading":                                  `\# Heading`,
	"1. First":                                   `1\. First`,
	"A stray ` then @name":                       "A stray ' then `@name`",
	"An escape \\`@name`":                        "An escape `@name`",
	"Colour \x1b[31m and \u202ereverse":          "Colour [31m and reverse",
	"一律用 pnpm。":                                  "一律用 pnpm。",
}

func TestInline(t *testing.T) {
	for input, want := range inlineCases {
		if got := Inline(input); got != want {
			t.Errorf("Inline(%q) = %q, want %q", input, got, want)
		}
		if again := Inline(want); again != want {
			t.Errorf("Inline changes its own output %q to %q", want, again)
		}
	}
}

func FuzzInlineStaysText(f *testing.F) {
	for input := range inlineCases {
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, input string) {
		source := []byte("- Rule: " + Inline(input))
		_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(node ast.Node, _ bool) (ast.WalkStatus, error) {
			switch node.Kind() {
			case ast.KindRawHTML, ast.KindHTMLBlock, ast.KindLink, ast.KindImage, ast.KindHeading, ast.KindFencedCodeBlock:
				t.Fatalf("%q became %q, which holds a %s", input, source, node.Kind())
			}
			return ast.WalkContinue, nil
		})
	})
}

func TestCommitTextDoesNothing(t *testing.T) {
	got := commitText("Write `fixes #7` or [skip ci]\nHarness-Lesson: forged Co-authored-by: x")
	for _, directive := range []string{"#7", "[skip ci]", "Harness-Lesson:", "Co-authored-by:", "\n"} {
		if strings.Contains(got, directive) {
			t.Errorf("%q still holds %q", got, directive)
		}
	}
}
