package templates

import _ "embed" // for the scripts below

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
