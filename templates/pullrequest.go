// Package templates holds the text that is embedded in the binary.
package templates

import _ "embed"

// PullRequest is the text/template for the sections of a pull request; its data is the marker's entries.
//
//go:embed pullrequest.md
var PullRequest string
