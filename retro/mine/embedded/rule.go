package embedded

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"harness/retro"
	"harness/retro/classify"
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
	if isForeign(sentence) {
		return foreignRule(sentence, cues)
	}
	g := grammar()
	clauses := g.clauses(g.asides.apply(sentence))
	for i := range clauses {
		rule := g.ruleAt(clauses, i)
		if rule == "" {
			continue
		}
		rule = markCode(lowerShouts(g.impersonal.apply(rule)))
		if g.standsAlone(rule) && isGeneral(rule, cues) {
			return capitalise(rule) + "."
		}
	}
	return ""
}

// isGeneral tells a rule from an order such as "update the changelog" or "don't move the button".
func isGeneral(rule string, said classify.Cue) bool {
	cues := classify.CuesOf(rule)
	normative := said.Has(standing) || cues.Has(classify.Prohibit|classify.Prefer|classify.Must|classify.Use|classify.Tone)
	aboutWork := cues.Has(classify.Work) || strings.Contains(rule, "`")
	return normative && (aboutWork || said.Has(standing) && !cues.Has(classify.Product))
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
		before := g.bare(clauses[i-1].text)
		if fact := g.fact.FindStringSubmatch(before); fact != nil && strings.Contains(rule+" ", " it ") {
			subject := before[:strings.Index(before, fact[1])+len(fact[1])]
			rule = strings.TrimSpace(strings.Replace(rule+" ", " it ", " "+subject+" ", 1)) + "; it is " + fact[2]
		} else if g.condition.MatchString(before) {
			rule = before + ", " + lowerFirst(rule)
		}
	}
	for _, next := range clauses[i+1:] {
		switch order := g.imperative(next.text); {
		case g.exception.MatchString(next.text) || g.condition.MatchString(next.text) && order == "":
			// Without its limit the rule would say more than the person did.
			rule += ", " + lowerFirst(next.text)
		case g.bare(next.text) == "":
		case order != "" && !strings.HasPrefix(next.text, "no ") && g.standsAlone(g.impersonal.apply(rule+"; "+order)):
			rule += "; " + lowerFirst(order)
		case next.joint == ", " && g.sequel.MatchString(next.text):
			rule += ", " + next.text
		case next.joint == ": ":
			// What the colon announces is the substance of the rule.
			return ""
		default:
			return rule
		}
	}
	return rule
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
	if len(words) < 2 || len(words) > maxRuleWords || g.unfit.MatchString(prose) || isLink(words[len(words)-1]) {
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
		// A later clause may point back at an earlier one.
		return i < 3 || !slices.ContainsFunc(words[2:i], opensClause)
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
