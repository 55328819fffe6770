package templates

import _ "embed" // for the files that init writes

// RetroSkill is the /retro skill. {{harness}} stands for the command that runs harness.
//
//go:embed retro-skill.md
var RetroSkill string

// OpenCodePlugin connects OpenCode's events to harness hook. PROGRAM stands for the executable, as a string.
//
//go:embed opencode-plugin.js
var OpenCodePlugin string
