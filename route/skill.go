package route

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"harness/retro"
	"harness/retro/host"
	"harness/retro/provenance"
	"harness/route/markdown"
)

// skillChange extends the closest skill, and creates one only for a whole procedure.
func skillChange(repo Repo, lesson retro.Lesson) (Change, error) {
	d := newDraft(repo, lesson)
	skill, found := namedSkill(repo, lesson.Skill)
	if found {
		d.because("The lesson is about %s, so it goes where an agent reads it at that moment.", skill.Path)
	} else if skill, found = closestSkill(repo, lesson); found {
		d.because("%s covers this kind of work, so the lesson costs no context in other sessions.", skill.Path)
	}
	var err error
	switch {
	case found:
		err = d.extendSkill(skill)
	case isProcedure(lesson):
		err = d.createSkill()
	default:
		err = errors.New("no skill of the repository covers it, and one rule is too little for a new skill")
	}
	return d.change(retro.Skill), err
}

func isProcedure(lesson retro.Lesson) bool { return len(lesson.Steps) > 1 }

// closestSkill wants most of the skill's name in the lesson, and some of its description.
func closestSkill(repo Repo, lesson retro.Lesson) (best Skill, found bool) {
	terms, bestScore := termsOf(lesson.Title+" "+lesson.Rule), 0
	for _, skill := range Skills(repo) {
		name := termsOf(strings.ReplaceAll(skill.Name, "-", " "))
		named, described := retro.Shared(name, terms), retro.Shared(termsOf(skill.Description), terms)
		if score := 2*named + described; (named > 0 && named == len(name) || 2*named >= len(name) && described >= 2 || described >= 4) && score > bestScore {
			best, bestScore = skill, score
		}
	}
	return best, bestScore > 0
}

func (d *draft) extendSkill(skill Skill) error {
	if lock, err := fs.ReadFile(d.repo.Tree, "skills-lock.json"); err == nil && bytes.Contains(lock, []byte(`"`+skill.Name+`":`)) {
		return fmt.Errorf("%s is installed from elsewhere (skills-lock.json), so an update would undo the edit", skill.Path)
	}
	doc := d.repo.Document(skill.Path)
	if at, written := findAll(doc, d.lesson); written {
		return writtenError{at}
	}
	edit, err := d.skillEdit(doc)
	if err := d.apply(edit, err); err != nil {
		return err
	}
	// An agent that finds only a copy would go on without the lesson.
	for _, name := range SkillPaths(d.repo) {
		loadsOnlyCopy := func(agent host.Profile) bool {
			return findsSkill(d.repo, agent, name) && !findsSkill(d.repo, agent, doc.Path)
		}
		if skillName(name) == skillName(doc.Path) && slices.ContainsFunc(d.repo.Hosts, loadsOnlyCopy) {
			if duplicate := d.repo.Document(name); duplicate != nil && bytes.Equal(duplicate.Content, doc.Content) {
				d.because("Its copy %s stays equal to it.", name)
				err = errors.Join(err, d.apply(duplicate.edited(edit.After, nil)))
			}
		}
	}
	return err
}

// findAll finds where a skill has the lesson's rule, or each of its steps.
func findAll(doc *Document, lesson retro.Lesson) (Place, bool) {
	wanted, statements := []string{lesson.Rule}, doc.Statements()
	if isProcedure(lesson) {
		wanted = markdown.Sentences(strings.Join(stepLines(lesson), " "))
	}
	var first Place
	for _, text := range wanted {
		meaning := retro.MeaningOf(text)
		at := slices.IndexFunc(statements, func(s Statement) bool { return s.Meaning.Covers(meaning) })
		if at < 0 {
			return Place{}, false
		}
		first = cmp.Or(first, statements[at].Place)
	}
	return first, len(wanted) > 0
}

func (d *draft) skillEdit(doc *Document) (Edit, error) {
	if after, old := correctCode(doc, d.lesson); old != "" {
		d.replaced = old
		return doc.edited(after, nil)
	}
	if isProcedure(d.lesson) {
		return doc.edited(doc.AddProcedure(procedureTitle(d.lesson), d.line, stepLines(d.lesson)))
	}
	return bestSpot(doc, d.line, d.lesson.Section).add(d.line, "Notes")
}

// correctCode swaps a stale command or path for the one other that the rule gives, wherever the skill has it as code.
func correctCode(doc *Document, lesson retro.Lesson) (after []byte, replaced string) {
	old := strings.Trim(lesson.Old, "` \n")
	fresh := slices.DeleteFunc(markdown.Parse([]byte(ruleLine(lesson.Rule))).References, func(r markdown.Reference) bool {
		return r.Text == old || strings.Contains(r.Text, "`")
	})
	if old == "" || len(fresh) != 1 || !retro.MeaningOf(lesson.Rule).AsksFor(fresh[0].Text) {
		return nil, ""
	}
	if after = doc.ReplaceCode(old, fresh[0].Text); bytes.Equal(after, doc.Content) {
		return nil, ""
	}
	return after, old
}

func findsSkill(repo Repo, agent host.Profile, file string) bool {
	return slices.ContainsFunc(agent.SkillDirs, func(dir string) bool {
		target, _ := repo.Resolve(repo.spelled(path.Join(dir, skillName(file), skillFile)))
		return target == file
	})
}

// createSkill writes the skill once, and a pointer to it for each agent that looks elsewhere.
func (d *draft) createSkill() error {
	title := procedureTitle(d.lesson)
	name := cmp.Or(skillSlug(title), "procedure-"+d.lesson.ID)
	header, err := yaml.Marshal(SkillHeader{Name: name, Description: retro.Clip(d.line, d.repo.Budgets.DescriptionChars)})
	if err != nil {
		return fmt.Errorf("write front matter: %w", err)
	}
	head := "---\n" + string(header) + "---\n\n# " + title + "\n\n"
	body := strings.Join(markdown.Numbered(stepLines(d.lesson)), "\n") + "\n"
	if err := d.apply(newDocument(d.repo, path.Join(skillDir(d.repo), name, skillFile), head+body)); err != nil {
		return err
	}
	file := d.edits[0].Path
	d.because("The lesson is a procedure of %s that no skill covers. As %s it is loaded only when it is needed.", retro.Count(len(d.lesson.Steps), "step"), file)
	for _, agent := range d.repo.Hosts {
		if !slices.ContainsFunc(agent.SkillDirs, func(dir string) bool { return d.repo.has(path.Join(dir, name, skillFile)) }) {
			pointer := head + "Follow the steps in " + provenance.Code(file) + ".\n"
			if err := d.apply(newDocument(d.repo, path.Join(agent.SkillDirs[0], name, skillFile), pointer)); err != nil {
				return err
			}
			d.because("%s looks in %s, which gets a pointer to it.", agent.Title, agent.SkillDirs[0])
		}
	}
	return nil
}

// skillDir picks the folder that most of the agents search, and among those one that is in use.
func skillDir(repo Repo) string {
	best, bestScore := ".agents/skills", 0
	for _, agent := range repo.Hosts {
		for _, dir := range agent.SkillDirs {
			score := 0
			if repo.Exists(dir) {
				score++
			}
			for _, other := range repo.Hosts {
				if slices.Contains(other.SkillDirs, dir) {
					score += 2
				}
			}
			if score > bestScore || score == bestScore && dir == ".agents/skills" {
				best, bestScore = dir, score
			}
		}
	}
	return best
}

func procedureTitle(lesson retro.Lesson) string {
	return strings.TrimRight(provenance.Inline(cmp.Or(lesson.Title, lesson.Rule)), ".# ")
}

func stepLines(lesson retro.Lesson) []string {
	var lines []string
	for _, step := range lesson.Steps {
		if line := ruleLine(step); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// skillSlug keeps the first words that say when to use the skill, because Codex shows its model only the name.
func skillSlug(title string) string {
	const maxWords, maxLength = 5, 64
	words := slices.DeleteFunc(retro.SlugWords(title), func(word string) bool {
		return slices.Contains([]string{"a", "an", "the", "to", "always", "of", "in", "by", "and", "with", "for"}, word)
	})
	slug := strings.Join(words[:min(len(words), maxWords)], "-")
	return strings.TrimRight(slug[:min(len(slug), maxLength)], "-")
}
