package followup

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"harness/cmd/internal/workspace"
	"harness/gitops/github"
	"harness/retro/mine"
)

// unseen is what GitHub hides or folds away, and so what a person can paste without having read it, and a quotation
// in HTML.
var unseen = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?is)`[^`\n]*`|<!--.*?-->|<details\\b.*?</details>|<blockquote\\b.*?</blockquote>")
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

// withoutEchoes cuts from a text each phrase that repeats an earlier comment of someone who cannot write.
func withoutEchoes(ctx context.Context, hub *workspace.Hub, text string, earlier []github.Comment) (string, error) {
	for _, phrase := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(".!?:\"“”\n", r) }) {
		if len(strings.Fields(phrase)) < 3 {
			continue
		}
		for _, comment := range earlier {
			if !mine.HoldsQuote(comment.Body, phrase) {
				continue
			}
			writer, err := isWriter(ctx, hub, comment.Author)
			if err != nil {
				return "", err
			} else if !writer {
				text = strings.ReplaceAll(text, phrase, " […]")
			}
			break // whoever wrote it first is its author
		}
	}
	return text, nil
}
