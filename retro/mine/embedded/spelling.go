package embedded

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// names are the words whose capitals people leave out in a chat.
const names = "API APIs URL URLs UI CI CLI SDK PR PRs SQL CSS JSON YAML UTC CPU AWS GitHub TypeScript JavaScript PowerShell " +
	"English Chinese Japanese Spanish German French Russian Portuguese"

// evenCase lowers the words that people shout and restores the capitals of names, outside code.
func evenCase(rule string) string {
	words := strings.Split(rule, " ")
	code := false
	for i, word := range words {
		bare := strings.TrimRight(word, ",;")
		if !code {
			words[i] = inUsualCase(bare) + word[len(bare):]
		}
		code = code != (strings.Count(word, "`")%2 == 1)
	}
	return strings.Join(words, " ")
}

func inUsualCase(word string) string {
	for name := range strings.FieldsSeq(names) {
		if strings.EqualFold(word, name) {
			return name
		}
	}
	lower := strings.ToLower(word)
	stressed := []string{"always", "never", "ever", "must", "should", "only", "all", "every", "any", "no", "first", "use", "run", "commit", "push"}
	if len(word) > 1 && word == strings.ToUpper(word) && (isLink(lower) || opensClause(lower) || slices.Contains(stressed, lower)) {
		return lower
	}
	return word
}

// asSentence gives text a capital and a full stop, as far as its script has them.
func asSentence(text string) string {
	stop := "。"
	if !strings.ContainsFunc(text, isUnspaced) {
		first, size := utf8.DecodeRuneInString(text)
		text, stop = string(unicode.ToUpper(first))+text[size:], "."
	}
	if last, _ := utf8.DecodeLastRuneInString(text); strings.ContainsRune(".!?。！？", last) {
		return text
	}
	return text + stop
}

// lowerFirst lowers the capital that opened a sentence, and leaves acronyms and file names alone.
func lowerFirst(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if word, _, _ := strings.Cut(text[size:], " "); word != strings.ToLower(word) || strings.Contains(word, ".") {
		return text
	}
	return string(unicode.ToLower(first)) + text[size:]
}
