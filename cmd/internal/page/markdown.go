package page

import (
	"bytes"
	"fmt"
	"strings"

	"harness/retro/provenance"
)

// Markdown returns the page as Markdown, with its charts as tables.
func (p Page) Markdown() []byte {
	var m markdown
	m.block("# ", p.Title)
	m.block("", p.Lead)
	m.fields(p.Figures)
	for _, s := range p.Sections {
		m.block("## ", s.Heading)
		m.block("", s.Lead)
		m.fields(s.Fields)
		m.list(each(s.Items, provenance.Inline))
		for _, chart := range s.Charts {
			rows := [][]string{{chart.Title, ""}}
			for _, bar := range chart.Bars {
				rows = append(rows, []string{bar.Label, bar.Text})
			}
			m.table(rows)
		}
		m.table(s.Table)
		for _, card := range s.Cards {
			m.block("### ", card.Tag+": "+card.Title)
			m.block("", card.Text)
			m.fields(card.Fields)
		}
	}
	m.WriteString("<!-- " + signature + " -->\n")
	return m.Bytes()
}

type markdown struct{ bytes.Buffer }

func (m *markdown) block(prefix, text string) {
	if text != "" {
		m.WriteString(prefix + provenance.Inline(text) + "\n\n")
	}
}

func (m *markdown) list(items []string) {
	if len(items) > 0 {
		m.WriteString("- " + strings.Join(items, "\n- ") + "\n\n")
	}
}

func (m *markdown) fields(fields []Field) {
	var items []string
	for _, field := range fields {
		items = append(items, "**"+field.Name+":** "+provenance.Inline(field.Value))
	}
	m.list(items)
}

func (m *markdown) table(rows [][]string) {
	if len(rows) < 2 {
		return
	}
	for i, row := range rows {
		cells := each(row, func(cell string) string { return strings.ReplaceAll(provenance.Inline(cell), "|", `\|`) })
		fmt.Fprintf(m, "| %s |\n", strings.Join(cells, " | "))
		if i == 0 {
			m.WriteString(strings.Repeat("| --- ", len(row)) + "|\n")
		}
	}
	m.WriteString("\n")
}
