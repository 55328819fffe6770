package linter

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"harness/retro"
	"harness/route/edit"
)

func golangciTool() tool {
	return tool{
		name: "golangci-lint", language: golang, open: openGolangci,
		configs: []string{".golangci.json", ".golangci.toml", ".golangci.yaml", ".golangci.yml"},
	}
}

// golangciConfig has the keys of both versions.
type golangciConfig struct {
	Version any `json:"version"`
	Linters struct {
		Default    string           `json:"default"`
		EnableAll  bool             `json:"enable-all"`
		DisableAll bool             `json:"disable-all"`
		Presets    []string         `json:"presets"`
		Enable     []string         `json:"enable"`
		Disable    []string         `json:"disable"`
		Settings   golangciSettings `json:"settings"`
	} `json:"linters"`
	V1Settings golangciSettings `json:"linters-settings"`
	Formatters struct {
		Enable []string `json:"enable"`
	} `json:"formatters"`
	Run struct {
		PathMode string `json:"relative-path-mode"`
		Timeout  any    `json:"timeout"`
	} `json:"run"`
	Issues map[string]any `json:"issues"`
	Output struct {
		Formats any `json:"formats"`
	} `json:"output"`
}

type golangciSettings struct {
	Depguard struct {
		Rules map[string]depguardRule `json:"rules"`
	} `json:"depguard"`
	Forbidigo struct {
		Forbid []any `json:"forbid"`
	} `json:"forbidigo"`
	Custom map[string]any `json:"custom"`
}

type depguardRule struct {
	Files []string `json:"files"`
	Allow []string `json:"allow"`
	Deny  []struct {
		Pkg string `json:"pkg"`
	} `json:"deny"`
}

type golangci struct {
	*Check
	doc    *document
	config golangciConfig
	v2     bool
	// settings are those of the file's version, found at settingsAt.
	settings                 golangciSettings
	settingsAt, exclusionsAt edit.Path
}

func openGolangci(c *Check, doc *document) (driver, error) {
	g := &golangci{Check: c, doc: doc}
	err := doc.decode(&g.config)
	g.settings, g.settingsAt, g.exclusionsAt = g.config.V1Settings, edit.Path{"linters-settings"}, edit.Path{"issues", "exclude-rules"}
	if g.v2 = fmt.Sprint(g.config.Version) == "2"; g.v2 {
		g.settings, g.settingsAt = g.config.Linters.Settings, edit.Path{"linters", "settings"}
		g.exclusionsAt = edit.Path{"linters", "exclusions", "rules"}
	}
	c.RunsCode = len(g.settings.Custom) > 0
	return g, err
}

func (g *golangci) edit() error {
	var err error
	switch g.kind {
	case retro.ForbidImport:
		err = g.forbidImport()
	case retro.ForbidCall:
		err = g.forbidCall()
	default:
		err = g.enableRule()
	}
	base := g.pathBase(g.samples()[0])
	if only := g.only(base); len(only) > 0 {
		g.doc.append(g.exclusionsAt, g.exclusion("path-except", globPattern(only)))
	}
	if allowed := g.allowedFrom(base); len(allowed) > 0 {
		g.doc.append(g.exclusionsAt, g.exclusion("path", globPattern(allowed)))
	}
	if len(g.exempt) > 0 {
		files := make([]string, len(g.exempt))
		for i, name := range g.exempt {
			files[i] = regexp.QuoteMeta(relative(g.pathBase(name), name))
		}
		g.doc.append(g.exclusionsAt, edit.Commented{Comment: g.baselineNote(), Value: g.exclusion("path", anyOf(files))})
	}
	return err
}

// enabled reports whether the file turns a linter on, by name or as one of a set.
func (g *golangci) enabled(name string) bool {
	linters := g.config.Linters
	standard := []string{"errcheck", "govet", "ineffassign", "staticcheck", "unused"}
	presets := map[string][]string{"depguard": {"style", "import", "module"}, "forbidigo": {"style"}}
	inSet := linters.EnableAll || linters.Default == "all" || linters.Default == "fast" && name == "depguard" ||
		slices.Contains(standard, name) && !linters.DisableAll && cmp.Or(linters.Default, "standard") == "standard" ||
		slices.ContainsFunc(presets[name], func(preset string) bool { return slices.Contains(linters.Presets, preset) })
	return (inSet || slices.Contains(linters.Enable, name)) && !slices.Contains(linters.Disable, name)
}

// switchOn enables the check's linter. Settings that lay dormant would come into force with it.
func (g *golangci) switchOn(dormant int, comment string) error {
	if g.enabled(g.Rule) {
		return nil
	}
	if dormant > 0 {
		return fmt.Errorf("%s is off but has settings, which turning it on would enforce too", g.Rule)
	}
	g.doc.delist(edit.Path{"linters", "disable"}, g.config.Linters.Disable, g.Rule)
	if after := (golangci{}); g.doc.decode(&after.config) != nil || !after.enabled(g.Rule) {
		g.doc.enlist(edit.Path{"linters", "enable"}, g.config.Linters.Enable, g.Rule, comment)
	}
	return nil
}

func (g *golangci) enableRule() error {
	g.Rule = g.value
	if g.enabled(g.Rule) || slices.Contains(g.config.Formatters.Enable, g.Rule) {
		return g.errEnforced()
	}
	if g.v2 && slices.Contains([]string{"gci", "gofmt", "gofumpt", "goimports", "golines", "swaggo"}, g.Rule) {
		return fmt.Errorf("%s is a formatter, which would rewrite files rather than check one rule", g.Rule)
	}
	return g.switchOn(0, g.message)
}

func (g *golangci) forbidImport() error {
	g.Rule, g.mark = "depguard", "import '"+g.value
	rules, name := g.settings.Depguard.Rules, "main"
	if err := g.switchOn(len(rules), ""); err != nil {
		return err
	}
	if len(rules) > 0 {
		name = "no-" + strings.NewReplacer(".", "-", "/", "-").Replace(strings.ToLower(g.value)) // a dot would split the key
	}
	for _, key := range slices.Sorted(maps.Keys(rules)) {
		switch everywhere, covers, overlaps := rules[key].meets(g.value); {
		case everywhere && covers:
			return g.errEnforced()
		case everywhere && !overlaps && rules[name].Deny == nil:
			name = key
		}
	}
	at := g.settingsAt.To("depguard", "rules", name)
	if len(rules) == 0 && g.enabled(g.Rule) {
		g.doc.append(at.To("allow"), "$gostd") // depguard's default, which any rule replaces
	}
	// An entry is a prefix, unless it ends in $. A ban on log must not take log/slog with it.
	pkg := g.value
	extends := func(other string) bool { return other != pkg && strings.HasPrefix(other, pkg) }
	if slices.ContainsFunc(goStandard(), extends) || matches(regexp.QuoteMeta(pkg)+`[/-]?\w`, g.message) {
		pkg, g.mark = pkg+"$", g.mark+"'"
	}
	g.doc.append(at.To("deny"), fields("pkg", pkg, "desc", g.message))
	return nil
}

// meets tells whether the rule is a plain deny list for all files, whether it denies pkg, and whether it has an entry
// that pkg is a prefix of. depguard consults only the nearest entry of a list, so such a pair would hide imports.
func (r depguardRule) meets(pkg string) (everywhere, covers, overlaps bool) {
	for _, entry := range r.Deny {
		covers = covers || strings.HasPrefix(pkg+"$", entry.Pkg)
		overlaps = overlaps || strings.HasPrefix(entry.Pkg, pkg)
	}
	return len(r.Allow) == 0 && (len(r.Files) == 0 || slices.Equal(r.Files, []string{"$all"})), covers, overlaps
}

func (g *golangci) forbidCall() error {
	call := path.Base(g.value) // forbidigo sees http.Get, not net/http.Get
	g.Rule, g.mark = "forbidigo", "use of `"+call+"`"
	pattern, key := "^"+regexp.QuoteMeta(call)+"$", "p"
	if strings.HasPrefix(call, ".") {
		pattern, g.mark = pattern[1:], call+"` forbidden"
	}
	if g.v2 {
		key = "pattern"
	}
	forbidden, at := g.settings.Forbidigo.Forbid, g.settingsAt.To("forbidigo", "forbid")
	if err := g.switchOn(len(forbidden), ""); err != nil {
		return err
	}
	if len(forbidden) == 0 && g.enabled(g.Rule) {
		const builtIn = `^(fmt\.Print(|f|ln)|print|println)$` // forbidigo's default, which any list replaces
		forbidden = []any{builtIn}
		g.doc.append(at, fields(key, builtIn))
	}
	for _, entry := range forbidden {
		if mapping, ok := entry.(map[string]any); ok {
			entry = mapping[key]
		}
		if known, err := regexp.MatchString(fmt.Sprint(entry), call); known && err == nil {
			return g.errEnforced()
		}
	}
	g.doc.append(at, fields(key, pattern, "msg", g.message))
	return nil
}

// exclusion drops this check's findings, and no others, by a pattern for their path.
func (g *golangci) exclusion(key, pattern string) edit.Map {
	rule := fields(key, pattern, "linters", []string{g.Rule})
	if g.mark != "" {
		rule = append(rule, fields("text", regexp.QuoteMeta(g.mark))...)
	}
	return rule
}

func globPattern(globs []string) string {
	translate := strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `[^/]`, `\{`, `(`, `\}`, `)`, `,`, `|`)
	patterns := make([]string, len(globs))
	for i, glob := range globs {
		patterns[i] = translate.Replace(regexp.QuoteMeta(glob))
	}
	return strings.Replace(anyOf(patterns), ".*$", "", 1)
}

func anyOf(patterns []string) string {
	if len(patterns) == 1 {
		return "^" + patterns[0] + "$"
	}
	return "^(" + strings.Join(patterns, "|") + ")$"
}
