package route

import (
	"cmp"
	"slices"
	"strings"

	"harness/retro"
	"harness/route/markdown"
)

// Rule is a list item, a paragraph or a row of a table in a file that instructs agents.
type Rule struct {
	Place
	Text    string
	Heading string
}

// Rules lists what the documents say. Text that several of them share is listed once.
func Rules(docs []*Document) []Rule {
	var rules []Rule
	seen := map[string]bool{}
	for _, doc := range docs {
		for _, passage := range doc.Passages {
			if !seen[passage.Text] && strings.Trim(passage.Text, "|-: ") != "" {
				seen[passage.Text] = true
				rules = append(rules, Rule{Place{doc.Path, passage.First}, passage.Text, passage.Section.Title})
			}
		}
	}
	return rules
}

// Statement is one sentence of a document.
type Statement struct {
	Place
	Text    string
	Meaning retro.Meaning
	Passage *markdown.Passage
}

// Statements splits the document into sentences. An item of a list of things to avoid means its opposite.
func (d *Document) Statements() []Statement {
	if d.statements == nil {
		d.statements = d.readStatements()
	}
	return slices.Clone(d.statements)
}

func (d *Document) readStatements() []Statement {
	var statements []Statement
	for _, passage := range d.Passages {
		key := passageKey{passage.Text, passage.Lead, passage.Section.Title, passage.IsItem()}
		if d.cache.statements[key] == nil {
			d.cache.statements[key] = sentencesOf(passage)
		}
		for _, statement := range d.cache.statements[key] {
			statement.Place, statement.Passage = Place{d.Path, passage.First}, passage
			statements = append(statements, statement)
		}
	}
	return statements
}

// sentencesOf returns statements that have no place yet.
func sentencesOf(passage *markdown.Passage) []Statement {
	var statements []Statement
	for i, sentence := range markdown.Sentences(passage.Text) {
		meant := withoutLabel(sentence)
		if i == 0 && isNegatedBy(passage) && !negation().MatchString(meant) {
			meant = "Never " + meant
		}
		// An item under "Before committing" holds before committing.
		if lead := cmp.Or(passage.Lead, passage.Section.Title); passage.IsItem() && condition().MatchString(lead) {
			meant = strings.TrimRight(meant, ".") + " " + strings.Trim(lead, "*: ")
		}
		statements = append(statements, Statement{Text: sentence, Meaning: retro.MeaningOf(meant)})
	}
	return statements
}

// IsDirective reports whether the sentence tells its reader what to do, rather than describing something.
func (s Statement) IsDirective() bool { return isDirective(s.Text) }

// HoldsEverywhere reports whether no heading or introduction narrows the sentence to something that it does not name.
func (s Statement) HoldsEverywhere() bool {
	about := subjectOf(s.Text)
	for section := s.Passage.Section; section.Level > 1; section = section.Parent {
		if _, narrows := about.read(section.Title); narrows {
			return false
		}
	}
	return admits(s.Passage.Lead, about)
}
