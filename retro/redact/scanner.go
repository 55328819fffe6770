package redact

import (
	"context"
	"iter"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/betterleaks/betterleaks/config"
	"github.com/betterleaks/betterleaks/detect"
)

// scanner takes some 30 ms to load, so that waits for a line that could hold a key. Nothing in a repository, the
// environment or the scanned text can turn one of its rules off.
var scanner = sync.OnceValue(loadScanner)

// Preload starts to load the scanner, for a command that has other work to do before it redacts much text.
func Preload() { go scanner() }

// loadScanner adapts betterleaks' rules, which are made to keep a repository scan quiet, to text in which a
// miss costs more than a false alarm.
func loadScanner() *detect.Detector {
	rules, err := config.Default()
	if err != nil {
		panic(err) // the rules are built in, so every test would show this
	}
	// This test only discards findings, and its tokenizer takes longer to load than a whole retro may.
	tokenTest := regexp.MustCompile(`filter\.tokenRatio\(finding\["secret"\]\) >= [\d.]+`)
	for id, rule := range rules.Rules {
		// The patterns of this package replace the generic rules, which are slow and blind to prose.
		if strings.HasPrefix(id, "generic-") {
			delete(rules.Rules, id)
			continue
		}
		rule.Filter = tokenTest.ReplaceAllString(rule.Filter, "false")
		// Half of a key pair is hidden too, and no secret is ever tried against its service.
		rule.Components, rule.ValidateExpr = nil, ""
		rules.Rules[id] = rule
	}
	rules.Prefilter = ""
	detector := detect.NewDetectorContext(context.Background(), rules, detect.ValidationOptions{})
	detector.IgnoreGitleaksAllow = true
	return detector
}

// scan finds vendors' keys, and tokens of no known format that look random.
func scan(line string) []Finding {
	var known, random []Finding
	suspect := false
	for start, token := range longTokens(line) {
		suspect = suspect || hasDigit(token) || len(token) >= 20 && !strings.Contains(token, "/")
		if looksRandom(token) {
			random = append(random, Finding{Start: start, End: start + len(token), Kind: kindRandom})
		}
	}
	if !suspect {
		return nil
	}
	for _, leak := range scanner().DetectString(setApart(line)) {
		for from := 0; leak.Secret != ""; {
			at := strings.Index(line[from:], leak.Secret)
			if at < 0 {
				break
			}
			from += at + len(leak.Secret)
			known = append(known, Finding{Start: from - len(leak.Secret), End: from, Kind: leak.RuleID})
		}
	}
	return append(known, random...)
}

// setApart blanks the punctuation after each long token. The scanner's rules are made for code, where a key ends at a
// quote or a space, and would miss one that ends a clause.
func setApart(line string) string {
	blanked := []byte(line)
	for start, token := range longTokens(line) {
		end := start + len(token)
		mark, size := utf8.DecodeRuneInString(line[end:])
		// Inside a key or an address, these join its parts.
		joins := strings.ContainsRune(".:?", mark) && end+size < len(line) && line[end+size] > ' '
		if !joins && !strings.ContainsRune("\"'`=@&%~\\$#", mark) {
			copy(blanked[end:], strings.Repeat(" ", size))
		}
	}
	return string(blanked)
}

// longTokens yields, with its offset, each run of base64 characters that is long enough to be a key.
func longTokens(line string) iter.Seq2[int, string] {
	const shortestKey = 12
	return func(yield func(int, string) bool) {
		start := 0
		for i := 0; i <= len(line); i++ {
			if i < len(line) && (classOf(line[i]) != other || strings.IndexByte("+/_-", line[i]) >= 0) {
				continue
			}
			if i-start >= shortestKey && !yield(start, line[start:i]) {
				return
			}
			start = i + 1
		}
	}
}

type class int

const (
	other class = iota
	lowerCase
	upperCase
	digit
)

func classOf(b byte) class {
	switch {
	case 'a' <= b && b <= 'z':
		return lowerCase
	case 'A' <= b && b <= 'Z':
		return upperCase
	case '0' <= b && b <= '9':
		return digit
	}
	return other
}

// looksRandom tells keys from identifiers, paths and hashes: a key mixes both cases and digits, and changes
// between them far more often than words do.
func looksRandom(token string) bool {
	var count [digit + 1]int
	changes := 0
	for i := range len(token) {
		now := classOf(token[i])
		count[now]++
		if i == 0 || now == other {
			continue
		}
		// A capital that opens a word is no sign of chance.
		if before := classOf(token[i-1]); before != now && before != other && (before != upperCase || now != lowerCase) {
			changes++
		}
	}
	return len(token) >= 24 && count[digit] > 0 && 6*min(count[lowerCase], count[upperCase]) >= len(token) && 10*changes >= 3*len(token)
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }
