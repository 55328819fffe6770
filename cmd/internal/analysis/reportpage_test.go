package analysis

import (
	"testing"

	"harness/retro/insight"
	"harness/retro/session"
)

func TestASkillsCostIsNeverAFalseZero(t *testing.T) {
	for want, use := range map[string]*insight.SkillUse{
		"-":       {Edited: 1},
		"unknown": {Injected: 1, Runs: 1},
		"7":       {Injected: 1, Runs: 1, Usage: session.Tokens{Input: 7}},
	} {
		if got := costOf(use); got != want {
			t.Errorf("%+v: got %s, want %s", use, got, want)
		}
	}
}
