package config

import (
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

func load(content string) (Team, error) {
	return LoadTeam(fstest.MapFS{TeamFile: {Data: []byte(content)}})
}

func TestTeamSettingsAsPeopleSaveThem(t *testing.T) {
	const clean = "max_open: 5\nautonomy:\n  settle: 1h\n"
	for name, content := range map[string]string{
		"clean": clean, "BOM": "\ufeff" + clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"),
		"blank lines": "\n\n" + clean + "\n\n", "no last newline": strings.TrimSpace(clean),
		"quoted": "max_open: \"5\"\nautonomy: {settle: '1h', min_decided: ''}", "CR": strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":        "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"two documents": "---\nmax_open: 5\n---\nautonomy:\n  settle: 1h\n---\n",
	} {
		team, err := load(content)
		if err != nil || team.MaxOpen != 5 || team.Autonomy.Settle != time.Hour || team.Autonomy.MinDecided != 20 {
			t.Errorf("%s: %+v, %v", name, team, err)
		}
	}
}

func TestBadTeamSettingsNameTheCause(t *testing.T) {
	for content, want := range map[string]string{
		"labels: [a]\nMax_Open: 2\n":                       `line 2: unknown setting "Max_Open"`,
		"github:\n  api_url: https://example.test":         `unknown setting "github"`,
		"api:\n  url: https://example.test":                `unknown setting "api"`,
		"max_open: many":                                   `line 1: max_open is "many"; write a whole number`,
		"max_open: 2.5":                                    `line 1: max_open is "2.5"; write a whole number`,
		"max_open:3":                                       `line 1: the file holds "max_open:3"; write lines of "setting: value"`,
		"max_open: 2\n\nmax_open: 4":                       "line 3: max_open is set on line 1 too",
		"labels: harness":                                  `line 1: labels is "harness"; write a list`,
		"branch: {slug}":                                   "line 1: branch is a mapping; write text, in quotes",
		"\nbranch: fixed":                                  "line 2: branch must hold {slug}",
		"autonomy:\n  settle: 1d":                          `line 2: autonomy.settle is "1d"; write a duration in s, m or h`,
		"autonomy:\n  max_open: 1":                         `line 2: unknown setting "autonomy.max_open"`,
		"autonomy:\n\tsettle: 1h":                          "line 2: found character that cannot start any token\nIndent with spaces",
		"autonomy: {min_accepted: 95}":                     "line 1: autonomy.min_accepted must be a share",
		"budgets:\n  skill_lines: 0":                       "line 2: budgets.skill_lines must be 1 or more",
		"autonomy:\n  min_accepted: .nan":                  "line 2: autonomy.min_accepted must be a share",
		"autonomy:\n  settle: -5m":                         "line 2: autonomy.settle must not be negative",
		"branch: retro/{Date}-{slug}":                      "line 1: branch must hold no placeholder but {date}, {slug} and {category}",
		"branch: retro/{{slug}}":                           "line 1: branch must hold no placeholder but",
		"branch: {date}-{slug}":                            "put quotes around text that starts with a bracket",
		"# Ours\nmax_open: 2\n\nbranch: {date}-{slug}\n\n": "line 4: did not find expected key",
		"labels: [\n a\n]\nbranch: [a\nmax_open: 2\n":      "line 4: did not find expected ',' or ']'",
		"branch: 'a\nmax_open: 2\n":                        "line 1: found unexpected end of stream",
		"max_open: 2\rlabels: *ours\rversion: 1":           "line 2: unknown anchor",
		"max_open: 2\n# \x1b\nversion: 1":                  "line 2: control characters",
		"max_open: 2\n# caf\xe9\nversion: 1":               "line 2 is not UTF-8 text; save the file as UTF-8",
		"version: 2":                                       "upgrade harness",
		"novelty: 1\nversion: '2'":                         "upgrade harness",
	} {
		if _, err := load(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestPersonalLimitsAreNotNegative(t *testing.T) {
	for setting, value := range map[string]string{"model.daily_calls": "-1", "hook.remind_after": "-1", "hook.idle": "-5m"} {
		content := strings.Replace(setting, ".", ":\n  ", 1) + ": " + value
		err := decode([]byte(content), &Personal{Model: Model{Timeout: time.Minute}, Hook: Hook{Corrections: 1}})
		if err == nil || err.Error() != "line 2: "+setting+" must not be negative" {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

func TestQuotedValuesKeepTheirMeaning(t *testing.T) {
	team, err := load("labels: ['007']\nprovenance: {quotes: 'True'}\nautonomy: {min_accepted: \"0.9\"}")
	if err != nil || team.Labels[0] != "007" || !team.Provenance.Quotes || team.Autonomy.MinAccepted != 0.9 {
		t.Errorf("%+v, %v", team, err)
	}
}

func TestMisnamedSettingsAreNotIgnored(t *testing.T) {
	for _, name := range []string{"config.yml", "Config.yaml"} {
		files := fstest.MapFS{".harness/" + name: {Data: []byte("max_open: 5")}}
		if _, err := LoadTeam(files); err == nil || !strings.Contains(err.Error(), name+", so it is not read; rename it to config.yaml") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
