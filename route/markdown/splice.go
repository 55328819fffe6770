package markdown

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"harness/retro"
)

// ErrUnsafe means that an edit would not read as intended.
var ErrUnsafe = errors.New("the text would not stand on its own there")

// AddItem adds text to the end of a list, in the list's style.
func (d *Doc) AddItem(list *Block, text string) ([]byte, error) {
	last := list.Items[len(list.Items)-1]
	text = punctuate(text, list.Items)
	lines := wrap(nextMarker(list), text, d.widthFor(list.Items))
	if len(list.Items) > 1 && d.isBlank(last.First-1) {
		lines = slices.Insert(lines, 0, "")
	}
	return d.insert(list.Last, lines, text)
}

// AddToSection adds text after a section's own content: as a bullet, or as a paragraph where the section is prose or
// where a bullet would join a list of something else.
func (d *Doc) AddToSection(section *Section, text string) ([]byte, error) {
	after, kind := section.Last, Other
	for _, block := range section.Blocks {
		// What follows a bold label belongs to it, as it would to a heading.
		if label := strings.TrimRight(d.line(block.First), ": \r\n"); block.Managed || block.First == block.Last && isBold(label) {
			break
		}
		if block.Kind != Other {
			after, kind = block.Last, block.Kind
		}
	}
	marker := d.bullet()
	if kind == Bullets || slices.ContainsFunc(section.Blocks, func(b *Block) bool { return b.Kind == Paragraph }) {
		marker = ""
	} else {
		text = punctuate(text, d.bullets())
	}
	return d.insertBlock(after, wrap(marker, text, d.widthFor(nil)), text)
}

func isBold(text string) bool {
	return strings.HasPrefix(text, "**") && strings.HasSuffix(text, "**") && strings.Count(text, "**") == 2
}

// AddSection adds a section with one bullet to the end of the file.
func (d *Doc) AddSection(title, text string) ([]byte, error) {
	text = punctuate(text, d.bullets())
	return d.insertBlock(d.lastContent(), append(d.heading(title), wrap(d.bullet(), text, d.widthFor(nil))...), text)
}

// AddProcedure adds a section with an introduction and numbered steps to the end of the file.
func (d *Doc) AddProcedure(title, intro string, steps []string) ([]byte, error) {
	lines := slices.Concat(d.heading(title), wrap("", intro, d.widthFor(nil)), []string{""}, Numbered(steps))
	return d.insertBlock(d.lastContent(), lines, append([]string{intro}, steps...)...)
}

// Numbered makes steps the lines of an ordered list.
func Numbered(steps []string) []string {
	lines := make([]string, len(steps))
	for i, step := range steps {
		lines[i] = strconv.Itoa(i+1) + ". " + step
	}
	return lines
}

func (d *Doc) heading(title string) []string {
	lines := []string{strings.Repeat("#", d.topLevel()) + " " + title}
	if last := d.Sections[len(d.Sections)-1]; last.Level == 0 || d.isBlank(last.Last+1) {
		lines = append(lines, "")
	}
	return lines
}

// ReplaceCode swaps the words old for text in code spans and shell blocks.
func (d *Doc) ReplaceCode(old, text string) []byte {
	lines := slices.Clone(d.lines)
	for _, reference := range d.References {
		swapped := strings.TrimSpace(strings.ReplaceAll(" "+reference.Text+" ", " "+old+" ", " "+text+" "))
		switch line := &lines[reference.Line-1]; {
		case strings.Contains(" "+reference.Text+" ", " "+text+" ") && !strings.Contains(old, text):
		case reference.Kind == CodeSpan:
			*line = strings.Replace(*line, "`"+reference.Text+"`", "`"+swapped+"`", 1)
		case reference.Kind == ShellLine:
			*line = strings.Replace(*line, reference.Text, swapped, 1)
		}
	}
	return []byte(d.bom + strings.Join(lines, ""))
}

// AddParagraph adds a line that must stay as it is, such as an import, to the end of the file.
func (d *Doc) AddParagraph(line string) ([]byte, error) {
	return d.insertBlock(d.lastContent(), []string{line}, line)
}

// Replace puts text in the place of old, which is all or part of the passage. Empty text removes old.
func (d *Doc) Replace(passage *Passage, old, text string) ([]byte, error) {
	start := strings.Index(passage.Text, old)
	if start < 0 || old == "" || passage.Fixed {
		return nil, ErrUnsafe
	}
	if old == passage.Text && text == "" {
		return d.remove(passage)
	}
	if strings.HasSuffix(passage.Text, old) && !endsSentence(old) {
		text = strings.TrimSuffix(text, ".")
	}
	// Only the lines that hold old are written again.
	touched, from, to := passage.Span, 0, len(passage.Text)
	for line, offset := passage.First, 0; line <= passage.Last; line++ {
		content := d.line(line)
		if line == passage.First {
			content = content[len(passage.marker):]
		}
		end := offset + len(retro.OneLine(content))
		if offset <= start {
			touched.First, from = line, offset
		}
		if end >= start+len(old) {
			touched.Last, to = line, min(end, len(passage.Text))
			break
		}
		offset = end + 1
	}
	kept := retro.OneLine(passage.Text[from:start] + text + passage.Text[start+len(old):to])
	if kept == "" && touched.First == passage.First {
		touched.Last, kept = passage.Last, retro.OneLine(passage.Text[to:])
	}
	marker := passage.marker
	if touched.First > passage.First {
		marker = indent(marker)
	}
	edited := d.splice(touched, wrap(marker, kept, d.widthFor([]*Passage{passage})))
	want := retro.OneLine(passage.Text[:start] + text + passage.Text[start+len(old):])
	return d.confirm(edited, passage, want)
}

func (d *Doc) remove(passage *Passage) ([]byte, error) {
	if passage.hasChildren {
		return nil, fmt.Errorf("other lines depend on it: %w", ErrUnsafe)
	}
	span := passage.Span
	if d.isBlank(span.First-1) && d.isBlank(span.Last+1) && span.First > 1 {
		span.First--
	}
	return d.confirm(d.splice(span, nil), passage)
}

func (d *Doc) insertBlock(after int, lines []string, passages ...string) ([]byte, error) {
	if after > 0 {
		lines = slices.Insert(lines, 0, "")
	}
	if !d.isBlank(after + 1) {
		lines = append(lines, "")
	}
	return d.insert(after, lines, passages...)
}

func (d *Doc) insert(after int, lines []string, passages ...string) ([]byte, error) {
	if open := d.unclosed; open.line > 0 && after >= open.line {
		return nil, fmt.Errorf("the %s on line %d is never closed; close it", open.what, open.line)
	}
	return d.confirm(d.splice(Span{after + 1, after}, lines), nil, passages...)
}

// splice puts lines in the place of span, with the file's line ends, and keeps a missing last newline missing.
func (d *Doc) splice(span Span, lines []string) []byte {
	newline := "\n"
	if near := min(span.First, len(d.lines)) - 2; len(d.lines) > 0 && strings.HasSuffix(d.lines[max(near, 0)], "\r\n") {
		newline = "\r\n"
	}
	before, after := strings.Join(d.lines[:span.First-1], ""), strings.Join(d.lines[span.Last:], "")
	if before != "" && !strings.HasSuffix(before, "\n") {
		before += newline
	}
	for _, line := range lines {
		before += line + newline
	}
	if after == "" && len(d.lines) > 0 && !strings.HasSuffix(d.lines[len(d.lines)-1], "\n") {
		before = strings.TrimSuffix(before, newline)
	}
	return []byte(d.bom + before + after)
}

// confirm parses the result to see that its passages differ only by the one removed and those added.
func (d *Doc) confirm(edited []byte, removed *Passage, added ...string) ([]byte, error) {
	type entry struct {
		text  string
		fixed bool
	}
	balance := map[entry]int{}
	for _, passage := range d.Passages {
		if passage != removed {
			balance[entry{passage.Text, passage.Fixed}]++
		}
	}
	for _, text := range added {
		if text != "" {
			balance[entry{text: text}]++
		}
	}
	for _, passage := range Parse(edited).Passages {
		balance[entry{passage.Text, passage.Fixed}]--
	}
	for _, count := range balance {
		if count != 0 {
			return nil, ErrUnsafe
		}
	}
	return edited, nil
}

func (d *Doc) lastContent() int {
	last := len(d.lines)
	for last > 0 && d.isBlank(last) {
		last--
	}
	return last
}

// nextMarker repeats the last item's marker, or counts on from it where the list counts.
func nextMarker(list *Block) string {
	marker := list.Items[len(list.Items)-1].marker
	digits := strings.TrimRight(strings.TrimSpace(marker), ".)")
	number, err := strconv.Atoi(digits)
	if err != nil || len(list.Items) > 1 && marker == list.Items[0].marker {
		return marker
	}
	return strings.Replace(marker, digits, strconv.Itoa(number+1), 1)
}
