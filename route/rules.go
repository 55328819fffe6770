package route

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"harness/retro"
	"harness/route/markdown"
)

// Rule is a list item, a paragraph or a row of a table in a file that instructs agents.
type Rule struct {
	Place
	Text    string
	Heading string
}

// Rules lists what the instruction files say, at the top of the repository and on the way down to each of dirs.
// Text that several files share is listed once.
func Rules(repo Repo, dirs ...string) []Rule {
	var rules []Rule
	seen := map[string]bool{}
	for _, doc := range InstructionFiles(repo.Cached(), dirs...) {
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
		for i, sentence := range markdown.Sentences(passage.Text) {
			meant := withoutLabel(sentence)
			if i == 0 && isNegatedBy(passage) && !negation().MatchString(meant) {
				meant = "Never " + meant
			}
			// An item under "Before committing" holds before committing.
			if lead := cmp.Or(passage.Lead, passage.Section.Title); passage.IsItem() && condition().MatchString(lead) {
				meant = strings.TrimRight(meant, ".") + " " + strings.Trim(lead, "*: ")
			}
			statements = append(statements, Statement{Place{d.Path, passage.First}, sentence, retro.MeaningOf(meant), passage})
		}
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

var (
	negation = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^\W*(?:never|no|do not|don['’]?ts?|avoid)\b`)
	})
	negativeLead = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:^\W*(?:never|do not|don['’]?ts?|avoid|bad|wrong)(?: do| use)?(?: this| these)?|\b(?:not|never|don['’]t)(?: to)?(?: do| use)?\W*:|not to do|to avoid|anti-?patterns?|forbidden(?: \w+)?|prohibited(?: \w+)?|will not accept|common mistakes|red flags)\W*$`)
	})
	condition = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^\W*(?:when|before|after|if|while|for|in) [^.]*$`)
	})
	label = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\[[ xX]\] )?(?:\*\*[^*]{1,40}(?::\*\*|\*\*:|\*\* [-–—]) |(?:IMPORTANT|NOTE|CRITICAL): )?`)
	})
	modal = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:must|never|always|should|prefer|avoid|do not|don['’]t|instead of|rather than)\b|必须|禁止|不要|不得|务必|こと|ください`)
	})
)

// withoutLabel drops a lead-in such as "**Imports**:", unless it carries the negation.
func withoutLabel(sentence string) string {
	if negation().MatchString(sentence) {
		return sentence
	}
	return label().ReplaceAllString(sentence, "")
}

func isNegatedBy(passage *markdown.Passage) bool {
	return passage.IsItem() && (negativeLead().MatchString(passage.Lead) || passage.Lead == "" && negativeLead().MatchString(passage.Section.Title))
}

const imperatives = " add apply ask assert be call check choose cite clean commit create declare define delete describe document " +
	"edit enable ensure explain export favor favour fix focus follow format give group handle import include install keep leave " +
	"limit log maintain make mark match mention minimize mock name no only pass pin place preserve put read regenerate remove " +
	"report respect return reuse run set sign sort split start store target test treat update use validate verify wrap write " +
	"build bump deploy indent merge push rebase squash we when if before after "

func isDirective(text string) bool {
	opensWithVerb := func(text string) bool {
		word, _, _ := strings.Cut(strings.TrimLeft(text, "*_"), " ")
		return strings.Contains(imperatives, " "+strings.ToLower(word)+" ")
	}
	plain := withoutLabel(text)
	return opensWithVerb(plain) || modal().MatchString(text) ||
		slices.ContainsFunc(markdown.Sentences(plain), opensWithVerb)
}
