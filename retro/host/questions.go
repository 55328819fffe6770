package host

import (
	"slices"
	"strings"

	"harness/retro/session"
)

// Questions is what an agent asked the person, as far as the options that it offered.
type Questions []struct {
	Several bool `json:"multiSelect"`
	Options []struct {
		Label string `json:"label"`
	} `json:"options"`
}

// Asked returns the questions among a tool's arguments.
func (in *Input) Asked() (questions Questions) {
	_ = session.Decode(in.Questions, &questions) // without options, every answer is the person's own
	return questions
}

// Own returns what the person wrote in the answers. An option that was merely picked is the agent's wording.
func (q Questions) Own(answers ...string) string {
	var own []string
	for _, answer := range answers {
		rest, several := ", "+answer+", ", false
		for _, question := range q {
			several = several || question.Several
			for _, option := range question.Options {
				rest = strings.Replace(rest, ", "+option.Label+", ", ", ", 1)
			}
		}
		if rest = strings.Trim(rest, ", "); several || rest == "" { // otherwise "Yes, but…" is one sentence
			answer = rest
		}
		if answer != "" && !slices.Contains(own, answer) {
			own = append(own, answer)
		}
	}
	return strings.Join(own, "\n")
}
