package lint

import "fmt"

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
