package mine

import (
	"slices"

	"harness/retro"
)

// Known is what the repository and the ledger hold already. The zero value knows nothing.
type Known struct {
	Rules  []Rule
	Skills []Skill
	// Tasks are the commands that run the repository's tasks, such as "make test".
	Tasks   []string
	Earlier []Earlier
	Remarks []Remark
	// Exists reports whether the repository has a file or folder at a slash-separated path.
	Exists func(path string) bool
	// Mentions reports whether the repository's files hold the text. It is asked last, so it may be slow.
	Mentions func(text string) bool
	// ChosenMiner is true if the person chose who reads the prompt, which may then hold other agents' candidates.
	ChosenMiner bool
}

// Rule is a rule that is written down.
type Rule struct {
	// Place is the file and line, as in AGENTS.md:12.
	Place   string
	Heading string
	Text    string
}

// Skill is a skill, command or subagent file that the repository tracks.
type Skill struct {
	Name, Path, Description string
}

// Status is what became of an earlier lesson.
type Status string

// The statuses.
const (
	Candidate Status = "candidate"
	Proposed  Status = "proposed"
	Declined  Status = "declined"
)

// Earlier is a lesson from an earlier retro.
type Earlier struct {
	Lesson retro.Lesson
	Status Status
}

// MayShow reports whether evidence may go to a host's provider unasked: it is from that host's session, or from none.
func MayShow(evidence retro.Evidence, host string) bool {
	return evidence.Host == "" || evidence.Host == host
}

// shownTo lists the earlier lessons that a host's provider may see: those already published, and those that came
// from its own sessions.
func (k Known) shownTo(host string) []Earlier {
	return slices.DeleteFunc(slices.Clone(k.Earlier), func(e Earlier) bool {
		foreign := slices.ContainsFunc(e.Lesson.Evidence, func(evidence retro.Evidence) bool {
			return !MayShow(evidence, host) && (e.Status == Candidate || evidence.Quote != "")
		})
		return foreign && e.Status != Proposed && !k.ChosenMiner
	})
}

func (k Known) exists(path string) bool { return k.Exists != nil && k.Exists(path) }

func (k Known) mentions(text string) bool { return k.Mentions != nil && k.Mentions(text) }
