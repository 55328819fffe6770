package mine

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"harness/retro"
	"harness/retro/session"
)

const maxQuoteChars = 400

// support is what the record holds for a lesson.
type support struct {
	evidence []retro.Evidence
	skill    string
	cost     int
	// said is the person's own words in the quoted messages, and context what the agent had just said and done.
	said, context string
	// typed are the commands that the person set off in a block of those messages.
	typed []string
}

// supportFor finds every moment at which a quote was said. The first quote must be found; the others may add to it.
func (r *Record) supportFor(quotes []string) (support, error) {
	quote := quotes[0]
	if r.recalled && quote != "" {
		return support{evidence: []retro.Evidence{r.cite(session.Event{}, quote)}, typed: []string{quote}}, nil
	}
	if utf8.RuneCountInString(quote) < 4 {
		return support{}, errors.New("the quote is missing or too short to identify")
	}
	if !slices.ContainsFunc(r.turns, func(t turn) bool { return t.says(quote) }) {
		return r.strikeFor(quote)
	}
	var s support
	cited := map[int]bool{}
	for _, said := range quotes {
		for _, t := range r.turns {
			replayed := slices.ContainsFunc(s.evidence, func(e retro.Evidence) bool { return e.Event != "" && e.Event == t.message.ID })
			if !replayed && !cited[t.message.Turn] && utf8.RuneCountInString(said) >= 4 && t.says(said) {
				cited[t.message.Turn] = true
				s.add(t, r.cite(t.message, said))
			}
		}
	}
	return s, nil
}

// says reports whether the quote is in the person's own words. It may run on into a block that they added.
func (t turn) says(quote string) bool {
	own := ownWords(t.parts)
	return HoldsQuote(own, quote) ||
		strings.Contains(quote, "```") && HoldsQuote(t.message.Text, quote) && HoldsQuote(own, ownWords(split(quote)))
}

func (s *support) add(t turn, evidence retro.Evidence) {
	s.evidence, s.skill = append(s.evidence, evidence), cmp.Or(s.skill, t.skill)
	s.said += ownWords(t.parts)
	for _, event := range t.before {
		s.context += "\n" + event.Text
		if event.Tool != nil {
			s.context += describeCall(event.Tool)
		}
		if event.Kind == session.Interrupt || event.Tool != nil && event.Tool.Outcome.IsSetback() {
			s.cost++
		}
	}
	s.typed = append(s.typed, t.commands()...)
}

// commands returns what a person set off as code while telling the agent what to do. A block that is long, or
// holds a sentence, is a paste.
func (t turn) commands() []string {
	const longestScript = 8
	if own := ownWords(t.parts); !isImperative(own) && !isStanding(own) {
		return nil
	}
	isSentence := func(line string) bool {
		return line[0] >= 'A' && line[0] <= 'Z' && !strings.Contains(line, "=") || strings.Contains(line, ": ")
	}
	var commands []string
	for _, p := range t.parts {
		block := strings.TrimLeft(p.text, "\r\n")
		isCode := strings.HasPrefix(block, "```") || strings.HasPrefix(block, "$ ") || strings.HasPrefix(block, "    ")
		lines := steps(strings.ReplaceAll(block, "```", "\n"))
		if p.pasted && isCode && len(lines) <= longestScript && !slices.ContainsFunc(lines, isSentence) {
			commands = append(commands, lines...)
		}
	}
	return commands
}

// spareUnrelated keeps a true quote from taking away a rule on something else. A replacement goes on as an addition.
func (s support) spareUnrelated(lesson *retro.Lesson) error {
	switch {
	case lesson.Old == "" || !s.isUnrelated(lesson.Old):
	case lesson.Action == retro.Remove:
		return errors.New("the rule that would go has nothing in common with the quoted message")
	case retro.Shared(retro.MeaningOf(lesson.Rule).Terms(), retro.MeaningOf(lesson.Old).Terms()) == 0:
		lesson.Action, lesson.Old = retro.Add, ""
	}
	return nil
}

// isUnrelated reports whether English messages, and what they answered, share no term at all with a rule. Rules
// are in English, so other languages cannot be compared, and "remember this" may point far back.
func (s support) isUnrelated(rule string) bool {
	said, around := fold(s.said), fold(s.said+s.context+strings.Join(s.typed, " "))
	english := mayBeEnglish(said) && holdsAny(said, englishWords)
	if !english || holdsAny(said, "remember|memorize|again|next time") {
		return false
	}
	// The parts of a path count as terms, and a stem such as "dependenci" must match "dependency".
	terms := strings.FieldsFunc(strings.Join(retro.MeaningOf(rule).Terms(), " "), func(r rune) bool { return strings.ContainsRune(" ./-_:@", r) })
	return !slices.ContainsFunc(terms, func(term string) bool {
		return len(term) > 2 && strings.Contains(around, strings.TrimSuffix(term, "i")) || holdsWords(around, term)
	})
}

const englishWords = "the|and|you|this|that|it|please|thanks|always|never|dont|use"

// mayBeEnglish allows for emoji, and among English words for a few accented letters, as in a name.
func mayBeEnglish(text string) bool {
	letters, foreign := 0, 0
	for _, r := range text {
		if unicode.IsLetter(r) {
			if letters++; r > unicode.MaxASCII {
				foreign++
			}
		}
	}
	return foreign == 0 || 10*foreign < letters && holdsAny(fold(text), englishWords)
}

// strikeFor supports a lesson that rests on tool events alone.
func (r *Record) strikeFor(quote string) (support, error) {
	var s support
	for _, strike := range r.strikes {
		if HoldsQuote(strike.worked.Tool.Command, quote) {
			s.evidence = append(s.evidence, r.cite(strike.worked, quote))
			s.skill, s.cost = cmp.Or(s.skill, strike.skill), s.cost+len(strike.failed)
		}
	}
	switch {
	case len(s.evidence) > 0:
		return s, nil
	case slices.ContainsFunc(r.turns, func(t turn) bool { return HoldsQuote(t.message.Text, quote) }):
		return s, errors.New("the quote is from pasted text, not the person's own words")
	}
	return s, errors.New("the quote was not found in what the person wrote")
}

func (r *Record) cite(event session.Event, quote string) retro.Evidence {
	evidence := Cite(r.Ref, event, retro.Clip(quote, maxQuoteChars))
	if r.recalled {
		evidence.Source = retro.FromContext
	}
	return evidence
}

// Cite returns an event as evidence. The caller has found the quote in it.
func Cite(ref session.Ref, event session.Event, quote string) retro.Evidence {
	source := retro.FromSession
	if event.Via == session.Review {
		source = retro.FromReview
	}
	return retro.Evidence{
		Source: source, Host: ref.Host, Session: ref.ID, Event: event.ID, Turn: event.Turn, Time: event.Time,
		Link: event.Link, Quote: quote, Verified: event.Kind == session.Human,
	}
}
