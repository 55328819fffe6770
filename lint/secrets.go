package lint

import (
	"fmt"
	"strings"

	"harness/route"
)

// secrets reports where a file holds credentials, and never what they are.
func secrets(name string, content []byte, find Secrets) []Problem {
	var problems []Problem
	for _, found := range find(string(content)) {
		problems = append(problems, Problem{
			Path: name, Line: found.Line, Rule: "secret", subject: string(content[found.Start:found.End]),
			Message: fmt.Sprintf("this looks like a credential (%s); remove it and have it revoked", found.Kind),
		})
	}
	return problems
}

// addedSecrets reports the credentials that an edit brings. It scans the whole file only if the new lines hold one.
func addedSecrets(edit route.Edit, find Secrets) []Problem {
	if len(find(strings.Join(route.AddedLines(edit.Before, edit.After), "\n"))) == 0 {
		return nil
	}
	return added(secrets(edit.Path, edit.Before, find), secrets(edit.Path, edit.After, find))
}
