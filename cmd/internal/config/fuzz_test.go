package config

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"gopkg.in/yaml.v3"
)

// FuzzTeam wants each file refused with one of its lines, or read to settings that can be used and saved again.
func FuzzTeam(f *testing.F) {
	f.Add("version: 1\nbranch: 'a/{date}-{slug}'\nlabels: &l [a]\nautonomy:\n  hold_labels: *l\n  settle: 1h\n")
	f.Add("autonomy: {min_accepted: .nan, settle: -5m}\r\n---\r\nmax_open: !!int '2'")
	f.Add("# caf\xe9\nbranch: {date}-{slug}")
	place := regexp.MustCompile(`^` + TeamFile + `: line (\d+)`)
	f.Fuzz(func(t *testing.T, content string) {
		team, err := load(content)
		if err != nil {
			if strings.HasSuffix(err.Error(), "upgrade harness") {
				return
			}
			line := 0
			if found := place.FindStringSubmatch(err.Error()); found != nil {
				line, _ = strconv.Atoi(found[1])
			}
			// Each line takes a byte at least, and the end of the file may count as one.
			if line < 1 || line > len(content)+1 {
				t.Fatalf("no line of the file is named: %v", err)
			}
			return
		}
		if _, err := json.Marshal(team.Autonomy.MinAccepted); err != nil || team.Autonomy.Settle < 0 || team.MaxOpen < 1 {
			t.Fatalf("accepted %+v", team)
		}
		saved, _ := yaml.Marshal(team)
		again, err := load(string(saved))
		if resaved, _ := yaml.Marshal(again); err != nil || string(resaved) != string(saved) {
			t.Fatalf("%s\nis read back as\n%s\n%v", saved, resaved, err)
		}
	})
}
