package host

import (
	"slices"
	"strings"

	"harness/retro/session"
)

// Questions is what an agent asked the person, as far as the options that it offered.
type Questions []struct {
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
		answer = ", " + answer + ", "
		for _, question := range q {
			for _, option := range question.Options {
				answer = strings.Replace(answer, ", "+option.Label+", ", ", ", 1)
			}
		}
		if answer = strings.Trim(answer, ", "); answer != "" && !slices.Contains(own, answer) {
			own = append(own, answer)
		}
	}
	return strings.Join(own, "\n")
}
