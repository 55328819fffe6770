package markdown

import (
	"regexp"
	"strings"
	"sync"
)

var (
	codeSpan    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("``.+?``|`[^`]+`") })
	sentenceEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[.!?][*_)"]* |[。！？]`) })
)

// WithoutCode blanks the code spans of text, keeping every offset.
func WithoutCode(text string) string {
	return codeSpan().ReplaceAllStringFunc(text, func(span string) string { return strings.Repeat("`", len(span)) })
}

// Sentences splits text after each full stop that is outside code and ends no abbreviation.
func Sentences(text string) []string {
	var sentences []string
	start := 0
	for _, end := range sentenceEnd().FindAllStringIndex(WithoutCode(text), -1) {
		sentence := text[start:end[0]]
		switch strings.TrimLeft(sentence[strings.LastIndex(sentence, " ")+1:], "(") {
		case "e.g", "i.e", "vs", "cf", "etc":
		default:
			sentences = append(sentences, strings.TrimSpace(text[start:end[1]]))
			start = end[1]
		}
	}
	if rest := strings.TrimSpace(text[start:]); rest != "" {
		sentences = append(sentences, rest)
	}
	return sentences
}
