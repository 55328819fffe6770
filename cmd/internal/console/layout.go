package console

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// Table prints rows in aligned columns.
func (c *Console) Table(rows [][]string) {
	var table strings.Builder
	writer := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(writer, strings.Join(row, "\t"))
	}
	_ = writer.Flush() // a strings.Builder does not fail
	for line := range strings.Lines(table.String()) {
		c.Linef("%s", strings.TrimRight(line, " \n"))
	}
}

// Diff prints a unified diff in colour.
func (c *Console) Diff(diff string) {
	for line := range strings.Lines(diff) {
		line = strings.TrimSuffix(line, "\n")
		switch {
		case strings.HasPrefix(line, "+++ "), strings.HasPrefix(line, "--- "), strings.HasPrefix(line, "diff "):
			c.Styledf(Bold, "%s", line)
		case strings.HasPrefix(line, "+"):
			c.Styledf(Green, "%s", line)
		case strings.HasPrefix(line, "-"):
			c.Styledf(Red, "%s", line)
		case strings.HasPrefix(line, "@@"):
			c.Styledf(Cyan, "%s", line)
		default:
			c.Linef("%s", line)
		}
	}
}

// Bar draws how far done has come towards total.
func Bar(done, total int) string {
	const width = 20
	filled := min(width, width*done/max(total, 1))
	return "[" + strings.Repeat("#", filled) + strings.Repeat("-", width-filled) + "]"
}

// Step shows progress: as one line that is redrawn on a terminal, and elsewhere as a line for each tenth.
func (c *Console) Step(done, total int, what string) {
	line := fmt.Sprintf("%s %d of %d %s", Bar(done, total), done, total, what)
	switch {
	case c.Interactive && done < total:
		fmt.Fprint(c.Err, line, "\r")
	case 10*done/total != 10*(done-1)/total:
		c.Progressf("%s", line)
	}
}
