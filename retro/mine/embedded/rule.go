package embedded

import (
	"slices"
	"strings"

	"harness/retro"
	"harness/retro/classify"
	"harness/retro/mine"
)

const maxRuleWords = 28

// ruleOf words a sentence as one rule that stands alone. It returns "" if the sentence states none, or if the
// rule would need words that the person did not write.
func ruleOf(sentence string) string {
	sentence = retro.OneLine(sentence)
	cues := classify.CuesOf(grammar().asides.apply(sentence))
	if cues.Has(classify.Question | classify.ForNow) {
		return ""
	}
	if sentence == strings.ToUpper(sentence) && !strings.ContainsFunc(sentence, isUnspaced) {
		sentence = strings.ToLower(sentence)
	}
	var rule string
	if isForeign(sentence) {
		rule = foreignRule(sentence, cues)
	} else {
		rule = grammar().rule(sentence)
	}
	if rule == "" {
		return ""
	}
	if rule = asSentence(rule); mine.CheckRule(rule) != nil {
		return ""
	}
	return rule
}

// rule returns the first rule among a sentence's clauses.
func (g *english) rule(sentence string) string {
	clauses := g.clauses(g.asides.apply(sentence))
	said := classify.CuesOf(sentence) & (classify.Custom | classify.Memorise | classify.Habit)
	for i, c := range clauses {
		said |= classify.CuesOf(c.text)
		rule := evenCase(markCode(g.impersonal.apply(g.ruleAt(clauses, i))))
		if g.standsAlone(rule) && isGeneral(rule, said|classify.CuesOf(rule)) {
			return rule
		}
		if i > 0 && g.limits(g.bare(clauses[i-1].text)) {
			// The clauses that follow depend on a condition that could not be worded.
			break
		}
	}
	return ""
}

// isGeneral tells a rule from an order such as "update the changelog" or "don't move the button".
func isGeneral(rule string, said classify.Cue) bool {
	cues := classify.CuesOf(rule)
	const demanding = classify.Prohibit | classify.Prefer | classify.Must | classify.Use | classify.Universal | classify.Layout |
		classify.Wording | classify.Tone
	normative := said.Has(standing) || cues.Has(demanding) && !cues.Has(classify.Request)
	// "Use the deploy skill" picks a tool for the task in hand, unless it is marked as lasting or rules another out.
	const means = classify.Tool | classify.Agent | classify.Git
	choice := said.Has(standing|classify.Habit|classify.RuleFile|classify.Machine) || cues.Has(classify.Prohibit|classify.Contrast|classify.Prefer|classify.Universal)
	aboutWork := cues.Has(classify.Work) || strings.Contains(rule, "`")
	aboutWork = aboutWork && (choice || cues.Has(classify.Work&^means) && !cues.Has(classify.Agent))
	// "Add that to CLAUDE.md" asks for a rule and is not one.
	aboutRules := cues.Has(classify.RuleFile|classify.Agent) && cues.Has(classify.Record|classify.Request) && !cues.Has(classify.Decree)
	decreed := said.Has(standing&^classify.Remember) && !cues.Has(classify.Product) ||
		said.Has(classify.Here) && said.Has(classify.Decree) || said.Has(classify.Memorise) && cues.Has(classify.Must)
	// With no article, as in "avoid nested ternaries", a rule is about a kind of thing and not about one in sight.
	generic := grammar().generic.MatchString(rule) && !strings.Contains(rule, " the ") && !cues.Has(classify.Product)
	return normative && !aboutRules && (aboutWork || decreed || generic)
}

// standsAlone reports whether a rule can be read with no knowledge of the conversation, and offends nobody.
func (g *english) standsAlone(rule string) bool {
	spans := strings.Split(rule, "`")
	if len(spans)%2 == 0 || strings.Count(rule, "(") != strings.Count(rule, ")") || strings.Count(rule, `"`)%2 == 1 || strings.Contains(rule, "~/") {
		return false
	}
	for i := 1; i < len(spans); i += 2 {
		spans[i] = "code"
	}
	prose := strings.ToLower(strings.Join(spans, ""))
	words := strings.Fields(strings.NewReplacer(",", " ,", ";", " ,", "'s", "").Replace(prose))
	// "Do not X" and "Use X" say too little unless X is a name.
	bare := len(spans) == 1 && len(strings.Fields(strings.TrimPrefix(prose, "do "))) < 3 && !classify.CuesOf(rule).Has(classify.Tool|classify.Branching|classify.Craft)
	if bare || len(words) < 2 || len(words) > maxRuleWords || g.unfit.MatchString(prose) || isLink(words[len(words)-1]) {
		return false
	}
	for i := range words {
		if g.dangles(words, i) {
			return false
		}
	}
	return true
}

// dangles reports whether words[i] points at something outside the rule.
func (g *english) dangles(words []string, i int) bool {
	switch words[i] {
	case "this", "these", "those", "both", "such", "ones":
		return true
	case "that":
		// After a noun, as in "comments that restate the code", it opens a clause.
		return i < 2 || i == len(words)-1 || isLink(words[i-1]) || g.verb.MatchString(words[i-1]) && words[i-2] != "a"
	case "it", "its", "them", "they", "their", "there", "one":
		if words[i] == "one" && i+1 < len(words) && words[i+1] != "," && !isLink(words[i+1]) || words[i] == "there" && i == 0 {
			return false
		}
		// A later clause may point back at an earlier one, and a requirement at its subject.
		return i < 3 || !slices.ContainsFunc(words[2:i], opensClause) && (words[i] != "their" || !slices.Contains(words[:i], "must"))
	}
	return false
}

func opensClause(word string) bool {
	return slices.Contains([]string{",", "and", "before", "after", "if", "when", "because", "so", "unless", "without", "instead"}, word)
}

// isLink reports whether a word needs another after it.
func isLink(word string) bool {
	return slices.Contains([]string{",", "a", "an", "the", "and", "or", "to", "of", "in", "for", "from", "with", "like", "about", "into", "on", "as", "not", "do", "than", "how"}, word)
}
