package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// bullets lists the items of the file's own bullet lists.
func (d *Doc) bullets() []*Passage {
	var items []*Passage
	for _, section := range d.Sections {
		for _, block := range section.Blocks {
			if block.Kind == Bullets && !block.Managed {
				items = append(items, block.Items...)
			}
		}
	}
	return items
}

func (d *Doc) bullet() string {
	if items := d.bullets(); len(items) > 0 {
		if marker := strings.TrimLeft(items[len(items)/2].marker, " "); strings.TrimSpace(marker) != "" {
			return marker
		}
	}
	return "- "
}

// topLevel is the heading level of the file's main sections, below a title if it has one.
func (d *Doc) topLevel() int {
	var levels []int
	for _, section := range d.Sections[min(2, len(d.Sections)):] {
		if !section.Managed {
			levels = append(levels, section.Level)
		}
	}
	if len(levels) == 0 {
		return 2
	}
	return slices.Min(levels)
}

// punctuate drops the full stop where most of the neighbours have none, unless the last two have one.
func punctuate(text string, neighbours []*Passage) string {
	balance := 0
	for _, item := range neighbours {
		switch {
		case endsSentence(item.Text):
			balance++
		case !strings.HasSuffix(item.Text, ":"):
			balance--
		}
	}
	if last := len(neighbours) - 1; last > 0 && endsSentence(neighbours[last].Text) && endsSentence(neighbours[last-1].Text) {
		return text
	}
	if balance < 0 && !strings.HasSuffix(text, "..") {
		return strings.TrimSpace(strings.TrimSuffix(strings.TrimSuffix(text, "."), "。"))
	}
	return text
}

func endsSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, `*_")`))
	return strings.ContainsRune(".!?。", last)
}

// widthFor is the column at which the file wraps, or 0 if it does not, or if one of the neighbours ignores it.
func (d *Doc) widthFor(neighbours []*Passage) int {
	var broken []int
	for _, passage := range d.Passages {
		for n := passage.First; n < passage.Last; n++ {
			if line := d.line(n); !passage.Fixed && width(line) >= 60 && !endsSentence(line) {
				broken = append(broken, width(line))
			}
		}
	}
	if len(broken) < 2 {
		return 0
	}
	slices.Sort(broken)
	limits := []int{72, 80, 90, 100, 110, 120}
	at, _ := slices.BinarySearch(limits, broken[(len(broken)-1)*9/10])
	if at == len(limits) {
		return 0
	}
	ignores := func(passage *Passage) bool {
		return !passage.Fixed && passage.First == passage.Last && width(d.line(passage.First)) > limits[at]+10 && !strings.Contains(passage.Text, "://")
	}
	unwrapped := slices.DeleteFunc(slices.Clone(d.Passages), func(passage *Passage) bool { return !ignores(passage) })
	if len(unwrapped) >= len(broken) || slices.ContainsFunc(neighbours, ignores) {
		return 0
	}
	return limits[at]
}

// wrap breaks text after marker into lines of at most limit columns; 0 is no limit.
func wrap(marker, text string, limit int) []string {
	var lines []string
	for i, word := range unbreakable(text) {
		last := len(lines) - 1
		switch {
		case i == 0:
			lines = append(lines, marker+word)
		case limit > 0 && width(lines[last])+1+width(word) > limit:
			lines = append(lines, indent(marker)+word)
		default:
			lines[last] += " " + word
		}
	}
	return lines
}

// unbreakable splits text where a line may end: not in a code span, nor before a word that could open a block.
func unbreakable(text string) []string {
	var words []string
	inCode := false
	for word := range strings.FieldsSeq(text) {
		first, _ := utf8.DecodeRuneInString(word)
		opensBlock := !unicode.IsLetter(first) && first != '(' && first != '"' && (first != '`' || strings.HasPrefix(word, "``"))
		if len(words) > 0 && (inCode || opensBlock || strings.HasSuffix(words[len(words)-1], `\`)) {
			words[len(words)-1] += " " + word
		} else {
			words = append(words, word)
		}
		inCode = inCode != (strings.Count(word, "`")%2 == 1)
	}
	return words
}

func indent(marker string) string {
	return strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, marker)
}

func width(line string) int { return utf8.RuneCountInString(line) }
