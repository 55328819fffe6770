package templates

import _ "embed"

// GoPackages lists the import paths of Go's standard library, one a line.
//
//go:embed gopackages.txt
var GoPackages string

// BadExamples holds code that breaks a named rule, each under a line "-- LINTER RULE --".
//
//go:embed badexamples.txt
var BadExamples string
