package lint

import (
	"fmt"
	"strings"

	"harness/retro/redact"
	"harness/route"
)

// secrets reports where a file holds credentials, and never what they are.
func secrets(name string, content []byte) []Problem {
	var problems []Problem
	for _, found := range redact.Secrets(string(content)) {
		problems = append(problems, Problem{
			Path: name, Line: found.Line, Rule: "secret", subject: string(content[found.Start:found.End]),
			Message: fmt.Sprintf("this looks like a credential (%s); remove it and have it revoked", found.Kind),
		})
	}
	return problems
}

// addedSecrets reports the credentials that an edit brings. It scans the whole file only if the new lines hold one.
func addedSecrets(edit route.Edit) []Problem {
	if len(redact.Secrets(strings.Join(route.AddedLines(edit.Before, edit.After), "\n"))) == 0 {
		return nil
	}
	return added(secrets(edit.Path, edit.Before), secrets(edit.Path, edit.After))
}
