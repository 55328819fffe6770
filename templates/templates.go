// Package templates holds the text that is embedded in the binary.
package templates

import _ "embed"

// PullRequest is the text/template for the sections of a pull request; its data is the marker's entries.
//
//go:embed pullrequest.md
var PullRequest string

// The instructions for the models, and the JSON schemas of their answers. Each prompt starts with "[harness]", by
// which a saved session is known as harness's own call.
var (
	//go:embed miner.md
	Miner string
	//go:embed miner.schema.json
	MinerSchema string
	//go:embed auditor.md
	Auditor string
	//go:embed auditor.schema.json
	AuditorSchema string
)

// Switch is the text/template for the pull request that switches a category's auto-merge on or off.
//
//go:embed switch.md
var Switch string

// Workflow is the text/template, with [[ ]] as delimiters, for the GitHub Actions workflow that runs sync.
//
//go:embed workflow.yml
var Workflow string

// RetroSkill is the /retro skill. {{harness}} stands for the command that runs harness.
//
//go:embed retro-skill.md
var RetroSkill string

// OpenCodePlugin connects OpenCode's events to harness hook. PROGRAM stands for the executable, as a string.
//
//go:embed opencode-plugin.js
var OpenCodePlugin string

// The scripts of CI steps. They take a lesson's text from the environment only.
var (
	//go:embed ci/forbid-pattern.sh
	ForbidPattern string
	//go:embed ci/require-companion.sh
	RequireCompanion string
	// RequireFresh follows the command that generates the files.
	//go:embed ci/require-fresh.sh
	RequireFresh string
)

// GoPackages lists the import paths of Go's standard library, one a line.
//
//go:embed gopackages.txt
var GoPackages string

// BadExamples holds code that breaks a named rule, each under a line "-- LINTER RULE --".
//
//go:embed badexamples.txt
var BadExamples string

// Page is the html/template of an audit; its data is a page.Page.
//
//go:embed page.html
var Page string
