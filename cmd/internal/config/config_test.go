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
	} {
		team, err := load(content)
		if err != nil || team.MaxOpen != 5 || team.Autonomy.Settle != time.Hour || team.Autonomy.MinDecided != 20 {
			t.Errorf("%s: %+v, %v", name, team, err)
		}
	}
}

func TestBadTeamSettingsNameTheCause(t *testing.T) {
	for content, want := range map[string]string{
		"labels: [a]\nMax_Open: 2\n":               `line 2: unknown setting "Max_Open"`,
		"github:\n  api_url: https://example.test": `unknown setting "github"`,
		"api:\n  url: https://example.test":        `unknown setting "api"`,
		"max_open: many":                           "line 1",
		"branch: fixed":                            "{slug}",
		"autonomy: {min_accepted: 95}":             "0.95",
		"version: 2":                               "upgrade harness",
	} {
		if _, err := load(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}
