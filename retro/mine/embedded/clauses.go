package embedded

import (
	"slices"
	"strings"

	"harness/retro/classify"
)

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

// limits reports whether a clause says when or where the next one holds.
func (g *english) limits(clause string) bool {
	return g.condition.MatchString(clause) || g.place.MatchString(clause)
}

// after returns a rule with what it needs from the clause before it, or "" if it cannot do without that clause.
func (g *english) after(before, joint, rule string) string {
	fact := g.fact.FindStringSubmatch(before)
	switch {
	case fact != nil && strings.Contains(rule+" ", " it "):
		return strings.TrimSpace(strings.Replace(rule+" ", " it ", " "+fact[1]+" ", 1)) + "; it is " + fact[2]
	case g.limits(before) && g.imperative(before) == "":
		return before + ", " + lowerFirst(rule)
	case slices.Contains([]string{" and ", " but "}, joint) && g.imperative(before) == "" && len(strings.Fields(before)) > 3:
		// In "the flag is set but never read" the subject carries over.
		return ""
	case len(strings.Fields(before)) > 2 && !classify.CuesOf(rule).Has(standing) && leansOn(before, rule):
		// In "that file is generated, change the template" the order means nothing without the remark.
		return ""
	}
	return rule
}

// leansOn reports whether an order is a detail of the request before it, or too slight to be read without that clause.
func leansOn(before, order string) bool {
	return classify.CuesOf(before).Has(classify.Request) || strings.Contains(order, " the ") || len(strings.Fields(order)) < 4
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
		stem, negation := strings.ToLower(parts[2]), "do not "
		if strings.EqualFold(parts[1], "be") {
			negation = ""
		}
		for _, verb := range []string{stem, stem + "e", stem[:len(stem)-1]} {
			if g.verb.MatchString(verb) {
				return strings.TrimSuffix(negation+verb+parts[3]+"; "+parts[4], "; ")
			}
		}
		return ""
	}
	if parts := g.ban.FindStringSubmatch(text); parts != nil {
		if thing := parts[1]; classify.CuesOf(thing).Has(classify.Craft|classify.Tool|classify.Shortcut|classify.Wording|classify.History|classify.Checks) || strings.ContainsAny(thing, "`.") {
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
	case strings.Contains(grammar().impersonal.apply(thing), " in "):
		return "do not put " + thing
	}
	return "do not use " + thing
}
