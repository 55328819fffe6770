package route

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"harness/retro/host"
	"harness/route/markdown"
)

// home picks the one file for the rule: AGENTS.md if it is in use, else the best spot in the files that the session's
// agent loads. It has no document if AGENTS.md has to be made.
func (d *draft) home() (spot, error) {
	shared := d.repo.Document(path.Join(d.dir, sharedInstructions))
	var own []*Document
	for _, agent := range d.repo.Hosts {
		docs := d.ownFiles(agent)
		if len(docs) == 0 && !agent.Imports && shared == nil {
			return spot{}, nil
		}
		if own == nil {
			own = docs
		}
	}
	if shared != nil && (own == nil || shared.in(own)) {
		own = d.behindPointers([]*Document{shared})
	}
	return d.bestAmong(own)
}

// bestAmong prefers the first file, unless a file that it loads is about the rule's very topic, or holds the only list of rules.
func (d *draft) bestAmong(docs []*Document) (spot, error) {
	var best spot
	var refusal error
	for _, doc := range docs {
		if sources := generatorSources(d.repo, doc); len(sources) > 0 {
			doc = d.repo.Document(sources[0])
		}
		if err := doc.editable(); err != nil {
			refusal = cmp.Or(refusal, err)
			continue
		}
		candidate := bestSpot(doc, d.line, d.lesson.Section)
		if best.doc == nil || candidate.fit > max(best.fit, topicFit) ||
			best.section == nil && candidate.list != nil && !isTitle(doc, candidate.section) && doc.in(WithImports(d.repo, best.doc)) {
			best = candidate
		}
	}
	if best.doc == nil {
		return best, refusal
	}
	return best, nil
}

// ownFiles lists the files of the draft's folder that can take a rule for an agent.
func (d *draft) ownFiles(agent host.Profile) []*Document {
	docs := Loaded(d.repo, agent, d.dir)
	if d.dir != "." {
		above := Loaded(d.repo, agent, path.Dir(d.dir))
		docs = slices.DeleteFunc(docs, func(doc *Document) bool { return doc.in(above) })
	}
	return d.behindPointers(slices.DeleteFunc(docs, func(doc *Document) bool {
		return isConditional(doc) || strings.HasPrefix(strings.ToUpper(path.Base(doc.Path)), "README")
	}))
}

// isConditional reports whether a rule file applies only to some paths or on request.
func isConditional(doc *Document) bool {
	return !strings.Contains(doc.FrontMatter, "alwaysApply: true") &&
		slices.ContainsFunc([]string{"paths:", "globs:", "applyTo:", "alwaysApply:"}, func(key string) bool { return strings.Contains(doc.FrontMatter, key) })
}

// behindPointers puts, in the place of a file that only sends its reader elsewhere, the file that it names.
func (d *draft) behindPointers(docs []*Document) []*Document {
	var result []*Document
	for _, doc := range docs {
		if target := pointee(d.repo, doc); target != nil {
			doc = target
		}
		if !doc.in(result) {
			result = append(result, doc)
		}
	}
	return result
}

// pointee returns the instruction file that doc stands in for, if doc says little else.
func pointee(repo Repo, doc *Document) *Document {
	const maxBytes = 600
	if len(doc.Content) > maxBytes || slices.ContainsFunc(doc.Passages, (*markdown.Passage).IsItem) {
		return nil
	}
	var names []string
	for _, name := range InstructionNames() {
		if doc.mentions(name) {
			names = append(names, path.Join(path.Dir(doc.Path), name), name)
		}
	}
	for _, imported := range doc.Imports() {
		names = append(names, imported.Text)
	}
	for _, target := range repo.appendDocuments(nil, names...) {
		// A nested file that refers to the top one still has rules of its own.
		if target.Path != doc.Path && !strings.HasPrefix(path.Base(target.Path), "README") &&
			(path.Dir(target.Path) != "." || path.Dir(doc.Path) == "." || strings.HasPrefix(doc.Path, ".")) {
			return target
		}
	}
	return nil
}
