package followup

import (
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// ownLines returns the lines of a comment's prose. Quotations, code blocks, suggestions and HTML are someone else's
// words, or no words at all.
func ownLines(comment string) []string {
	source := []byte(comment)
	var lines []string
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch node.Kind() {
		case ast.KindDocument, ast.KindList, ast.KindListItem:
			return ast.WalkContinue, nil
		case ast.KindParagraph, ast.KindTextBlock:
			for i := 0; entering && i < node.Lines().Len(); i++ {
				line := node.Lines().At(i)
				lines = append(lines, strings.TrimSpace(string(line.Value(source))))
			}
		}
		return ast.WalkSkipChildren, nil
	})
	return lines
}
