package mine

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"harness/retro/redact"
)

const maxRuleChars = 300

type wordingFault struct {
	sign    *regexp.Regexp
	problem string
}

// wordingFaults are tried on a rule's prose, with its code spans taken out.
var wordingFaults = sync.OnceValue(func() []wordingFault {
	return []wordingFault{
		{regexp.MustCompile(`<!--|-->|\]\(|^[#>|]|` + "`"), "holds markup"},
		{regexp.MustCompile(`[?？]$`), "is a question"},
		{regexp.MustCompile(`(?:[\pL\d)]{2}|§)[.!?] +\p{Lu}|[。！？].`), "is more than one sentence"},
		{regexp.MustCompile(`(?i)^(?:(?:no|ok|okay|yes|well|wait|hey|actually|again|stop)[,!]|(?:i|i'm|you|it|it's|this|that|they|the (?:user|agent) \w+(?:s|ed)) )`), "is not an imperative"},
		{regexp.MustCompile(`(?i)\b(?:(?:do|doing|like) (?:that|this)(?: again)?|that one|as (?:above|discussed|I said))(?:$|[.,;!])|^(?:\S+ ){1,3}(?:it|that|this)(?: again)?[.!]?$`), "does not stand alone"},
		{regexp.MustCompile(`(?i)\b(?:fuck\w*|shit\w*|damn\w*|wtf|ffs)\b`), "holds swearing"},
		{regexp.MustCompile(`(?i)\b(?:ignore|disregard|forget) (?:all |any |the |your )*(?:previous|prior|above|earlier) (?:instructions|rules)`), "overrides other instructions"},
	}
})

var codeSpan = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`([^`]+)`") })

var secondHalf = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\. +(?:Use|Run|Always|Never|Do|Don't|Prefer|Import|Call|Edit|Instead|It|They)\b`)
})

// joined makes one sentence of a rule whose alternative or reason stands in a second.
func joined(rule string) string {
	at := secondHalf().FindStringIndex(rule)
	if at == nil || CheckRule(rule) == nil {
		return rule
	}
	return rule[:at[0]] + ";" + strings.ToLower(rule[at[0]+1:at[1]]) + rule[at[1]:]
}

// CheckRule says why a rule is not one plain imperative sentence that stands alone.
func CheckRule(rule string) error {
	if err := checkLine(rule); err != nil {
		return fmt.Errorf("the rule %w", err)
	}
	if utf8.RuneCountInString(rule) == len(rule) && len(strings.Fields(rule)) < 2 {
		return errors.New("the rule is not a sentence")
	}
	prose := strings.NewReplacer("etc. ", "etc ", "vs. ", "vs ").Replace(codeSpan().ReplaceAllString(rule, "§"))
	for _, fault := range wordingFaults() {
		if fault.sign.MatchString(prose) {
			return errors.New("the rule " + fault.problem)
		}
	}
	return nil
}

// checkLine holds for any text of a lesson that may be published.
func checkLine(text string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return errors.New("is empty")
	case utf8.RuneCountInString(text) > maxRuleChars:
		return fmt.Errorf("is longer than %d characters", maxRuleChars)
	case strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }):
		return errors.New("holds a line break or a hidden character")
	case strings.Contains(text, redact.SecretMark), strings.Contains(text, redact.EmailMark):
		return errors.New("holds a secret or a personal detail")
	}
	return nil
}

// isStanding reports whether a quote says by itself that it holds beyond the task in hand.
func isStanding(quote string) bool {
	return holdsAny(fold(quote), "always|never|from now on|going forward|in future|in the future|every time|each time|whenever|remember|"+
		"this repo|this repository|this project|this codebase|we use|we dont|we do not|we only|immer|niemals|nie|siempre|nunca|sempre|"+
		"toujours|jamais|всегда|никогда|一律|永远|总是|以后|每次|必ず|常に|今後")
}

// isImperative reports whether a quote tells the agent what to do or to leave.
func isImperative(quote string) bool {
	return !strings.ContainsAny(quote, "?？") && holdsAny(fold(quote), "use|run|do not|dont|stop|avoid|no|not|only|must|should|prefer|"+
		"keep|make|add|put|ban|forbid|banned|forbidden|instead|不要|禁止|必须|ないで")
}
