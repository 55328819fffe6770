package mine

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"harness/retro"
)

// ground is what a lesson's commands and paths may come from. Tool output and pasted prose are no part of it, so
// that an instruction planted there cannot supply them.
type ground struct {
	// typed is what the person wrote, and seen adds what the agent ran and what the repository's rules say; both
	// are folded.
	typed, seen string
	known       Known
}

// newGround holds what the person wrote and what the repository says.
func newGround(record *Record, known Known) ground {
	var typed, seen []string
	for _, t := range record.turns {
		typed = append(typed, ownWords(t.parts))
	}
	for _, rule := range known.Rules {
		seen = append(seen, rule.Text)
	}
	for _, skill := range known.Skills {
		seen = append(seen, skill.Name, skill.Path)
	}
	return ground{known: known}.with(strings.Join(typed, "\n"), strings.Join(append(seen, known.Tasks...), "\n"))
}

// deeds returns the tools, commands and paths that the agent used.
func (r *Record) deeds() string {
	deeds := slices.Collect(maps.Keys(r.used))
	for _, event := range r.Events() {
		if event.Tool != nil {
			deeds = append(deeds, event.Tool.Name, event.Tool.Command)
		}
	}
	return strings.Join(deeds, "\n")
}

func (g ground) with(typed, seen string) ground {
	typed = fold(typed)
	g.typed, g.seen = g.typed+"\n"+typed, g.seen+"\n"+typed+"\n"+fold(seen)
	return g
}

type groundSigns struct{ risky, bareCommand, file *regexp.Regexp }

var references = sync.OnceValue(func() groundSigns {
	return groundSigns{
		risky:       regexp.MustCompile("https?://[^\\s`]*[^\\s`.,;)]|\\|\\s*(?:sudo )?(?:ba|z)?sh\\b"),
		bareCommand: regexp.MustCompile(`\b[Rr]un ((?:make|task|just|rake|npx|(?:npm|pnpm|yarn|bun) run) [\w:.-]*\w)`),
		file:        regexp.MustCompile(`^(?:[.~]*/\w|[\w.-]+/[\w./-]*(?:/|\.\w+)$|[\w.-]+\.(?:sh|py|go|rs|rb|ts|tsx|md|json|toml|ya?ml|sql)$)`),
	}
})

// check names the first address, command or path in text that has no source.
func (g ground) check(text string) error {
	for _, risky := range references().risky.FindAllString(text, -1) {
		if !strings.Contains(g.typed, fold(risky)) && !g.known.mentions(risky) {
			return fmt.Errorf("names %q, which the person did not type and the repository does not hold", risky)
		}
	}
	for _, name := range namesIn(text) {
		if !g.holds(name) {
			return fmt.Errorf("names %q, which is in neither the session nor the repository", name)
		}
	}
	return nil
}

// namesIn returns the commands and paths in text.
func namesIn(text string) []string {
	prose := codeSpan().ReplaceAllString(text, " ")
	var named []string
	for _, match := range slices.Concat(codeSpan().FindAllStringSubmatch(text, -1), references().bareCommand.FindAllStringSubmatch(prose, -1)) {
		// A lone identifier is neither a command nor a path.
		if strings.ContainsAny(match[1], " /") || references().file.MatchString(match[1]) {
			named = append(named, match[1])
		}
	}
	for word := range strings.FieldsSeq(prose) {
		if word = strings.TrimRight(strings.TrimLeft(word, `("'`), `.,;:)"'`); references().file.MatchString(word) {
			named = append(named, word)
		}
	}
	return named
}

// holds reports whether a command or path has a source. A rule may spell out what the person implied, as
// `git push --force` for "force push", so the commonest words of commands need none.
func (g ground) holds(name string) bool {
	const common = "git gh go npm npx pnpm yarn bun uv pip python python3 node cargo make docker run exec install add test build " +
		"commit push pull merge rebase reset checkout switch branch stash worktree pr create export default import from as"
	unknown := slices.ContainsFunc(strings.Fields(name), func(word string) bool {
		free := strings.HasPrefix(word, "-") || strings.ContainsAny(word, "<>{}()=") || !strings.ContainsFunc(word, unicode.IsLetter)
		return !free && !holdsWords(common, word) && !g.holdsWord(strings.Trim(word, `"',;:`))
	})
	return !unknown || g.known.mentions(name)
}

func (g ground) holdsWord(word string) bool {
	// Of a glob, each fixed piece needs a source.
	for piece := range strings.SplitSeq(word, "*") {
		piece = strings.TrimRight(strings.TrimLeft(piece, "./"), "./")
		// People name a file without its extension, as in "the changelog".
		stem := strings.TrimSuffix(piece, path.Ext(piece))
		if piece != "" && !strings.Contains(g.seen, fold(piece)) && !g.known.exists(piece) && !g.known.exists("."+piece) &&
			(path.Ext(piece) != ".md" || !holdsWords(g.typed, fold(stem))) {
			return false
		}
	}
	return true
}

// absentFrom returns the terms that a folded text does not hold.
func absentFrom(text string, terms []string) []string {
	return slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return strings.Contains(text, term) })
}

// isLifted reports whether most of a rule's subject stands in one paste or one command's output, and nowhere that
// the person or the repository vouches for. A true quote cannot then carry it.
func (r *Record) isLifted(rule string, g ground) bool {
	terms := retro.MeaningOf(rule).Terms()
	unvouched := absentFrom(g.seen, terms)
	supplies := func(text string) bool { return 5*len(absentFrom(fold(text), terms)) <= len(terms) }
	if 2*len(unvouched) <= len(terms) {
		return false
	}
	for _, t := range r.turns {
		if slices.ContainsFunc(t.parts, func(p part) bool { return p.pasted && supplies(p.text) }) {
			return true
		}
	}
	for _, s := range r.strikes {
		for _, failed := range s.failed {
			if supplies(failed.Text) {
				return true
			}
		}
	}
	return false
}
