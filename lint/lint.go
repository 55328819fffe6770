// Package lint checks a repository's agent files, and each change to them. Its rules are pure, and one a file.
package lint

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"harness/route"
	"harness/route/markdown"
)

// Problem is one finding. Line is 0 where it concerns a whole file.
type Problem struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Rule    string `json:"rule"`
	Message string `json:"message"`

	// subject tells the problem from others of its rule and file, whatever its line.
	subject string
	// excess is how far a budget is passed, where more is a new problem.
	excess int
}

func (p Problem) String() string {
	place := p.Path
	if p.Line > 0 {
		place = route.Place{Path: p.Path, Line: p.Line}.String()
	}
	return fmt.Sprintf("%s: %s (%s)", place, p.Message, p.Rule)
}

// Subject is what the problem is about, such as the path or the task that is gone.
func (p Problem) Subject() string { return p.subject }

// survey is the files to check.
type survey struct {
	repo route.Repo
	// dirs are the folders whose chains of instructions count.
	dirs []string
	// instructions and skills are checked; neighbours are the instruction files that they are compared with.
	instructions, skills, neighbours []*route.Document
	// settled are the paths and commands that need no check, which can read every path of the repository.
	settled map[string]bool
}

func (s survey) documents() []*route.Document { return slices.Concat(s.instructions, s.skills) }

// unsettled returns the references that need a check.
func (s survey) unsettled(references []markdown.Reference) []markdown.Reference {
	return slices.DeleteFunc(slices.Clone(references), func(reference markdown.Reference) bool { return s.settled[reference.Text] })
}

func (s survey) problems() []Problem {
	return slices.Concat(encodings(s), sizes(s), frontMatter(s), duplicates(s), missingPaths(s), missingTasks(s), brokenLinks(s), badGuards(s))
}

// newSurvey takes the agent files on the way down to dirs whose paths pass keep.
func newSurvey(repo route.Repo, dirs []string, keep func(name string) bool) survey {
	s := survey{repo: repo, dirs: append([]string{"."}, dirs...), neighbours: route.InstructionFiles(repo, dirs...)}
	for _, doc := range s.neighbours {
		if keep(doc.Path) {
			s.instructions = append(s.instructions, doc)
		}
	}
	for _, name := range route.SkillPaths(repo) {
		if keep(name) && !slices.ContainsFunc(s.instructions, func(doc *route.Document) bool { return doc.Path == name }) {
			if doc := repo.Document(name); doc != nil {
				s.skills = append(s.skills, doc)
			}
		}
	}
	return s
}

func wholeSurvey(repo route.Repo) survey {
	return newSurvey(repo.Cached(), route.InstructionDirs(repo), func(string) bool { return true })
}

// Check lists the problems of all agent files, in order of file and line, and says how many files it read.
func Check(repo route.Repo) (problems []Problem, files int) {
	s := wholeSurvey(repo)
	problems = s.problems()
	for _, doc := range s.documents() {
		problems = append(problems, secrets(doc.Path, doc.Content)...)
	}
	return inOrder(problems), len(s.documents())
}

// Missing is the part of Check that finds the paths and tasks that are named and gone.
func Missing(repo route.Repo) []Problem {
	s := wholeSurvey(repo)
	return inOrder(slices.Concat(missingPaths(s), missingTasks(s)))
}

func inOrder(problems []Problem) []Problem {
	slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line)) })
	return problems
}

// Gate lists the problems that block a change: those that it adds to the repository.
func Gate(repo route.Repo, change route.Change) []Problem {
	repo = repo.Cached()
	if problems := outsideTarget(repo, change); len(problems) > 0 {
		return problems
	}
	edited, paths := repo.With(change.Edits...), change.Paths()
	problems := slices.Concat(missingEvidence(change), removedEnforcement(change))
	var dirs []string
	for _, edit := range route.Merge(change.Edits) {
		dirs = append(dirs, path.Dir(edit.Path))
		problems = append(problems, addedSecrets(edit)...)
	}
	dirs = append(dirs, chainsAtRisk(edited, paths)...)
	settled := referencesIn(repo, paths)
	isEdited := func(name string) bool { return slices.Contains(paths, name) }
	problemsOf := func(repo route.Repo) []Problem {
		s := newSurvey(repo, dirs, isEdited)
		s.settled = settled
		return s.problems()
	}
	if after := problemsOf(edited); len(after) > 0 {
		problems = append(problems, added(problemsOf(repo), after)...)
	}
	return problems
}

// referencesIn returns what the named files refer to.
func referencesIn(repo route.Repo, names []string) map[string]bool {
	texts := map[string]bool{}
	for _, name := range names {
		if doc := repo.Document(name); doc != nil {
			for _, reference := range slices.Concat(doc.References, doc.Imports()) {
				texts[reference.Text] = true
			}
		}
	}
	return texts
}

// added returns the problems of after that have no counterpart in before.
func added(before, after []Problem) []Problem {
	return slices.DeleteFunc(after, func(p Problem) bool {
		at := slices.IndexFunc(before, func(old Problem) bool {
			return old.Rule == p.Rule && old.Path == p.Path && old.subject == p.subject && old.excess >= p.excess
		})
		if at >= 0 {
			before = slices.Delete(before, at, at+1)
		}
		return at >= 0
	})
}
