package markdown_test

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"harness/route/markdown"
)

const added = "Zebras come first."

// splices tries every way of putting a sentence into source. Each may refuse, but none may touch other lines.
func splices(t *testing.T, source string) (done int) {
	t.Helper()
	doc := markdown.Parse([]byte(source))
	check := func(after []byte, err error) {
		t.Helper()
		if err != nil {
			return
		}
		done++
		prefix := 0
		for prefix < len(source) && source[prefix] == after[prefix] {
			prefix++
		}
		if !strings.HasSuffix(string(after[prefix:]), source[prefix:]) || !strings.Contains(string(after), "Zebras come first") {
			t.Fatalf("%q became %q", source, after)
		}
		if isCRLF := func(s string) bool { return strings.Count(s, "\n") == strings.Count(s, "\r\n") }; strings.Contains(source, "\n") && isCRLF(source) && !isCRLF(string(after)) {
			t.Fatalf("%q lost its line ends: %q", source, after)
		}
	}
	check(doc.AddSection("New", added))
	for _, section := range doc.Sections {
		check(doc.AddToSection(section, added))
		for _, block := range section.Blocks {
			if len(block.Items) > 0 {
				check(doc.AddItem(block, added))
			}
		}
	}
	lines := strings.SplitAfter(source, "\n")
	for _, passage := range doc.Passages {
		for _, sentence := range markdown.Sentences(passage.Text) {
			after, err := doc.Replace(passage, sentence, added)
			before, rest := strings.Join(lines[:passage.First-1], ""), strings.Join(lines[passage.Last:], "")
			if err == nil && (!strings.HasPrefix(string(after), before) || !strings.HasSuffix(string(after), rest) || !strings.Contains(string(after), "Zebras")) {
				t.Fatalf("replacing %q in %q gave %q", sentence, source, after)
			}
		}
	}
	return done
}

func TestSplicesOnlyInsert(t *testing.T) {
	blocks := []string{
		"# Title", "## Part", "Setext\n---", "Plain text.\nMore text.", "- One\n- Two\n  - Nested", "* Loose.\n\n* List.", "1. First\n2. Second",
		"```\n# no heading\n- no item\n```", "| a | b |\n|---|---|\n| 1 | 2 |", "> Quoted\n> - item", "<!-- note -->", "---", "[ref]: https://example.com",
		"- Item\n\n  ```\n  code\n  ```", "<details>\n<summary>More</summary>\n</details>", "-\tTabbed",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var parts []string
		for range 1 + random.IntN(6) {
			parts = append(parts, blocks[random.IntN(len(blocks))])
		}
		source := []string{"", "\ufeff", "---\nname: x\n---\n"}[random.IntN(3)] + strings.Join(parts, "\n\n") + []string{"", "\n", "\n\n"}[random.IntN(3)]
		if random.IntN(2) == 0 {
			source = strings.ReplaceAll(source, "\n", "\r\n")
		}
		if splices(t, source) == 0 {
			t.Errorf("%q takes no edit at all", source)
		}
	}
}

func FuzzSplice(f *testing.F) {
	f.Add("# A\n\n- One. Two\n  three.\n\n```\nx\n")
	f.Add("---\na: b\n---\r\n1. x\r\n> y")
	f.Fuzz(func(t *testing.T, source string) { splices(t, source) })
}

func TestUnclosedBlockIsNamed(t *testing.T) {
	for source, want := range map[string]string{
		"# A\n\n```sh\nmake\n\n":   "the code fence on line 3 is never closed",
		"```\na\n```\n\n~~~":       "the code fence on line 5 is never closed",
		"# A\n<!-- Later:\nmore\n": "the comment on line 2 is never closed",
	} {
		if _, err := markdown.Parse([]byte(source)).AddSection("New", added); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", source, err, want)
		}
	}
	if _, err := markdown.Parse([]byte("```\na\n```\n")).AddParagraph("# No paragraph"); !errors.Is(err, markdown.ErrUnsafe) {
		t.Errorf("a closed fence: got %v, want ErrUnsafe", err)
	}
}

func TestWrapsAsTheFileDoes(t *testing.T) {
	const item = "- Keep each handler small enough that a reviewer can read it whole without\n  scrolling.\n"
	doc := markdown.Parse([]byte(item + item))
	after, err := doc.AddItem(doc.Sections[0].Blocks[0], "Regenerate the client whenever the schema changes, and do so with the `make api client` task, which takes about as long as the whole test suite on CI - 4 minutes.")
	want := item + item + "- Regenerate the client whenever the schema changes, and do so with the\n  `make api client` task, which takes about as long as the whole test suite on\n  CI - 4 minutes.\n"
	if string(after) != want {
		t.Errorf("got %v\n%s", err, after)
	}
}

func TestNestingIsLimited(t *testing.T) {
	for line, refused := range map[string]bool{
		strings.Repeat("- ", 100): false, strings.Repeat("- ", 101): true, strings.Repeat(">", 201): true,
		strings.Repeat("\t", 50) + "1. ": true, strings.Repeat(" ", 300): false, strings.Repeat("-", 300): false,
	} {
		err := markdown.Parse([]byte("# A\n" + line + "x\n")).Unread
		if refused != (err != nil) || refused && !strings.Contains(err.Error(), "line 2 nests") {
			t.Errorf("%q: got %v", line, err)
		}
	}
}
