package host

import "harness/retro/session"

// NestedEnv is set to 1 in an agent that harness itself runs, so that its hooks do nothing.
const NestedEnv = "HARNESS_NESTED"

// HeadlessRole replaces an agent's own system prompt, which is long and about coding.
const HeadlessRole = "You analyse the text that you are given and answer with one JSON object. You have no tools."

// Headless is a Host whose program can answer one prompt on standard input, with the user's own login.
type Headless interface {
	Profile() Profile
	// HeadlessCall says how to run the program in dir, with tools, hooks and project files off. The provider is a
	// session.Ref's, or empty for the default.
	HeadlessCall(dir, provider, schema string) Invocation
	// HeadlessReply reads the program's standard output.
	HeadlessReply(stdout []byte) (Completion, error)
}

// Invocation is one run of a program in an empty folder.
type Invocation struct {
	Args []string
	Env  []string
	// Files are written to the folder first, by slash-separated name.
	Files map[string]string
}

// Completion is what a model answered, and what that cost.
type Completion struct {
	Text   string
	Tokens session.Tokens
}
