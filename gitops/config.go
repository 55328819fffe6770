package gitops

import (
	"slices"
	"strings"
)

type setting struct{ key, value string }

// config is git's settings with all includes followed, weakest first.
type config []setting

func parseConfig(listing string) config {
	var parsed config
	for _, record := range records(listing) {
		key, value, hasValue := strings.Cut(record, "\n")
		if !hasValue {
			value = "true"
		}
		parsed = append(parsed, setting{key, value})
	}
	return parsed
}

func (c config) first(key string) string {
	if at := slices.IndexFunc(c, func(s setting) bool { return s.key == key }); at >= 0 {
		return c[at].value
	}
	return ""
}

func (c config) last(key string) string {
	for _, s := range slices.Backward(c) {
		if s.key == key {
			return s.value
		}
	}
	return ""
}

func (c config) enabled(key string) bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(c.last(key)))
}

// subsections lists every X for which section.X.name is set.
func (c config) subsections(section, name string) []string {
	var found []string
	for _, s := range c {
		if sub, ok := s.subsection(section, name); ok && !slices.Contains(found, sub) {
			found = append(found, sub)
		}
	}
	return found
}

func (s setting) subsection(section, name string) (string, bool) {
	rest, inSection := strings.CutPrefix(s.key, section+".")
	sub, named := strings.CutSuffix(rest, "."+name)
	return sub, inSection && named
}

// rewrite applies the longest matching url.X.insteadof or pushinsteadof rule; "" when none matches.
func (c config) rewrite(url, rule string) string {
	rewritten, longest := "", -1
	for _, s := range c {
		base, ok := s.subsection("url", rule)
		if ok && len(s.value) > longest && strings.HasPrefix(url, s.value) {
			rewritten, longest = base+url[len(s.value):], len(s.value)
		}
	}
	return rewritten
}
