package route

import (
	"slices"
	"strings"
	"sync"

	"harness/retro"
)

// A topic is what a team would put under one heading. Headings name a topic; rules more often name its things.
type topic struct{ names, things []string }

var topics = sync.OnceValue(func() []topic {
	define := func(names, things string) topic { return topic{termsOf(names), termsOf(names + " " + things)} }
	return []topic{
		define("test testing qa", "spec mock stub fixture coverage assert assertion e2e snapshot pytest vitest jest flaky testify"),
		define("git commit", "amend squash stage trailer changeset"),
		define("git branch", "push rebase merge worktree stash"),
		define("git pr", "reviewer draft"),
		define("documentation", "readme docstring changelog"),
		define("dependency package", "npm pnpm yarn bun uv pip poetry install lockfile vendor pin upgrade"),
		define("style coding naming format lint", "import export type comment function variable class const enum indent quote any fmt.println console.log"),
		define("error exception", "panic unwrap throw"),
		define("logging", "logger slog fmt.println console.log"),
		define("security secret", "credential password token env"),
		define("database migration sql", "schema query orm"),
		define("ui frontend css", "component tailwind button colour color icon"),
		define("release deployment deploy publishing", "tag bump production"),
		define("command build script", "task npm pnpm yarn bun uv cargo lint compile regenerate"),
	}
})

// ruleWords make a heading the home of any rule; plainWords narrow nothing; a heading with one of
// descriptiveWords says how things are, not what to do.
var (
	ruleWords = sync.OnceValue(func() []string {
		return termsOf("rules conventions guidelines standards principles practices gotchas pitfalls constraints instructions " +
			"guardrails policy preferences agreements notes tips reminders expectations boundaries guidance important negotiables " +
			"reglas convenciones regras convenções regeln konventionen règles правила 规范 规则 约定 注意 規約 ルール 규칙")
	})
	plainWords = sync.OnceValue(func() []string {
		return termsOf("general key core critical common best development dev developer agent ai claude codex assistant working work " +
			"guide workflow contributor contributing contribution engineering global hard golden mandatory essential additional " +
			"things know follow requirements request message management handling quality changes patterns safety writing operating local read non policies other misc github model 开发 事项 事項")
	})
	descriptiveWords = sync.OnceValue(func() []string {
		return termsOf("structure layout architecture overview stack directory directories files index map reference resources links " +
			"history status roadmap todo example glossary contents template recent checklist prerequisites installation troubleshooting")
	})
)

// termsOf reduces text to stems. A command or path also counts by its parts. Each lesson is compared with the same
// items, so the result is shared and must not be changed.
var termsOf = retro.Memo(func(text string) []string {
	terms := retro.MeaningOf(text).Terms()
	terms = append(terms, retro.MeaningOf(strings.NewReplacer("/", " ", "_", " ").Replace(text)).Terms()...)
	terms = slices.DeleteFunc(terms, func(term string) bool { return strings.Contains(term, "/") || strings.Trim(term, "0123456789.") == "" })
	slices.Sort(terms)
	return slices.Compact(terms)
})

// subject is what a rule is about.
type subject struct {
	terms []string
	// weights says how much of the rule belongs to each topic; the main topic has 1.
	weights []float64
}

func subjectOf(rule string) subject {
	s := subject{terms: termsOf(rule)}
	for _, topic := range topics() {
		s.weights = append(s.weights, float64(retro.Shared(s.terms, topic.things)))
	}
	top := max(1, slices.Max(s.weights))
	for i := range s.weights {
		s.weights[i] /= top
	}
	return s
}

// read says how well a heading names the subject, and whether it also names something else. "Build and test" is the
// home of both; "Build tests" is narrower than either.
func (s subject) read(heading string) (match float64, narrows bool) {
	for part := range strings.SplitSeq(strings.NewReplacer(" and ", ",", "&", ",", " / ", ",", " + ", ",").Replace(strings.ToLower(heading)), ",") {
		partMatch, partNarrows := 0.0, false
		if slices.Contains([]string{"remember", "always", "do"}, strings.Trim(part, "*: ")) {
			partMatch = generalFit // as words of a rule these are filler
		}
		for _, term := range termsOf(part) {
			switch headed := s.headed(term); {
			case headed >= 0.5:
				partMatch = max(partMatch, topicFit*headed)
			case slices.Contains(ruleWords(), term):
				partMatch = max(partMatch, generalFit)
			case slices.Contains(plainWords(), term):
			case slices.Contains(s.terms, term):
				partMatch = max(partMatch, topicFit*0.75)
			default:
				partNarrows = true
			}
		}
		if partMatch > generalFit && !partNarrows {
			return partMatch, false
		}
		match, narrows = max(match, partMatch), narrows || partNarrows
	}
	return match, narrows
}

// headed is how well a heading's term names one of the rule's topics.
func (s subject) headed(term string) float64 {
	best := 0.0
	for i, topic := range topics() {
		if slices.Contains(topic.names, term) {
			best = max(best, s.weights[i])
		}
	}
	return best
}

// near reports whether text is about the rule's main topic, or shares two of its terms.
func (s subject) near(text string) bool {
	terms := termsOf(text)
	for i, topic := range topics() {
		if s.weights[i] == 1 && retro.Shared(terms, topic.things) > 0 {
			return true
		}
	}
	return retro.Shared(terms, s.terms) >= 2
}
