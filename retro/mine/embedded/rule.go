package embedded

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"harness/retro"
	"harness/retro/classify"
	"harness/retro/mine"
)

const maxRuleWords = 28

// ruleOf words a sentence as one rule that stands alone. It returns "" if the sentence states none, or if the
// rule would need words that the person did not write.
func ruleOf(sentence string) string {
	sentence = retro.OneLine(sentence)
	cues := classify.CuesOf(sentence)
	if cues.Has(classify.Question | classify.ForNow) {
		return ""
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
	if rule = capitalise(rule) + fullStop(rule); mine.CheckRule(rule) != nil {
		return ""
	}
	return rule
}

// rule returns the first rule among a sentence's clauses.
func (g *english) rule(sentence string) string {
	clauses := g.clauses(g.asides.apply(sentence))
	said := classify.CuesOf(sentence) & classify.Custom
	for i, c := range clauses {
		said |= classify.CuesOf(c.text)
		rule := markCode(lowerShouts(g.impersonal.apply(g.ruleAt(clauses, i))))
		if g.standsAlone(rule) && isGeneral(rule, said|classify.CuesOf(rule)) {
			return rule
		}
		if i > 0 && g.condition.MatchString(g.bare(clauses[i-1].text)) {
			// The clauses that follow depend on a condition that could not be worded.
			break
		}
	}
	return ""
}

// isGeneral tells a rule from an order such as "update the changelog" or "don't move the button".
func isGeneral(rule string, said classify.Cue) bool {
	cues := classify.CuesOf(rule)
	const demanding = classify.Prohibit | classify.Prefer | classify.Must | classify.Use | classify.Universal | classify.Layout | classify.Tone
	normative := said.Has(standing) || cues.Has(demanding) && !cues.Has(classify.Request)
	aboutWork := cues.Has(classify.Work) || strings.Contains(rule, "`") || grammar().choice.MatchString(rule)
	// "Add that to CLAUDE.md" asks for a rule and is not one.
	aboutRules := cues.Has(classify.RuleFile) && cues.Has(classify.Record) && !cues.Has(classify.Whenever|classify.Standing|classify.Never)
	return normative && !aboutRules && (aboutWork || said.Has(standing&^classify.Remember) && !cues.Has(classify.Product))
}

// clause is a part of a sentence, with the mark or conjunction that joined it to the part before.
type clause struct{ joint, text string }

func (g *english) clauses(sentence string) []clause {
	var clauses []clause
	start, joint := 0, ""
	for _, match := range g.separator.FindAllStringSubmatchIndex(sentence, -1) {
		before := sentence[:match[0]]
		if strings.Count(before, "`")%2 == 1 || strings.Count(before, "(") > strings.Count(before, ")") {
			continue
		}
		end := match[1]
		if match[3] >= 0 {
			end = match[3]
		}
		clauses = append(clauses, clause{joint, strings.TrimSpace(sentence[start:match[0]])})
		start, joint = end, sentence[match[0]:end]
	}
	return append(clauses, clause{joint, strings.TrimSpace(sentence[start:])})
}

func (g *english) bare(text string) string { return g.leadIns.ReplaceAllString(text, "") }

// ruleAt returns the rule that opens at clause i, with its condition and the clauses that belong to it.
func (g *english) ruleAt(clauses []clause, i int) string {
	rule := g.imperative(clauses[i].text)
	if rule == "" {
		return ""
	}
	if i > 0 {
		rule = g.after(g.bare(clauses[i-1].text), clauses[i].joint, rule)
	}
	for _, next := range clauses[i+1:] {
		switch order := g.imperative(next.text); {
		case rule == "" || g.bare(next.text) == "":
		case g.exception.MatchString(next.text) || g.condition.MatchString(next.text) && order == "":
			// Without its limit the rule would say more than the person did.
			rule += ", " + lowerFirst(next.text)
		case next.joint == ", " && g.sequel.MatchString(next.text) && (order == "" || !g.verb.MatchString(strings.Fields(next.text)[1])):
			rule += ", " + next.text
		case order != "" && g.standsAlone(g.impersonal.apply(rule+"; "+order)):
			rule += jointBefore(next) + lowerFirst(order)
		case g.remark.MatchString(next.text) || next.joint != ", " && next.joint != ": " && next.joint != " but ":
			return rule
		default:
			// The rule goes on in words that cannot be read, and half of it could mislead.
			return ""
		}
	}
	return rule
}

// after returns a rule with what it needs from the clause before it, or "" if it cannot do without that clause.
func (g *english) after(before, joint, rule string) string {
	fact := g.fact.FindStringSubmatch(before)
	switch {
	case fact != nil && strings.Contains(rule+" ", " it "):
		return strings.TrimSpace(strings.Replace(rule+" ", " it ", " "+fact[1]+" ", 1)) + "; it is " + fact[2]
	case g.condition.MatchString(before) && g.imperative(before) == "":
		return before + ", " + lowerFirst(rule)
	case slices.Contains([]string{" and ", " but "}, joint) && g.imperative(before) == "" && len(strings.Fields(before)) > 3:
		// In "the flag is set but never read" the subject carries over.
		return ""
	}
	return rule
}

// jointBefore keeps the words that chain steps, and joins other commands with a semicolon.
func jointBefore(next clause) string {
	switch first, _, _ := strings.Cut(next.text, " "); {
	case first == "then":
		return ", then "
	case first == "and" || next.joint == " and ":
		return " and "
	}
	return "; "
}

// imperative returns a clause as a command or a requirement, or "" if it is neither.
func (g *english) imperative(text string) string {
	text = g.openings.apply(g.bare(text))
	if parts := g.conditional.FindStringSubmatch(text); parts != nil {
		return parts[1] + ", " + parts[2]
	}
	if parts := g.habit.FindStringSubmatch(text); parts != nil {
		stem := strings.ToLower(parts[1])
		for _, verb := range []string{stem, stem + "e", stem[:len(stem)-1]} {
			if g.verb.MatchString(verb) {
				return "do not " + verb + " " + parts[2]
			}
		}
	}
	if parts := g.ban.FindStringSubmatch(text); parts != nil {
		if thing := parts[1]; classify.CuesOf(thing).Has(classify.Craft|classify.Tool) || strings.ContainsAny(thing, "`.") {
			return banOf(thing)
		}
		return ""
	}
	if g.command.MatchString(text) || g.requirement.MatchString(text) && !g.condition.MatchString(text) {
		return text
	}
	return ""
}

// banOf words "no THING".
func banOf(thing string) string {
	switch first, _, _ := strings.Cut(thing, " "); {
	case first == "need" || strings.HasSuffix(thing, "ed"):
		return ""
	case first == "new":
		return "do not add " + thing
	case strings.HasSuffix(first, "ing"):
		return "avoid " + thing
	}
	return "do not use " + thing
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
		return i < 2 || i == len(words)-1 || isLink(words[i-1]) || g.verb.MatchString(words[i-1])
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
	return slices.Contains([]string{",", "a", "an", "the", "and", "or", "to", "of", "in", "for", "from", "with", "like", "about", "into", "on", "as", "not", "do", "than"}, word)
}

// lowerShouts lowers the words that people shout. Other capitals are acronyms and names.
func lowerShouts(rule string) string {
	words := strings.Split(rule, " ")
	for i, word := range words {
		lower := strings.ToLower(word)
		shouted := grammar().verb.MatchString(word) || isLink(lower) || opensClause(lower) ||
			slices.Contains([]string{"always", "never", "ever", "must", "should", "only", "all", "every", "any", "no", "first"}, lower)
		if shouted && len(word) > 1 && word == strings.ToUpper(word) && strings.Count(strings.Join(words[:i], ""), "`")%2 == 0 {
			words[i] = lower
		}
	}
	return strings.Join(words, " ")
}

func capitalise(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// lowerFirst lowers the capital that opened a sentence, and leaves acronyms and file names alone.
func lowerFirst(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if word, _, _ := strings.Cut(text[size:], " "); word != strings.ToLower(word) || strings.Contains(word, ".") {
		return text
	}
	return string(unicode.ToLower(first)) + text[size:]
}
