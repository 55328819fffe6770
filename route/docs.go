package route

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"harness/retro"
	"harness/retro/provenance"
	"harness/route/markdown"
)

// docsChange adds the lesson where the repository keeps that kind of rule for people, and sends agents there.
func docsChange(repo Repo, lesson retro.Lesson) (Change, error) {
	d := newDraft(repo, lesson)
	if at, found := templateSpot(d.repo, lesson); found {
		d.because("The rule is about what a description must say, and %s is where authors tick that off.", at.doc.Path)
		err := d.apply(at.doc.edited(at.doc.AddItem(at.list, "[ ] "+d.line)))
		return d.change(retro.Docs), err
	}
	best := docsSpot(d.repo, lesson, d.line)
	if best.doc == nil {
		return Change{}, errors.New("no contributor guide or docs page keeps this kind of rule")
	}
	if err := d.apply(best.add(d.line, conventionsTitle)); err != nil {
		return Change{}, err
	}
	d.because("People need the rule as well as agents, and the repository keeps such rules at %s.", best)
	err := d.pointTo(best.doc, best.section)
	return d.change(retro.Docs), err
}

// docsSpot looks in the contributor guides, and in the docs pages whose names are on the lesson's subject. A page
// that neither they nor the instructions refer to is written for the product's users.
func docsSpot(repo Repo, lesson retro.Lesson, line string) spot {
	about, guides := subjectOf(line), guidePaths(repo)
	referrers := repo.appendDocuments(InstructionFiles(repo), guides...)
	var best spot
	for _, name := range slices.Concat(guides, markdownIn(repo, "docs", 1)) {
		named, narrows := about.read(skillName(name))
		isOnSubject := named >= topicFit && !narrows
		isReferredTo := slices.ContainsFunc(referrers, func(doc *Document) bool { return doc.mentions(name) })
		if (!isOnSubject || !isReferredTo) && !slices.Contains(guides, name) {
			continue
		}
		doc := repo.Document(name)
		if doc == nil || doc.editable() != nil {
			continue
		}
		candidate := bestSpot(doc, line, lesson.Section)
		if isOnSubject {
			candidate.fit += minFit
		}
		if candidate.fit > best.fit {
			best = candidate
		}
	}
	return best
}

// guidePaths lists the files that tell contributors how to work.
func guidePaths(repo Repo) []string {
	names := slices.Concat(markdownIn(repo, ".", 0), markdownIn(repo, ".github", 0), markdownIn(repo, "docs", 0))
	return slices.DeleteFunc(names, func(name string) bool {
		plain := strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(skillName(name)))
		switch plain {
		case "contributing", "codestyle", "conventions", "codingstandards", "codingstyle", "codingguidelines", "development", "hacking":
			return false
		case "style", "styleguide", "testing", "developing":
			return path.Dir(name) == "docs" // there they may be about using the product
		}
		return true
	})
}

// templateSpot finds the checklist of the pull request or issue template, for a rule about writing one.
func templateSpot(repo Repo, lesson retro.Lesson) (spot, bool) {
	terms := termsOf(lesson.Rule)
	var kind string
	switch {
	case retro.Shared(terms, termsOf("description describe body template checklist include link attach mention state")) == 0:
		return spot{}, false
	case retro.Shared(terms, termsOf("pr")) > 0:
		kind = "pull_request_template"
	case retro.Shared(terms, termsOf("issue bug")) > 0:
		kind = "issue_template"
	default:
		return spot{}, false
	}
	var best spot
	for _, name := range slices.Concat(markdownIn(repo, ".github", 1), markdownIn(repo, ".", 0), markdownIn(repo, "docs", 0)) {
		doc := repo.Document(name)
		if !strings.Contains(strings.ToLower(name), kind) || doc == nil {
			continue
		}
		for _, section := range doc.Sections {
			if !isChecklist(doc, section) {
				continue
			}
			for _, block := range section.Blocks {
				fit := float64(1 + retro.Shared(terms, termsOf(path.Base(name))))
				if len(block.Items) > 0 && strings.HasPrefix(block.Items[0].Text, "[ ]") && fit > best.fit {
					best = spot{doc, section, block, fit}
				}
			}
		}
	}
	return best, best.doc != nil
}

// isChecklist reports whether a section's boxes are duties of every author. Under "Type of change" they are choices,
// and below "New plugins" they are for some.
func isChecklist(doc *Document, section *markdown.Section) bool {
	return section.Level == 0 || strings.Contains(strings.ToLower(section.Title), "check") &&
		(isTitle(doc, section.Parent) || section.Parent == doc.Sections[1])
}

// pointTo sends agents to a document that they do not load, unless their instructions do so already.
func (d *draft) pointTo(doc *Document, section *markdown.Section) error {
	for _, instructions := range InstructionFiles(d.repo, d.dir) {
		if instructions.mentions(path.Base(doc.Path)) {
			d.because("%s refers agents to that file.", instructions.Path)
			return nil
		}
	}
	pointer := d.lesson
	pointer.Rule = "Follow " + provenance.Code(doc.Path) + "."
	if section != nil && !isTitle(doc, section) {
		pointer.Rule = fmt.Sprintf(`Follow the section "%s" of %s.`, section.Title, provenance.Code(doc.Path))
	}
	edits, err := instructionEdits(d.repo, pointer)
	if err != nil {
		return err
	}
	d.edits = append(d.edits, edits...)
	d.because("One line in %s sends agents there.", edits[0].Path)
	return nil
}
