package route

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"harness/retro"
	"harness/retro/host"
	"harness/retro/provenance"
)

// draft is a change in the making. Its repository holds the edits made so far.
type draft struct {
	repo   Repo
	lesson retro.Lesson
	// dir is the folder of the instruction files that the lesson belongs in.
	dir string
	// line is the rule as it is written down.
	line string
	// holders are the files that have the rule.
	holders []*Document
	edits   []Edit
	reasons []string
	// replaced is the older text that the edits take out.
	replaced string
}

func newDraft(repo Repo, lesson retro.Lesson) *draft {
	d := &draft{repo: repo.Cached(), lesson: lesson, dir: ".", line: ruleLine(lesson.Rule)}
	d.repo.Hosts = agentsInUse(d.repo, lesson)
	chain := chainTo(lesson.Dir)
	if info, err := fs.Stat(repo.Tree, chain[len(chain)-1]); err == nil && !info.IsDir() {
		chain = chain[:len(chain)-1]
	}
	for _, dir := range chain {
		if slices.ContainsFunc(InstructionNames(), func(name string) bool { return repo.has(path.Join(dir, name)) }) {
			d.dir = dir
		}
	}
	// Above its own folder, a rule has to say where it holds.
	if dir := chain[len(chain)-1]; dir != d.dir && !strings.Contains(lesson.Rule, path.Base(dir)) {
		d.line = ruleLine("In " + provenance.Code(dir+"/") + ", " + lowerFirstWord(lesson.Rule))
	}
	return d
}

// agentsInUse leaves out an agent that has no part in the lesson and gets no instructions today: a settings folder
// alone is no reason to add a file for it.
func agentsInUse(repo Repo, lesson retro.Lesson) []host.Profile {
	return slices.DeleteFunc(slices.Clone(repo.Hosts), func(agent host.Profile) bool {
		return agent.Name != repo.Hosts[0].Name && len(Loaded(repo, agent, lesson.Dir)) == 0 && len(InstructionFiles(repo)) > 0 &&
			!slices.ContainsFunc(lesson.Evidence, func(e retro.Evidence) bool { return e.Host == agent.Name })
	})
}

// ruleLine makes a rule a sentence that is only text.
func ruleLine(rule string) string {
	line := provenance.Inline(rule)
	if last, _ := utf8.DecodeLastRuneInString(line); line != "" && !strings.ContainsRune(".!?:。！？", last) {
		line += "."
	}
	return line
}

func withoutFullStop(sentence string) string {
	if strings.HasSuffix(sentence, "...") {
		return sentence
	}
	return strings.TrimSuffix(sentence, ".")
}

// lowerFirstWord leaves alone what may be a name.
func lowerFirstWord(rule string) string {
	word, rest, _ := strings.Cut(rule, " ")
	if isDirective(word+" ") || word == "Do" {
		return strings.ToLower(word) + " " + rest
	}
	return rule
}

func (d *draft) apply(edit Edit, err error) error {
	if err == nil {
		d.edits, d.repo = append(d.edits, edit), d.repo.With(edit)
	}
	return err
}

func (d *draft) because(format string, args ...any) {
	d.reasons = append(d.reasons, fmt.Sprintf(format, args...))
}

func (d *draft) change(target retro.Target) Change {
	return Change{Lesson: d.lesson, Target: target, Reason: strings.Join(d.reasons, " "), Edits: Merge(d.edits), Replaced: d.replaced}
}
