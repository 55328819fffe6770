package route

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"harness/retro/host"
)

// reach makes each agent load the rule: by an import where that brings in nothing unasked, else by the same line in
// the agent's own file.
func (d *draft) reach(agents []host.Profile) error {
	for _, agent := range agents {
		if d.isReached(agent) {
			continue
		}
		var err error
		own := slices.DeleteFunc(d.ownFiles(agent), func(doc *Document) bool { return doc.in(d.holders) })
		switch holder := d.holders[0]; {
		case agent.Imports && (len(own) == 0 || d.isNew(holder)):
			err = d.addImport(agent, holder)
		case len(own) == 0:
			err = d.createShared()
		default:
			var at spot
			if at, err = d.bestAmong(own); err == nil {
				err = d.write(at)
				d.because("%s does not load %s, so the line also goes to %s.", agent.Title, holder.Path, at)
			}
		}
		if err != nil {
			return fmt.Errorf("the rule would not reach %s: %w", agent.Title, err)
		}
	}
	return nil
}

func (d *draft) isNew(doc *Document) bool {
	return slices.ContainsFunc(d.edits, func(edit Edit) bool { return edit.Path == doc.Path && edit.Before == nil })
}

func (d *draft) isReached(agent host.Profile) bool {
	loaded := Loaded(d.repo, agent, d.dir)
	if !agent.Imports {
		// Without imports, a file that says "read the other one" is all that a team can do.
		loaded = append(loaded, d.behindPointers(loaded)...)
	}
	// Older versions of an agent that imports lack the fallback, and an untracked file turns it off, so a new
	// AGENTS.md does not count on it.
	if agent.Imports && d.isNew(d.holders[0]) && slices.Equal(entryFiles(d.repo, agent, d.dir), []string{path.Join(d.dir, agent.Fallback)}) {
		return false
	}
	return slices.ContainsFunc(d.holders, func(holder *Document) bool { return holder.in(loaded) })
}

func (d *draft) addImport(agent host.Profile, holder *Document) error {
	name := path.Join(d.dir, entryNames(d.repo, agent)[0])
	if entries := entryFiles(d.repo, agent, d.dir); len(entries) > 0 && path.Base(entries[0]) != agent.Fallback {
		name = entries[0]
	}
	relative, err := filepath.Rel(path.Dir(name), holder.Path)
	if err != nil {
		return err
	}
	line := "@" + filepath.ToSlash(relative)
	entry := d.repo.Document(name)
	if entry == nil && isIgnored(d.repo, name) {
		d.because("The repository ignores %s; whoever keeps one needs the line `%s` in it.", name, line)
		return nil
	}
	d.because("%s is made to import %s, so that %s is sure to load it.", name, holder.Path, agent.Title)
	if entry != nil {
		return d.apply(entry.edited(entry.AddParagraph(line)))
	}
	return d.apply(newDocument(d.repo, name, line+"\n"))
}

// overlaps reports whether importing doc would give the agent some rules twice.
func (d *draft) overlaps(agent host.Profile, doc *Document) bool {
	return slices.ContainsFunc(Loaded(d.repo, agent, d.dir), func(own *Document) bool { return sharedPassages(own, doc) > 1 })
}
