package route

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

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
		case statement.Meaning.Covers(meaning), isVerbatim(statement, lesson.Rule), slices.ContainsFunc(repeated, holds):
			same = append(same, statement)
		}
	}
	return same, stale
}

// isVerbatim holds even under a condition, where a second line with the same words would still look like a mistake.
func isVerbatim(statement Statement, rule string) bool {
	return strings.EqualFold(strings.TrimSuffix(statement.Text, "."), strings.TrimSuffix(rule, ".")) && !isNegatedBy(statement.Passage)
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
	want := plainText(quotation)
	if want == "" {
		return nil
	}
	var whole, partial, reworded []Statement
	meaning := retro.MeaningOf(quotation)
	for _, statement := range statements {
		switch have := plainText(statement.Text); {
		case have == want:
			whole = append(whole, statement)
		case strings.Contains(have, want):
			partial = append(partial, statement)
		case strings.HasPrefix(want, have) && strings.Contains(plainText(statement.Passage.Text), want):
			whole = append(whole, extendTo(statement, want))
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

// extendTo adds the following sentences to a statement until it holds all of a quotation.
func extendTo(statement Statement, quotation string) Statement {
	_, rest, _ := strings.Cut(statement.Passage.Text, statement.Text)
	for _, sentence := range markdown.Sentences(rest) {
		if strings.Contains(plainText(statement.Text), quotation) {
			break
		}
		var gap string
		gap, rest, _ = strings.Cut(rest, sentence)
		statement.Text += gap + sentence
	}
	return statement
}

// plainText drops what a miner changes when it quotes: markup, the bullet, the full stop and letter case.
func plainText(text string) string {
	text = strings.Map(func(r rune) rune {
		if strings.ContainsRune("`*…", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
	return strings.Trim(retro.OneLine(text), "-+. ")
}
