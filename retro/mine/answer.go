package mine

import "errors"

// Answer is what a model returns for a prompt. Nothing in it is trusted until Validate has seen it.
type Answer struct {
	Lessons []Proposal `json:"lessons"`
}

// Complete implements model.Answer.
func (a Answer) Complete() error {
	if a.Lessons == nil {
		return errors.New(`the answer has no "lessons" list`)
	}
	return nil
}

// Proposal is a lesson as a model words it. Only Rule and Quote are required; templates/miner.md explains the rest.
type Proposal struct {
	Rule     string   `json:"rule"`
	Quote    string   `json:"quote"`
	Also     []string `json:"also,omitempty"`
	Target   string   `json:"target,omitempty"`
	Scope    string   `json:"scope,omitempty"`
	Explicit *bool    `json:"explicit,omitempty"`
	Title    string   `json:"title,omitempty"`
	Section  string   `json:"section,omitempty"`
	Dir      string   `json:"dir,omitempty"`
	Skill    string   `json:"skill,omitempty"`
	Steps    []string `json:"steps,omitempty"`
	Action   string   `json:"action,omitempty"`
	Old      string   `json:"old,omitempty"`
	Repeats  string   `json:"repeats,omitempty"`
	SameAs   string   `json:"same_as,omitempty"`
	Check    Check    `json:"check,omitzero"`
}

// Check is a recipe as a model words it.
type Check struct {
	Kind    string   `json:"kind"`
	Value   string   `json:"value"`
	Instead string   `json:"instead,omitempty"`
	Name    string   `json:"name,omitempty"`
	Branch  string   `json:"branch,omitempty"`
	Paths   []string `json:"paths,omitempty"`
}
