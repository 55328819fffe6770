package route

import (
	"cmp"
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
	var found precedent
	for _, doc := range docs {
		same, stale := precedentIn(repo, doc, lesson)
		found.same = append(found.same, same...)
		// A generated file follows its source.
		if len(generatorSources(repo, doc)) == 0 {
			found.stale = append(found.stale, stale...)
		}
	}
	return found
}

func precedentIn(repo Repo, doc *Document, lesson retro.Lesson) (same, stale []Statement) {
	statements, meaning := doc.Statements(), retro.MeaningOf(lesson.Rule)
	if lesson.Action == retro.Remove {
		return nil, quoted(statements, cmp.Or(lesson.Old, lesson.Rule))
	}
	stale = slices.DeleteFunc(quoted(statements, lesson.Old), func(s Statement) bool { return s.Meaning.Equal(meaning) })
	repeated := quoted(statements, lesson.Repeats)
	for _, statement := range statements {
		holds := func(s Statement) bool {
			return s.Passage == statement.Passage && strings.Contains(s.Text, statement.Text)
		}
		switch {
		case slices.ContainsFunc(stale, holds):
		case statement.Meaning.Contradicts(meaning):
			if statement.IsDirective() && hasSameReach(repo, statement, lesson) {
				stale = append(stale, statement)
			}
		case statement.Meaning.Covers(meaning), slices.ContainsFunc(repeated, holds):
			same = append(same, statement)
		}
	}
	return same, stale
}

// hasSameReach is false where one of the two is for a subtree, which makes it an exception to the other.
func hasSameReach(repo Repo, statement Statement, lesson retro.Lesson) bool {
	folder := strings.Trim(strings.ToLower(statement.Passage.Section.Title), "`/")
	if folder != "" && repo.Exists(folder) && !slices.Contains([]string{"tests", "test", "docs", "tools", "scripts", "build"}, folder) {
		return folder == path.Clean(lesson.Dir)
	}
	return lesson.Dir == "" || path.Dir(statement.Path) == path.Clean(lesson.Dir)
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
