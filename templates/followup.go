package templates

import _ "embed" // for what sync publishes and runs in

// Switch is the text/template for the pull request that switches a category's auto-merge on or off.
//
//go:embed switch.md
var Switch string

// Workflow is the text/template, with [[ ]] as delimiters, for the GitHub Actions workflow that runs sync.
//
//go:embed workflow.yml
var Workflow string
