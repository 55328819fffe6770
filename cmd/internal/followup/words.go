package followup

import (
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// unseen is what GitHub hides or folds away, and so what a person can paste without having read it.
var unseen = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?is)`[^`\n]*`|<!--.*?-->|<details\\b.*?</details>")
})

// ownLines returns the lines of a comment's prose. Quotations, code blocks, suggestions and HTML are someone else's
// words, or no words at all.
func ownLines(comment string) []string {
	source := unseen().ReplaceAllFunc([]byte(comment), func(match []byte) []byte {
		if match[0] == '`' { // code shows as it is
			return match
		}
		return nil
	})
	var lines []string
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch node.Kind() {
		case ast.KindDocument, ast.KindList, ast.KindListItem:
			return ast.WalkContinue, nil
		case ast.KindParagraph, ast.KindTextBlock, ast.KindHeading: // a mail's "--" makes the text above it a heading
			for i := 0; entering && i < node.Lines().Len(); i++ {
				line := node.Lines().At(i)
				lines = append(lines, strings.TrimSpace(string(line.Value(source))))
			}
		}
		return ast.WalkSkipChildren, nil
	})
	return lines
}
