// Package markdown outlines a Markdown file and edits it by splicing lines, so that every other byte stays.
package markdown

import (
	"strings"
)

const byteOrderMark = "\ufeff"

// Doc is a parsed file. Lines count from 1.
type Doc struct {
	// FrontMatter is the YAML between the opening pair of "---" lines.
	FrontMatter string
	// Sections start with the text before any heading, which has level 0.
	Sections []*Section
	Passages []*Passage
	// References are the code spans, links and lines of shell blocks.
	References []Reference
	// Unread says why no more than the front matter was read, and what to do about it.
	Unread error

	bom   string
	lines []string
	// unclosed is the code fence or comment that takes in the rest of the file, if any.
	unclosed struct {
		what string
		line int
	}
}

// Span is a run of lines, both ends included.
type Span struct{ First, Last int }

// Section is a heading and the blocks up to the next one. Its span is the heading's.
type Section struct {
	Span
	Title  string
	Level  int
	Parent *Section
	Blocks []*Block
	// Managed is true if a tool rewrites the heading.
	Managed bool
}

// Kind is what a block holds.
type Kind int

// The kinds. Other is what a reader does not see as content: comments, tags, rulers and link definitions.
const (
	Other Kind = iota
	Paragraph
	Bullets
	Steps
	// Verbatim is code, a table or a quotation.
	Verbatim
)

// Block is one top-level block.
type Block struct {
	Span
	Kind Kind
	// Items are a list's own items, without those nested in them.
	Items []*Passage
	// Managed is true between the markers of a tool that rewrites the block.
	Managed bool
}

// Passage is a paragraph, the text of a list item, or a row of a table.
type Passage struct {
	Span
	// Text is the source as one line, without the list marker.
	Text string
	// Lead is the text that introduces the passage's list: the parent item, or the paragraph or tag before.
	Lead    string
	Section *Section
	// Fixed is true where an edit is not safe: in a table, a quotation or a managed block.
	Fixed bool

	marker      string // what precedes the text on its first line
	hasChildren bool
}

// ReferenceKind is how a reference is written.
type ReferenceKind int

// The kinds of reference.
const (
	CodeSpan ReferenceKind = iota
	Link
	ShellLine
)

// Reference is text that may name a file or a command.
type Reference struct {
	Kind ReferenceKind
	Text string
	Line int
	// Context is the passage or code block that holds the reference.
	Context string
	Section *Section
}

// Lines counts the file's lines.
func (d *Doc) Lines() int { return len(d.lines) }

// line returns a line without its line end, and "" beyond the file.
func (d *Doc) line(n int) string {
	if n < 1 || n > len(d.lines) {
		return ""
	}
	return strings.TrimRight(d.lines[n-1], "\r\n")
}

func (d *Doc) isBlank(n int) bool { return strings.TrimSpace(d.line(n)) == "" }

// IsItem reports whether the passage opens an item of a list.
func (p *Passage) IsItem() bool { return strings.Trim(p.marker, " \t>") != "" }

// IsStep reports whether the passage opens an item of a numbered list.
func (p *Passage) IsStep() bool { return strings.ContainsAny(p.marker, ".)") }
