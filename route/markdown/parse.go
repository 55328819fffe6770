package markdown

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"harness/retro"
)

// Parse outlines a file. Any bytes are valid Markdown, so it cannot fail.
func Parse(source []byte) *Doc {
	doc := inLines(source)
	skipped := doc.readFrontMatter()
	doc.Sections[0].Last = skipped
	if doc.Unread = cmp.Or(retro.CheckLineEnds(string(source)), excess(len(source), doc.lines)); doc.Unread != nil {
		return doc
	}
	p := parser{Doc: doc, managed: managedSpans(doc.lines)}
	for i, line := range doc.lines {
		p.starts = append(p.starts, len(p.source))
		if i >= skipped {
			p.source = append(p.source, withoutTag(strings.TrimRight(line, "\r\n"))...)
		}
		p.source = append(p.source, '\n')
	}
	root := goldmark.DefaultParser().Parse(text.NewReader(p.source))
	for node := root.FirstChild(); node != nil; node = node.NextSibling() {
		p.addBlock(node)
	}
	return doc
}

// FrontMatter is Parse(source).FrontMatter without the cost of the rest.
func FrontMatter(source []byte) string {
	doc := inLines(source)
	doc.readFrontMatter()
	return doc.FrontMatter
}

func inLines(source []byte) *Doc {
	content, hasBOM := strings.CutPrefix(string(source), byteOrderMark)
	doc := &Doc{lines: slices.Collect(strings.Lines(content)), Sections: []*Section{{}}}
	if hasBOM {
		doc.bom = byteOrderMark
	}
	return doc
}

// excess bounds the work, which grows with the square of a line's length and of the depth of lists.
func excess(size int, lines []string) error {
	const maxBytes, maxLineBytes = 1 << 20, 16 << 10
	if size > maxBytes {
		return errors.New("it is larger than 1 MiB; split it")
	}
	if at := slices.IndexFunc(lines, func(line string) bool { return len(line) > maxLineBytes }); at >= 0 {
		return fmt.Errorf("its line %d is longer than 16 KiB; split it", at+1)
	}
	if at := slices.IndexFunc(lines, isTooDeep); at >= 0 {
		return fmt.Errorf("its line %d nests lists or quotations past column %d; flatten them", at+1, maxMarkerColumns)
	}
	return nil
}

const maxMarkerColumns = 200

// containers matches the markers of the lists and quotations that a line opens or continues.
var containers = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[ \t]*(?:>|[-*+]\s|\d+[.)]\s))+`) })

// isTooDeep goes by the markers' width, since each level takes at least a column.
func isTooDeep(line string) bool {
	markers := containers().FindString(line)
	return len(markers)+3*strings.Count(markers, "\t") > maxMarkerColumns
}

// readFrontMatter returns how many lines the front matter takes.
func (d *Doc) readFrontMatter() int {
	isFence := func(line string) bool { return strings.TrimRight(line, " \t\r\n") == "---" }
	if len(d.lines) == 0 || !isFence(d.lines[0]) {
		return 0
	}
	end := slices.IndexFunc(d.lines[1:], isFence)
	if end < 0 {
		return 0
	}
	d.FrontMatter = strings.Join(d.lines[1:end+1], "")
	return end + 2
}

type parser struct {
	*Doc
	source  []byte
	starts  []int
	managed []Span
}

func (p *parser) lineAt(offset int) int {
	line, _ := slices.BinarySearch(p.starts, offset+1)
	return max(line, 1)
}

func (p *parser) firstLine(node ast.Node) int {
	// A paragraph that opens with link definitions keeps their position.
	if node.Kind() == ast.KindParagraph && node.Lines().Len() > 0 {
		return p.lineAt(node.Lines().At(0).Start)
	}
	return p.lineAt(node.Pos())
}

func (p *parser) section() *Section { return p.Sections[len(p.Sections)-1] }

func (p *parser) isManaged(line int) bool {
	return slices.ContainsFunc(p.managed, func(s Span) bool { return s.First <= line && line <= s.Last })
}

func (p *parser) addBlock(node ast.Node) {
	span := Span{p.firstLine(node), len(p.lines)}
	if next := node.NextSibling(); next != nil {
		span.Last = max(span.First, p.firstLine(next)-1)
	}
	for span.Last > span.First && p.isBlank(span.Last) {
		span.Last--
	}
	block := &Block{Span: span, Managed: p.isManaged(span.First)}
	switch node := node.(type) {
	case *ast.Heading:
		parent := p.section()
		for parent.Level >= node.Level {
			parent = parent.Parent
		}
		p.Sections = append(p.Sections, &Section{Span: span, Title: p.text(node), Level: node.Level, Parent: parent, Managed: block.Managed})
		return
	case *ast.List:
		block.Kind = Bullets
		if node.IsOrdered() {
			block.Kind = Steps
		}
	case *ast.Paragraph:
		block.Kind = Paragraph
		if p.isTable(node) {
			block.Kind = Verbatim
		}
	case *ast.FencedCodeBlock:
		block.Kind = Verbatim
		if span.First+node.Lines().Len() == len(p.lines) { // no line is left to close it
			p.unclosed.what, p.unclosed.line = "code fence", span.First
		}
	case *ast.HTMLBlock:
		if node.HTMLBlockType == ast.HTMLBlockType2 && !strings.Contains(p.text(node), "-->") && !node.HasClosure() {
			p.unclosed.what, p.unclosed.line = "comment", span.First
		}
	case *ast.CodeBlock, *ast.Blockquote:
		block.Kind = Verbatim
	}
	p.section().Blocks = append(p.section().Blocks, block)
	p.addContent(node, block)
}

func (p *parser) addContent(node ast.Node, block *Block) {
	switch node := node.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		if node.Lines().Len() > 0 {
			p.addPassage(node, block)
		}
	case *ast.FencedCodeBlock:
		if slices.Contains([]string{"", "sh", "bash", "shell", "zsh", "console"}, string(node.Language(p.source))) {
			context := p.text(node)
			for _, line := range node.Lines().Sliced(0, node.Lines().Len()) {
				p.refer(ShellLine, strings.TrimSpace(string(line.Value(p.source))), line.Start, context)
			}
		}
	default:
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			p.addContent(child, block)
		}
	}
}

func (p *parser) addPassage(node ast.Node, block *Block) {
	lines := node.Lines().Sliced(0, node.Lines().Len())
	if p.isTable(node) {
		for _, row := range lines {
			line := p.lineAt(row.Start)
			p.Passages = append(p.Passages, &Passage{Span: Span{line, line}, Text: retro.OneLine(string(row.Value(p.source))), Section: p.section(), Fixed: true})
		}
		p.addReferences(node, "")
		return
	}
	passage := &Passage{
		Span: Span{p.lineAt(lines[0].Start), p.lineAt(lines[len(lines)-1].Start)},
		Text: p.text(node), Section: p.section(),
	}
	passage.marker = string(p.source[p.starts[passage.First-1]:lines[0].Start])
	passage.Fixed = p.isManaged(passage.First) || strings.Contains(passage.marker, ">")
	if item, ok := node.Parent().(*ast.ListItem); ok && node.PreviousSibling() == nil {
		passage.hasChildren = node.NextSibling() != nil
		list := item.Parent()
		if lead := list.PreviousSibling(); lead != nil && (lead.Kind() == ast.KindParagraph || lead.Kind() == ast.KindTextBlock) {
			passage.Lead = p.text(lead)
		} else if opening := tagLine().FindStringSubmatch(p.line(p.firstLine(list) - 1)); opening != nil {
			passage.Lead = opening[2] + ":"
		}
		if list.Parent().Kind() == ast.KindDocument {
			block.Items = append(block.Items, passage)
		}
	}
	p.Passages = append(p.Passages, passage)
	p.addReferences(node, passage.Lead+" "+passage.Text)
}

// addReferences gives each reference the context, or its own line where that is empty.
func (p *parser) addReferences(node ast.Node, context string) {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		switch child := child.(type) {
		case *ast.CodeSpan:
			var code strings.Builder
			for part := child.FirstChild(); part != nil; part = part.NextSibling() {
				code.Write(part.(*ast.Text).Value(p.source))
			}
			p.refer(CodeSpan, retro.OneLine(code.String()), child.Pos(), context)
		case *ast.Link:
			p.refer(Link, string(child.Destination), child.Pos(), context)
		default:
			p.addReferences(child, context)
		}
	}
}

func (p *parser) refer(kind ReferenceKind, text string, offset int, context string) {
	line := p.lineAt(offset)
	if context == "" {
		context = p.line(line)
	}
	p.References = append(p.References, Reference{Kind: kind, Text: text, Line: line, Context: context, Section: p.section()})
}

func (p *parser) text(node ast.Node) string {
	return retro.OneLine(string(node.Lines().Value(p.source)))
}

// isTable looks for the row of dashes under a table's head.
func (p *parser) isTable(node ast.Node) bool {
	return slices.ContainsFunc(node.Lines().Sliced(0, node.Lines().Len()), func(segment text.Segment) bool {
		row := string(segment.Value(p.source))
		return strings.Contains(row, "|") && strings.Contains(row, "-") && strings.Trim(row, "|-: \t\n") == ""
	})
}
