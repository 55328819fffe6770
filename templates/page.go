package templates

import _ "embed"

// Page is the html/template of an audit; its data is a page.Page.
//
//go:embed page.html
var Page string
