package lint

import "harness/retro"

// encodings finds files that agents, and the other rules, would read as noise or not at all.
func encodings(s survey) []Problem {
	var problems []Problem
	for _, doc := range s.documents() {
		if line := retro.NonTextLine(doc.Content); line > 0 {
			problems = append(problems, Problem{Path: doc.Path, Line: line, Rule: "encoding", Message: "the file is not UTF-8 text; save it as UTF-8"})
		} else if doc.Unread != nil {
			problems = append(problems, Problem{Path: doc.Path, Rule: "encoding", Message: "the file is not read, since " + doc.Unread.Error()})
		}
	}
	return problems
}
