package mine

// Said reports whether a quote is in a message's own words, and not in a log, page or document that was pasted into it.
func Said(message, quote string) bool { return HoldsQuote(ownWords(split(message)), quote) }
