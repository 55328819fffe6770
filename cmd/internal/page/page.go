// Package page lays out an analysis once, and writes it for a terminal, as Markdown or as HTML.
package page

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Page is a document. In all its text, backticks mark code and nothing else is markup.
type Page struct {
	Title, Lead string
	Figures     []Field
	Sections    []Section
}

// Section holds its parts in the order in which they are shown.
type Section struct {
	Heading, Lead string
	Fields        []Field
	Items         []string
	Charts        []Chart
	// Table starts with its header, and is left out if that is all.
	Table [][]string
	Cards []Card
}

// Field is a named value.
type Field struct{ Name, Value string }

// Card is a finding with its details.
type Card struct {
	Tag, Title, Text string
	Fields           []Field
}

// Chart compares values.
type Chart struct {
	Title string
	// Timeline is true if the bars follow each other in time.
	Timeline bool
	Bars     []Bar
}

// Bar is one value, with Text as it is written.
type Bar struct {
	Label, Text string
	Value       int64
}

// Percent is the size of a bar beside the largest.
func (c Chart) Percent(bar Bar) int {
	largest := int64(1)
	for _, other := range c.Bars {
		largest = max(largest, other.Value)
	}
	return int(100 * bar.Value / largest)
}

// signature ends every page, and tells a file that may be replaced from a person's own.
const signature = "Written by harness, which replaces this file when run again."

// Save writes a page's text to a file, unless that would replace one that harness did not write.
func Save(path string, content []byte) error {
	old, err := os.ReadFile(path)
	if err == nil && !bytes.Contains(old, []byte(signature)) {
		return fmt.Errorf("%s exists and harness did not write it: move it, or name another folder", path)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(content))
}
