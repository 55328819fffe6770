// Package host says what harness needs from a coding agent. Each agent is a package below this one, and
// package registry lists them.
package host

import "harness/retro/session"

// Profile is the fixed facts about an agent.
type Profile struct {
	// Name is used in flags, state and markers.
	Name  string
	Title string
	// SessionEnv are the variables that hold the session id in the agent's shell.
	SessionEnv []string
	// Instructions are the files that the agent always loads where they exist.
	Instructions []string
	// Fallback is loaded only when none of Instructions exists.
	Fallback string
	// Imports is true if a line "@path" in an instruction file loads that file.
	Imports bool
	// LocalInstructions is an untracked file that counts as one of Instructions.
	LocalInstructions string
	// RuleDirs are folders of further instruction files.
	RuleDirs []string
	// SkillDirs are the folders in which the agent finds a repository's skills.
	SkillDirs []string
	// PersonalInstructions is the person's own instruction file, relative to the home folder.
	PersonalInstructions string
}

// Host reads one agent's history. Hooks and headless calls are further interfaces that a Host may implement.
type Host interface {
	Profile() Profile
	// Recognises reports whether a record is in this host's format, and in no other's.
	Recognises(record Shape) bool
	// Describe returns the session in the file at path. The id chooses among several, as in a database.
	Describe(path, id string) (session.Ref, error)
	// Discover lists the main sessions in the agent's own store that pass the filter.
	Discover(filter Filter) ([]session.Ref, error)
	// Read calls visit for each event that the query asks for, in order.
	Read(ref session.Ref, query session.Query, visit func(session.Event)) (session.Coverage, error)
}
