package route

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"harness/retro"
	"harness/route/markdown"
)

// replaceChange puts the lesson in the place of the stale statements, or only removes them.
func replaceChange(repo Repo, lesson retro.Lesson, found precedent) (Change, error) {
	d := newDraft(repo, lesson)
	for _, statement := range found.same {
		d.holders = append(d.holders, repo.Document(statement.Path))
	}
	for _, stale := range found.stale {
		doc := d.repo.Document(stale.Path)
		at := slices.IndexFunc(doc.Passages, func(p *markdown.Passage) bool {
			return p.Section.Title == stale.Passage.Section.Title && strings.Contains(p.Text, stale.Text)
		})
		if at < 0 {
			continue // an earlier edit took it
		}
		text := ""
		if lesson.Action != retro.Remove && !doc.in(d.holders) {
			if isNegatedBy(stale.Passage) {
				return Change{}, fmt.Errorf("%s is in a list of things to avoid, where the new rule would read as its opposite", stale.Place)
			}
			text = strings.TrimSuffix(stale.Text, withoutLabel(stale.Text)) + d.line
			d.holders = append(d.holders, doc)
		}
		if err := d.apply(doc.edited(doc.Replace(doc.Passages[at], stale.Text, text))); err != nil {
			return Change{}, err
		}
	}
	first := found.stale[0]
	target := HomeOf(repo, first.Path, lesson.Dir)
	d.replaced = first.Text
	if lesson.Action == retro.Remove {
		d.because("The rule at %s no longer holds, so it is removed.", first.Place)
		return d.change(target), nil
	}
	d.because("The text at %s is on the same point, so it is rewritten rather than added to.", first.Place)
	var err error
	switch target {
	case retro.Agents:
		err = d.reach(d.repo.Hosts)
	case retro.Docs:
		err = d.pointTo(repo.Document(first.Path), first.Passage.Section)
	}
	return d.change(target), err
}

var errReachesAlready = errors.New("the agent loads it already")

// moveChange brings a written rule to the session's agent, which ignored it because it never saw it.
func moveChange(repo Repo, lesson retro.Lesson, same []Statement) (Change, error) {
	if len(repo.Hosts) == 0 {
		return Change{}, errReachesAlready
	}
	d, agent, first := newDraft(repo, lesson), repo.Hosts[0], same[0]
	for _, statement := range same {
		if HomeOf(repo, statement.Path, lesson.Dir) == retro.Skill {
			return Change{}, errReachesAlready
		}
		d.holders = append(d.holders, d.repo.Document(statement.Path))
	}
	if d.isReached(agent) {
		return Change{}, errReachesAlready
	}
	d.because("The rule stands at %s, which %s does not load.", first.Place, agent.Title)
	var err error
	switch holder := d.holders[0]; {
	case HomeOf(repo, first.Path, lesson.Dir) == retro.Docs:
		err = d.pointTo(holder, first.Passage.Section)
	case agent.Imports && path.Base(holder.Path) == sharedInstructions && !d.overlaps(agent, holder):
		d.dir = path.Dir(holder.Path)
		err = d.addImport(agent, holder)
	default:
		err = d.reach(repo.Hosts[:1])
	}
	if err == nil && len(d.edits) == 0 {
		err = errReachesAlready
	}
	return d.change(retro.Agents), err
}

// writtenError declines a target that has the rule already.
type writtenError struct{ at Place }

func (e writtenError) Error() string { return "it is written at " + e.at.String() }
