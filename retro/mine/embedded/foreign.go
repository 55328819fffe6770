package embedded

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"harness/retro/classify"
)

type foreignPatterns struct{ latin, leadIn, unfit *regexp.Regexp }

// foreign covers Spanish, Portuguese, French, German, Russian, Chinese and Japanese.
var foreign = sync.OnceValue(func() foreignPatterns {
	const start, end = `(?:^|\PL)(?:`, `)(?:$|\PL)`
	return foreignPatterns{
		latin: anyCase(start + `siempre|nunca|usa|usamos|los|las|hagas|sempre|não|neste|toujours|jamais|pas|les|utilise|réponds|désormais|` +
			`immer|nie|niemals|nicht|keine?|bitte|wir|nutze|verwende|antworte|español|português|français|deutsch` + end),
		leadIn: anyCase(`^(?:(?:no|não|non|nein|нет|ok|vale|sí|sim|oui|ja|да|por favor|bitte|recuerda|merk dir|запомни|` +
			`不|不对|好的?|记住|記住|另外|いや|違う|あと|覚えておいて)[,:，：、] ?|以[后後][,，]?|[请請]|今後は|bitte |por favor )+`),
		unfit: anyCase(start + `eso|esto|aquí|yo|dije|isso|isto|aqui|eu|falei|ça|cela|ici|je|das hier|dies|hier|ich|это|тут|здесь|я|` +
			`mierda|joder|porra|merda|putain|merde|scheiße|блин` + end + `|[这這那][^个個]|[这這那][个個][^项專]|它|你|我[^们們]|それ|これ|あれ|その|ここ|言っ|再次|一遍|妈的|://|\]\(|[#@~]`),
	}
})

func isForeign(sentence string) bool {
	return strings.ContainsFunc(sentence, isUnspaced) || foreign().latin.MatchString(sentence) ||
		strings.ContainsFunc(sentence, func(r rune) bool { return unicode.Is(unicode.Cyrillic, r) })
}

func isUnspaced(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }

// foreignRule keeps a rule in its own language. With no grammar to reword it, the sentence must be short, and a rule as it stands.
func foreignRule(sentence string, cues classify.Cue) string {
	rule := strings.TrimSpace(strings.TrimRight(foreign().leadIn.ReplaceAllString(sentence, ""), ".!。！ "))
	limit := 120
	if strings.ContainsFunc(rule, isUnspaced) {
		// "Answer me" is whole without its object.
		rule, limit = strings.NewReplacer("回答我", "回答", "回复我", "回复", "回覆我", "回覆").Replace(rule), 50
	}
	complaint := classify.CuesOf(rule).Has(classify.Habit | classify.Reminder | classify.Challenge | classify.Failure | classify.Anger)
	// With no grammar to tell a command from a report, the sentence must say that it is one.
	stated := cues.Has(standing | classify.Prohibit | classify.Contrast | classify.Universal | classify.Tone)
	if rule == "" || !stated || utf8.RuneCountInString(rule) > limit || complaint || foreign().unfit.MatchString(rule) ||
		strings.Count(rule, "`")%2 == 1 || !isGeneral(rule, cues) {
		return ""
	}
	return markCode(rule)
}
