package embedded

import (
	"regexp"
	"strings"
	"sync"
)

// verbs are the verbs that a rule may open with.
const verbs = `abbreviate|accept|activate|add|address|adhere|allow|amend|annotate|answer|apologi[sz]e|apply|ask|assert|assume|avoid|block|branch|build|` +
	`bump|bypass|cache|call|cast|catch|cd|change|check|cite|claim|clean|close|comment|commit|compare|confirm|copy|create|declare|` +
	`define|delegate|delete|depend|deploy|describe|disable|document|downgrade|drop|duplicate|echo|edit|ensure|escape|execute|` +
	`explain|export|expose|extend|fail|favou?r|fetch|fix|follow|force|force-push|format|generate|give|go|guess|handle|hard-?code|` +
	`hide|ignore|implement|import|include|inject|install|introduce|keep|kill|launch|leak|leave|limit|link|lint|list|load|locali[sz]e|log|look|` +
	`maintain|make|mark|match|mention|merge|mix|mock|modify|move|mutate|name|nest|open|override|overwrite|panic|parse|pass|patch|` +
	`pin|pipe|place|prefer|prefix|preserve|print|publish|pull|push|put|query|quote|raise|read|rebase|rebuild|refactor|reference|register|` +
	`reformat|regenerate|reinvent|release|rely|remove|rename|repeat|replace|reply|report|request|reset|respect|respond|restart|` +
	`retry|return|reuse|revert|review|rewrite|round|run|save|say|search|send|separate|set|share|ship|sign|silence|skip|sleep|sort|` +
	`source|speak|specify|split|squash|standardi[sz]e|stage|start|stash|stay|stick|store|suppress|swallow|switch|sync|tag|talk|target|test|throw|` +
	`touch|track|treat|trust|try|update|upgrade|upload|use|validate|vendor|verify|wait|work|wrap|write`

const (
	project   = `(?:this|our) (?:repo|repository|project|code ?base|monorepo)`
	condition = `(?:before|after|when|whenever|if|(?:every|each|any) ?time)\b`
)

// rewrite replaces what its pattern matches.
type rewrite struct {
	pattern *regexp.Regexp
	with    string
}

type rewrites []rewrite

func (list rewrites) apply(text string) string {
	for _, r := range list {
		text = r.pattern.ReplaceAllString(text, r.with)
	}
	return strings.TrimSpace(text)
}

// newRewrites takes patterns, each followed by its replacement.
func newRewrites(pairs ...string) (list rewrites) {
	for i := 0; i < len(pairs); i += 2 {
		list = append(list, rewrite{anyCase(pairs[i]), pairs[i+1]})
	}
	return list
}

func anyCase(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + pattern) }

// english is how people word rules in English.
type english struct {
	// asides go from anywhere in a sentence, and leadIns from the start of a clause.
	asides  rewrites
	leadIns *regexp.Regexp
	// openings turn the ways of opening a rule into the imperative, and impersonal takes the speaker out of the rest.
	openings, impersonal rewrites

	separator *regexp.Regexp
	verb      *regexp.Regexp
	// A rule is a command ("use X"), a requirement ("X must Y"), a habit to stop ("stop Xing") or a ban ("no X").
	command, requirement, habit, ban *regexp.Regexp
	// conditional is a condition that runs into its command with no comma, and fact the reason in "X is generated".
	condition, conditional, fact *regexp.Regexp
	// place is a clause that limits the rule after it to a part of the repository.
	place *regexp.Regexp
	// After a rule come its exception, a sequel such as "not Y", or a remark that the rule can do without.
	exception, sequel, remark *regexp.Regexp
	// choice is a sentence that says what to use, or what not to.
	choice *regexp.Regexp
	// generic opens a rule that may be about a kind of thing, and unfit is what no rule may hold.
	generic, unfit *regexp.Regexp
}

// grammar is compiled on first use, which in most sessions is never.
var grammar = sync.OnceValue(func() *english {
	return &english{
		asides: newRewrites(
			`^(?:[-*#•]|\d+[.)]|/[a-z:-]+) `, ``,
			`\*\*|[\p{So}\x{FE0F}]| [:;]-?[()DP]\B`, ``,
			`\b_(\pL+)_\b`, `$1`,
			`’`, `'`,
			`^(?:no )+(don'?t|do not|never|always|we|you|use)\b`, `$1`,
			`\b(git \w+) \.($|[ ,])`, "`$1 .`$2",
			`\b(do|should|must|can)n'?t\b`, `${1}n't`,
			`\blets\b`, `let's`,
			`^(?:can|could) (?:you|we) (?:please )?((?:always|never|stop \pL+ing|remember to) [^?]*)\??$`, `$1`,
			`\b(?:f+u+c+k+ing?|freaking|(?:god)?damn(?:ed)?|bloody|stupid|kindly) `, ``,
			` ?\b(?:please|pls|plz|ffs|wtf|omg|omfg|dammit)\b`, ``,
			`(?:,? (?:thanks|thank you|thx|lol|dude|bro|though)|, (?:ok|okay|man|(?:as |like )?i (?:said|told you)))*[.,!… ]*$`, ``,
		),
		leadIns: anyCase(`^(?:(?:and|but|so|also|just|oh|ok|okay|yes|yeah|hey|btw|fyi|well|actually|again|plus|then|dude|ugh|seriously|go ahead|` +
			`from now on|going forward|moving forward|in (?:the )?future|next time|as (?:a rule|always)|in general|for future reference|for the record|` +
			`(?:as |like )?i(?:'ve| have| already)* (?:said|told you)(?: before| to)?|(?:remember|keep in mind|note|don't forget)(?: that| to| this)?|` +
			`(?:add|note|put|write|save)(?: a (?:note|line|rule))? (?:to|in) (?:the )?(?:claude\.md|agents\.md|your memory|memory) (?:that|to)|` +
			`(?:add|create|make|write) a (?:cursor )?rule (?:that|to)|(?:let's )?make it a rule (?:that|to)|` +
			`for \S+ sake|for (?:example|instance|context|reference|clarity)|in (?:fact|short|addition|any case)|(?:in|for) ` + project + `)(?: +|$))+`),
		openings: newRewrites(
			`^(?:make sure|be sure|be careful|ensure|try)(?: that)? (?:to |you |we |(not to |never to ))`, `$1`,
			`^(?:(?:make sure|ensure)(?: that)? you|we)(?:'re| are) using `, `use `,
			`^i(?: would|'d)? (?:want|like|need|expect) (?:you|us) to `, ``,
			`^(?:i|we) (?:don't|do not) (?:ever )?want (?:you |us )?to `, `do not `,
			`^(?:i|we) never want (?:you |us )?to `, `never `,
			`^(?:i|we) (?:don't|do not|never) want (?:to see |any )+`, `no `,
			`^(?:i|we)(?: would|'d)? (?:want|like|expect) ((?:every|each|all) (?:[^ ]+ ){1,3})to `, `${1}must `,
			`^((?:every|each|all) (?:[^ ]+ ){1,3})(?:needs?|requires?) (an? )`, `${1}must have $2`,
			`^(?:i|we)(?: would|'d)? rather (?:you|we) (use .+) than `, `$1 rather than `,
			`^(?:i|we)(?: would|'d)? (?:prefer (?:to |(?:that )?(?:you|we) )|rather (?:you|we) )`, ``,
			`^(?:i|we)(?: would|'d)? prefer `, `prefer `,
			`^(?:you|we)(?: shouldn't| mustn't| should not| must not|(?:'re| are) not (?:supposed|allowed) to) `, `do not `,
			`^(?:you|we)( always| never| only)?(?: should| must| need to| have to|(?:'re| are) supposed to)`, `$1`,
			`^let's not `, `do not `,
			`^ +|^we |^let's `, ``,
			`^`+project+` (only )?uses `, `${1}use `,
			`^(?:don't|do not) ever |^never,? ever `, `never `,
			`^(?:don't|not to) `, `do not `,
			`^never to `, `never `,
			`^(always|never|do not) (?:remember to|make sure (?:to|you)|just) `, `$1 `,
			`^(?:the )?tests (?:are )?run (with|in|inside|via|through|from) `, `always run the tests $1 `,
			`^do not do (\pL+ \pL+s|\pL+s)$`, `do not use $1`,
			`^(use [^ ,]+(?: [^ ,]+)?) not `, `$1, not `,
			`^(always .*) (?:too|as well)$`, `$1`,
			`^avoid to `, `do not `,
			`^(?:never|do not) forget to `, `always `,
		),
		impersonal: newRewrites(
			` (?:in|for|across) `+project+`($|[,;]| (?:and|or|but|for|to|instead|unless)\b)`, `$1`,
			` (?:from now on|going forward|in the future|next time|anymore)\b`, ``,
			` (?:here|again)($|[,;])`, `$1`,
			`\bunless i (?:explicitly )?(?:ask|tell you|say so)(?: you)?(?: to| for it)?$`, `unless asked`,
			`\b(ask|asking) me\b`, `$1`,
			`\bwithout my\b`, `without`,
			`\b(answer|reply|respond|talk|speak)(?: to)? me( in |$)`, `$1$2`,
			`\b(use|follow|with|through|in|from) our\b`, `$1 the project's`,
			`\b(do|should|must)n't\b`, `$1 not`,
			`\b(when|whenever|if|before|after) we\b`, `$1 you`,
			`\b(delete|remove|wipe|edit|touch|commit) (build|dist|vendor|target)( by hand| manually|$|[,;])`, "$1 `$2`$3",
			` like always$`, ``,
		),
		separator: anyCase(`[,;:] | [-–—]+ |—|\.{2,} ?|( (?:and|but|so) )(?:always|never|don't|do not|remember|make sure)\b`),
		verb:      anyCase(`^(?:` + verbs + `)$`),
		command:   anyCase(`^(?:always |never |do not |only )?(?:` + verbs + `|be) \S|^(?:always|never) \pL+(?:[^sdgn ]|[^e ][dn]|[^n ]g) \S`),
		requirement: anyCase(`^(?:[^ ]+ ){1,6}(?:(?:should|must)(?:n't)? \pL|(?:belongs?|go|goes|lives?) (?:in|under|next to|beside) )|` +
			`^(?:every|each|all|any) (?:[^ ]+ ){1,4}needs? |^(?:[^ ]+ ){0,2}\pL+s (?:have|need) to \pL`),
		condition:   anyCase(`^` + condition),
		conditional: anyCase(`^(` + condition + `(?: [^ ]+)*? (?:[^ ]{4,}|pr|bug|api)) (?:also )?((?:always|never|don't|do not|make sure|run|use|write|ask|check|update|add|put|keep) .*)`),
		place:       anyCase(`^(?:in|inside|within|under|for|on) (?:[^ ]+ ){0,3}[^ ]+$`),
		exception:   anyCase(`^(?:unless|except|only (?:if|when|for)|but only|apart from|other than)\b`),
		sequel:      anyCase(`^(?:not|never|no|or|nor|instead of|rather than|e\.g\.|such as|like) \S|^(?:and )?[^ ]+(?: (?:and|or) [^ ]+)?$`),
		remark:      anyCase(`^(?:and |but )?(?:i|we|you|it|that|this|there|they|because|since|as|so|otherwise|the|my|its|thats|theres|nobody)\b|^(?:[^ ]+ ){1,2}(?:is|are|has)\b`),
		choice:      anyCase(`^(?:no,? )?(?:we |please )?(?:always |never |don'?t |do not )?use `),
		generic:     anyCase(`^(?:avoid|prefer|do not) |^use .*(?:, not|instead of|rather than) `),
		fact:        anyCase(`^((?:the )?[^ ]+(?: (?:file|folder|directory))?) (?:is|are) ((?:auto-?)?generated(?: (?:by|from) .+)?|vendored|read-only|deprecated)$`),
		habit:       anyCase(`^(stop|quit|do not be|never be|be) (\pL+)ing\b(.*?)(?: and ((?:` + verbs + `) .+))?$`),
		ban:         anyCase(`^no (?:more )?((?:[^ ]+ ){0,2}[^ ]+(?: (?:in|on|without|outside|for) .+)?)$`),
		unfit: anyCase(strings.Join([]string{
			// The speaker, the listener's doings, and the moment.
			`\b(?:i|me|my|mine|we|us|our|let's|u|ur|here|now|yet|still|was|were|did|didn't|says|said)\b`,
			`^your |[,;] you\b|^(?:` + verbs + `) you\b`,
			// Things that were in sight.
			`\b(?:above|below|same|the (?:other|rest|first|second|third|last|previous)|in the plan|too$|as well$|else$)\b`,
			`^go back |, if not\b|^only the |^make sure the |\bif you (?:need|want)$|^(?:make a note|update the (?:rules|instructions))\b|^(?:follow|use) the (?:pattern|approach|format|convention)$|^the (?:function|method|test|file|code|command|script) |\b(?:option|step|phase|line|item|task|issue|pr) \d`,
			// Vagueness and swearing.
			`\b(?:maybe|probably|etc|stuff|whatever|shit\w*|fuck\w*|crap\w*|idiot\w*|hell|damn)\b`,
			// What rewriting turned into something other than a command.
			`\bnot (?:need|want|know|have|think|see|like|care|understand|remember|mind|worry|bother|seem)\b|\b(?:never|should not) (?:have|need) to\b|^never have\b`,
			`^(?:never|always) (?:the|an?|get|got|see|saw|had|hit|found|heard|ran|sent|made|went|came) |, not \pL+ing |\bso (?:` + verbs + `)\b|  |:$`,
			// Markup, links, redactions and long asides.
			`[?!…{}]|://|\]\(|(?:^| )[~#]|\[\pL+[\]:]|\((?:[^ ]+ ){5}`,
		}, "|")),
	}
})
