package page

import (
	"bytes"
	"html/template"
	"strings"

	"harness/templates"
)

// HTML returns the page as one file that needs no script and no network.
func (p Page) HTML() ([]byte, error) {
	layout, err := template.New("page").Funcs(template.FuncMap{
		"spans":     func(text string) []string { return strings.Split(text, "`") },
		"odd":       func(n int) bool { return n%2 == 1 },
		"signature": func() string { return signature },
	}).Parse(templates.Page)
	if err != nil {
		return nil, err
	}
	var html bytes.Buffer
	err = layout.Execute(&html, p)
	return html.Bytes(), err
}
