package page

import (
	"strings"

	"harness/cmd/internal/console"
	"harness/retro"
)

// Show prints the page, laid out for a terminal or as Markdown.
func (p Page) Show(con *console.Console, asMarkdown bool) error {
	if asMarkdown {
		_, err := con.Out.Write(p.Markdown())
		return err
	}
	p.Print(con)
	return nil
}

// Print writes the page to a terminal.
func (p Page) Print(con *console.Console) {
	con.Styledf(console.Bold, "%s", retro.OneLine(p.Title))
	con.Styledf(console.Dim, "%s", retro.OneLine(p.Lead))
	if len(p.Figures) > 0 {
		con.Linef("")
		printFields(con, "", p.Figures)
	}
	for _, section := range p.Sections {
		section.print(con)
	}
}

func (s Section) print(con *console.Console) {
	con.Styledf(console.Bold, "\n%s", s.Heading)
	if s.Lead != "" {
		con.Linef("%s", wrap("  ", s.Lead))
	}
	printFields(con, "  ", s.Fields)
	for _, item := range s.Items {
		con.Linef("%s", wrap("  - ", item))
	}
	for _, chart := range s.Charts {
		con.Styledf(console.Dim, "\n  %s", chart.Title)
		var rows [][]string
		for _, bar := range chart.Bars {
			rows = append(rows, []string{bar.Label, console.Bar(chart.Percent(bar), 100), bar.Text})
		}
		printTable(con, rows)
	}
	if len(s.Table) > 1 {
		con.Linef("")
		printTable(con, s.Table)
	}
	for _, card := range s.Cards {
		con.Styledf(console.Cyan, "\n%s", wrap("  ", card.Tag+": "+card.Title))
		con.Linef("%s", wrap("    ", card.Text))
		printFields(con, "    ", card.Fields)
	}
}

func printFields(con *console.Console, indent string, fields []Field) {
	width := 0
	for _, field := range fields {
		width = max(width, len(field.Name))
	}
	for _, field := range fields {
		con.Linef("%s", wrap(indent+field.Name+strings.Repeat(" ", width-len(field.Name)+2), field.Value))
	}
}

func printTable(con *console.Console, rows [][]string) {
	indented := make([][]string, len(rows))
	for i, row := range rows {
		indented[i] = append([]string{""}, each(row, retro.OneLine)...)
	}
	con.Table(indented)
}

func wrap(prefix, text string) string {
	const width = 100
	return retro.Wrap(prefix, text, width)
}

func each(texts []string, change func(string) string) []string {
	changed := make([]string, len(texts))
	for i, text := range texts {
		changed[i] = change(text)
	}
	return changed
}
