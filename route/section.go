package route

import (
	"fmt"
	"slices"
	"strings"

	"harness/retro"
	"harness/route/markdown"
)

// spot is a place in a document for a new rule. Without a section, the rule needs a new one.
type spot struct {
	doc     *Document
	section *markdown.Section
	// list is a list of rules in the section, if it has one.
	list *markdown.Block
	fit  float64
}

// Scores of a spot. A general list of rules is the bar that a section on a topic has to beat.
const (
	minFit         = 1.5
	generalFit     = 1.0
	listFit        = 1.0
	topicFit       = 3.0
	namedFit       = 4.0
	hintFit        = 6.0
	noRulesPenalty = 1.25
)

// bestSpot finds the section that fits a rule best. The hint is a heading that the miner found fitting.
func bestSpot(doc *Document, rule, hint string) spot {
	about := subjectOf(rule)
	best, holder := spot{doc: doc}, sectionNaming(doc, rule)
	for _, section := range doc.Sections {
		if section.Managed || negativeLead().MatchString(section.Title) && !negation().MatchString(rule) {
			continue
		}
		candidate := spot{doc: doc, section: section, fit: headingFit(doc, section, about)}
		if section == holder {
			candidate.fit = max(candidate.fit, namedFit)
		}
		if hint != "" && strings.EqualFold(strings.Trim(hint, "# "), section.Title) {
			candidate.fit = hintFit
		}
		if candidate.fit <= 0 {
			continue
		}
		list, closeness := ruleList(section, rule, about)
		if list == nil && candidate.fit == hintFit {
			list = openingList(section, about)
		}
		switch {
		case list != nil:
			candidate.list, candidate.fit = list, candidate.fit+listFit+closeness
		case onlyIntroduces(doc, section), isDescriptive(section):
			continue
		case !slices.ContainsFunc(doc.Passages, func(p *markdown.Passage) bool { return p.Section == section && isDirective(p.Text) }):
			// A section that only lists commands or facts comes after a general list of rules.
			candidate.fit -= noRulesPenalty
		}
		if candidate.fit >= minFit && candidate.fit > best.fit {
			best = candidate
		}
	}
	return best
}

// sectionNaming returns the section that says most of a command, flag or name that the rule holds, if one stands out.
func sectionNaming(doc *Document, rule string) *markdown.Section {
	mentions, total := map[*markdown.Section]int{}, 0
	for _, name := range markdown.Parse([]byte(rule)).References {
		for _, reference := range doc.References {
			if strings.Contains(" "+reference.Text+" ", " "+name.Text+" ") {
				mentions[reference.Section]++
				total++
			}
		}
	}
	for section, count := range mentions {
		if count > 1 && 2*count > total {
			return section
		}
	}
	return nil
}

// headingFit scores the headings above a section. One that narrows it to something else rules it out: a rule about
// tests belongs under "Testing", not under "Load testing".
func headingFit(doc *Document, section *markdown.Section, about subject) float64 {
	if isTitle(doc, section) {
		if match, narrows := about.read(section.Title); match >= topicFit && !narrows {
			return match
		}
		// The list under the title is the home of every rule only in a file that has no sections.
		if slices.ContainsFunc(doc.Sections, func(s *markdown.Section) bool { return !isTitle(doc, s) && !s.Managed }) {
			return 0
		}
		return generalFit
	}
	fit := 0.0
	for s, weight := section, 1.0; !isTitle(doc, s); s, weight = s.Parent, weight*0.75 {
		match, narrows := about.read(s.Title)
		if narrows {
			return 0
		}
		fit = max(fit, match*weight)
	}
	return fit
}

// isTitle reports whether the section is the text before any heading, or under the heading of the whole file.
func isTitle(doc *Document, section *markdown.Section) bool {
	return section.Level == 0 || section == doc.Sections[1] && (section.Level == 1 || strings.HasSuffix(section.Title, ".md"))
}

// onlyIntroduces reports whether a section has subsections, and no text of its own but what leads up to them.
func onlyIntroduces(doc *Document, section *markdown.Section) bool {
	leadsOn := len(section.Blocks) == 0
	for _, passage := range doc.Passages {
		if passage.Section == section {
			leadsOn = strings.HasSuffix(passage.Text, ":")
		}
	}
	return leadsOn && slices.ContainsFunc(doc.Sections, func(s *markdown.Section) bool { return s.Parent == section })
}

func isDescriptive(section *markdown.Section) bool {
	return retro.Shared(termsOf(section.Title), descriptiveWords()) > 0
}

// ruleList picks the section's list of rules that is closest to the new one. Closeness runs from 0 to 1.
func ruleList(section *markdown.Section, rule string, about subject) (best *markdown.Block, closeness float64) {
	for _, block := range section.Blocks {
		if !holdsRules(section, block) || !leadAdmits(block, rule, about) {
			continue
		}
		near := 0.0
		for _, item := range block.Items {
			if about.near(item.Text) {
				near++
			}
		}
		if near /= float64(len(block.Items) + 1); best == nil || near > closeness {
			best, closeness = block, near
		}
	}
	return best, closeness
}

// openingList returns the list of rules that a section opens with, if its introduction only restates the heading
// or names the rule's topic. It is for a section that is known to fit.
func openingList(section *markdown.Section, about subject) *markdown.Block {
	at := slices.IndexFunc(section.Blocks, func(block *markdown.Block) bool { return len(block.Items) > 0 })
	if at < 0 || at > 1 {
		return nil
	}
	first := section.Blocks[at].Items[0]
	// Items that each open in bold are separate rules, even if numbered, and a section's only list is its body.
	isPlain := func(item *markdown.Passage) bool { return !strings.HasPrefix(item.Text, "**") || isEntry(item.Text) }
	if at == len(section.Blocks)-1 && !isNegatedBy(first) && !isDescriptive(section) && !slices.ContainsFunc(section.Blocks[at].Items, isPlain) {
		return section.Blocks[at]
	}
	if !holdsRules(section, section.Blocks[at]) {
		return nil
	}
	match, _ := about.read(first.Lead)
	restates := retro.Shared(termsOf(first.Lead), termsOf(section.Title)) > 1
	if isNegatedBy(first) || !restates && (match <= generalFit || !strings.HasPrefix(first.Lead, "**")) {
		return nil
	}
	return section.Blocks[at]
}

// holdsRules tells a list of rules from steps, a checklist, or a catalogue of files, commands or links.
func holdsRules(section *markdown.Section, block *markdown.Block) bool {
	if block.Managed || len(block.Items) == 0 || strings.HasPrefix(block.Items[0].Text, "[") {
		return false
	}
	directives, entries := 0, 0
	for _, item := range block.Items {
		switch plain := withoutLabel(item.Text); {
		case isEntry(plain), strings.HasSuffix(plain, ":") && !strings.HasPrefix(plain, "*"):
			entries++
		case isDirective(item.Text):
			directives++
		}
	}
	titled := retro.Shared(termsOf(section.Title), ruleWords()) > 0
	switch {
	case block.Kind == markdown.Steps:
		return titled && 2*directives >= len(block.Items) && block.Items[0].Lead == ""
	case isDescriptive(section) && !titled:
		return false
	}
	return 5*directives >= 2*len(block.Items) || (titled || directives > 0) && 3*entries < len(block.Items)
}

// isEntry reports whether an item is a name with its description, such as "`cmd/`: the commands" or "Test: `make test`".
func isEntry(item string) bool {
	masked := markdown.WithoutCode(item)
	name, rest, found := strings.Cut(strings.NewReplacer(" - ", ": ", " — ", ": ", " – ", ": ", "*", "").Replace(masked), ": ")
	isCode := func(text string) bool { return strings.Trim(text, "`,. ") == "" }
	return isCode(name) || found && !modal().MatchString(item) && (isCode(rest) || strings.HasPrefix(name, "`") || strings.HasSuffix(name, "/"))
}

// leadAdmits reports whether the rule can follow what introduces a list. Under "When you add a flag:" it would
// be narrowed, and under "Never:" turned round.
func leadAdmits(list *markdown.Block, rule string, about subject) bool {
	first := list.Items[0]
	if isNegatedBy(first) {
		return negation().MatchString(rule) && negation().MatchString(first.Text)
	}
	// Under a label, requirements are what must be set up beforehand.
	isSetUp := strings.HasPrefix(first.Lead, "**") && slices.Equal(termsOf(first.Lead), termsOf("requirements"))
	return !isSetUp && admits(first.Lead, about)
}

// admits reports whether the sentence that introduces a list leaves room for a rule on the subject.
func admits(introduction string, about subject) bool {
	sentences := markdown.Sentences(introduction)
	if len(sentences) == 0 {
		return true
	}
	lead := sentences[len(sentences)-1]
	if !strings.HasSuffix(strings.TrimRight(lead, "*_"), ":") && !strings.HasSuffix(lead, "**") && !strings.HasSuffix(lead, "：") {
		return true
	}
	_, narrows := about.read(lead)
	return !narrows
}

// add writes text at the spot, or under a new heading with the given title.
func (s spot) add(text, title string) (Edit, error) {
	switch {
	case s.list != nil:
		return s.doc.edited(s.doc.AddItem(s.list, text))
	case s.section != nil:
		return s.doc.edited(s.doc.AddToSection(s.section, text))
	}
	// A heading of that name that scored too low is still better than a second one.
	for _, section := range s.doc.Sections {
		if strings.EqualFold(section.Title, title) && !section.Managed && isTitle(s.doc, section.Parent) {
			return s.doc.edited(s.doc.AddToSection(section, text))
		}
	}
	return s.doc.edited(s.doc.AddSection(title, text))
}

func (s spot) String() string {
	if s.section == nil || isTitle(s.doc, s.section) {
		return s.doc.Path
	}
	return fmt.Sprintf("%q in %s", s.section.Title, s.doc.Path)
}
