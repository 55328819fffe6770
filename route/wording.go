package route

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"harness/route/markdown"
)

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
