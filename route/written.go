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

// precedent is what the repository says already on a lesson's subject.
type precedent struct {
	// same say what the lesson says; stale are what it replaces or removes.
	same, stale []Statement
}

func findPrecedent(repo Repo, lesson retro.Lesson) precedent {
	docs := InstructionFiles(repo, lesson.Dir)
	if skill, ok := namedSkill(repo, lesson.Skill); ok {
		docs = repo.appendDocuments(docs, skill.Path)
	}
	docs = repo.appendDocuments(docs, guidePaths(repo)...)
	meaning := retro.MeaningOf(lesson.Rule)
	var found precedent
	for _, doc := range docs {
		// A rule for one subtree is an exception to a rule for all, not its end.
		canContradict := lesson.Dir == "" || path.Dir(doc.Path) != "."
		statements := doc.Statements()
		old := quoted(statements, lesson.Old)
		if lesson.Action == retro.Remove && lesson.Old == "" {
			old = quoted(statements, lesson.Rule)
		}
		if lesson.Action != retro.Remove {
			old = slices.DeleteFunc(old, func(s Statement) bool { return retro.Key(s.Text) == retro.Key(lesson.Rule) })
		}
		found.stale = append(found.stale, old...)
		found.same = append(found.same, quoted(statements, lesson.Repeats)...)
		for _, statement := range statements {
			switch {
			case slices.ContainsFunc(old, func(s Statement) bool {
				return s.Passage == statement.Passage && strings.Contains(s.Text, statement.Text)
			}):
			case statement.Meaning.Covers(meaning):
				found.same = append(found.same, statement)
			case canContradict && lesson.Action != retro.Remove && statement.IsDirective() && statement.Meaning.Contradicts(meaning):
				found.stale = append(found.stale, statement)
			}
		}
	}
	return found
}

// quoted finds the whole sentences that a miner's quotation stands for. A few words that occur in several places
// stand for none.
func quoted(statements []Statement, quotation string) []Statement {
	plain := strings.NewReplacer("`", "", "*", "", "…", "")
	normal := func(text string) string {
		return strings.ToLower(strings.Trim(retro.OneLine(plain.Replace(text)), "-+. "))
	}
	want := normal(quotation)
	if want == "" {
		return nil
	}
	var whole, partial, reworded []Statement
	meaning := retro.MeaningOf(quotation)
	for _, statement := range statements {
		switch have := normal(statement.Text); {
		case have == want:
			whole = append(whole, statement)
		case strings.Contains(have, want):
			partial = append(partial, statement)
		case strings.HasPrefix(want, have) && strings.Contains(normal(statement.Passage.Text), want):
			// The quotation runs over several sentences.
			rest := statement.Passage.Text[strings.Index(statement.Passage.Text, statement.Text):]
			for _, sentence := range markdown.Sentences(rest)[1:] {
				if !strings.Contains(normal(statement.Text), want) {
					statement.Text = rest[:len(statement.Text)+strings.Index(rest[len(statement.Text):], sentence)+len(sentence)]
				}
			}
			whole = append(whole, statement)
		case statement.Meaning.Same(meaning):
			reworded = append(reworded, statement)
		}
	}
	switch {
	case len(whole) > 0:
		return whole
	case len(partial) == 1:
		return partial
	case len(partial) == 0 && len(reworded) == 1:
		return reworded
	}
	return nil
}

// replaceChange puts the lesson in the place of the stale statements, or only removes them.
func replaceChange(repo Repo, lesson retro.Lesson, found precedent) (Change, error) {
	d := newDraft(repo, lesson)
	removeOnly := lesson.Action == retro.Remove || len(found.same) > 0
	for _, stale := range found.stale {
		doc := d.repo.Document(stale.Path)
		at := slices.IndexFunc(doc.Passages, func(p *markdown.Passage) bool {
			return p.Section.Title == stale.Passage.Section.Title && strings.Contains(p.Text, stale.Text)
		})
		if at < 0 {
			continue // an earlier edit took it
		}
		text := ""
		if !removeOnly && !doc.in(d.holders) {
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
	if removeOnly {
		d.because("The rule at %s no longer holds, so it is removed.", first.Place)
	} else {
		d.because("The lesson overrules %s, so it takes that rule's place.", first.Place)
		if target == retro.Agents {
			if err := d.reach(d.repo.Hosts); err != nil {
				return Change{}, err
			}
		}
	}
	d.replaced = first.Text
	return d.change(target), nil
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
