package route

import (
	"errors"
	"path"
	"slices"
	"strings"

	"harness/retro"
	"harness/retro/provenance"
	"harness/route/markdown"
)

const conventionsTitle = "Conventions"

// agentsChange adds the lesson as one line of the instruction file.
func agentsChange(repo Repo, lesson retro.Lesson) (Change, error) {
	d := newDraft(repo, lesson)
	if err := d.addRule(); err != nil {
		return Change{}, err
	}
	return d.change(retro.Agents), nil
}

// instructionEdits adds the lesson's rule as one line that every agent in use loads.
func instructionEdits(repo Repo, lesson retro.Lesson) ([]Edit, error) {
	change, err := agentsChange(repo, lesson)
	return change.Edits, err
}

func (d *draft) addRule() error {
	if d.line == "" {
		return errors.New("the lesson has no rule")
	}
	home, err := d.home()
	if err != nil {
		return err
	}
	if d.dir != "." {
		d.because("The rule is about %s/, which has instructions of its own.", d.dir)
	}
	if home.doc == nil {
		err = d.createShared()
	} else {
		err = d.addAt(home)
	}
	if err != nil {
		return err
	}
	return d.reach(d.repo.Hosts)
}

// addAt writes the rule at a spot, and in each file that is kept as a copy of that one.
func (d *draft) addAt(home spot) error {
	others := InstructionFiles(d.repo, d.dir)
	if err := d.write(home); err != nil {
		return err
	}
	readers, when := d.readers(home.doc), "in every session"
	if d.dir != "." {
		when = "for work in that folder"
	}
	switch {
	case readers == "":
		d.because("The agents' instructions are kept in %s, so the rule goes to %s.", home.doc.Path, home)
	case home.section == nil:
		d.because("The rule goes to a list of conventions in %s, which is loaded by %s %s.", home.doc.Path, readers, when)
	default:
		d.because("The rule goes to %s, which is loaded by %s %s.", home, readers, when)
	}
	for _, other := range others {
		switch {
		case slices.Contains(generatorSources(d.repo, other), home.doc.Path):
			d.holders = append(d.holders, other)
			d.because("%s is generated from it and has to be generated again.", other.Path)
		case other.Path != home.doc.Path && areTwins(other, home.doc) && other.editable() == nil && !other.in(d.holders):
			if err := d.write(bestSpot(other, d.line, d.lesson.Section)); err != nil {
				return err
			}
			d.because("%s is kept as its copy and gets the same line.", other.Path)
		}
	}
	return nil
}

func (d *draft) write(at spot) error {
	d.holders = append(d.holders, at.doc)
	return d.apply(at.add(d.line, conventionsTitle))
}

// readers names the agents in use that load a file.
func (d *draft) readers(doc *Document) string {
	var titles []string
	for _, agent := range d.repo.Hosts {
		if doc.in(Loaded(d.repo, agent, d.dir)) {
			titles = append(titles, agent.Title)
		}
	}
	return strings.Join(titles, " and ")
}

// areTwins reports whether two files of one folder share nearly all their text.
func areTwins(a, b *Document) bool {
	shared := sharedPassages(a, b)
	return path.Dir(a.Path) == path.Dir(b.Path) && shared > 0 && 5*shared >= 4*max(len(a.Passages), len(b.Passages))
}

func sharedPassages(a, b *Document) int {
	shared := 0
	for _, passage := range a.Passages {
		if slices.ContainsFunc(b.Passages, func(other *markdown.Passage) bool { return other.Text == passage.Text }) {
			shared++
		}
	}
	return shared
}

// createShared starts AGENTS.md with the rule. It names the older instructions, which it would hide from agents
// that fall back on them.
func (d *draft) createShared() error {
	name, older := path.Join(d.dir, sharedInstructions), ""
	for _, other := range InstructionNames() {
		if d.repo.has(path.Join(d.dir, other)) && older == "" {
			older = "The instructions in " + provenance.Code(other) + " apply too.\n\n"
		}
	}
	if err := d.apply(newDocument(d.repo, name, "# Instructions for coding agents\n\n"+older+"## "+conventionsTitle+"\n\n- "+d.line+"\n")); err != nil {
		return err
	}
	d.holders = append(d.holders, d.repo.Document(name))
	d.because("There is no %s yet, the file that most agents load in every session, so the rule starts one.", name)
	return nil
}
