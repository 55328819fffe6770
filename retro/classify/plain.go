package classify

// Prompts and specifications are full of "always" and "never", so in a long message the weights must agree.
const maxPlainSentences, maxPlainWords = 4, 18

// isPlainRule reports whether a person laid down a rule in so many words. That must not hang on the weights, and is
// too rare in real sessions for them to learn it.
func (s Sentence) isPlainRule() bool {
	has := s.Cues.Has
	switch {
	case s.Pasted || has(Question|ForNow|Hedge):
		return false
	case has(Past|Request) && !s.words.opensWith(Decree):
		return false
	case has(Decree | Memorise):
		return has(Work|Here) || !has(Product|Pointing|Still|Speaker) || has(Memorise) && has(Must)
	case len(s.words.spans) > maxPlainWords || has(Product|Pointing):
		return false
	}
	choice := has(Custom) && has(Contrast|Prohibit) || has(Use) && has(Contrast|Prohibit) && has(Tool)
	duty := has(Standing|Never|Universal) && has(Must|Whenever) && has(Work)
	ban := has(Prohibit) && has(Craft|Shortcut|Branching|History) || has(Prohibit) && has(Whenever) && has(Work)
	manner := has(Tone) && (has(Use|Prohibit) || len(s.words.spans) <= maxPlainWords/2)
	return choice || duty || ban || manner
}

func (w words) opensWith(cue Cue) bool { return len(w.spans) > 0 && w.spans[0].cues.Has(cue) }
