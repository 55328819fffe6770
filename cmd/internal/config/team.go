// Package config reads the team's settings and the person's. Whatever names a host or a command is personal,
// so that a cloned repository cannot redirect a token or a digest.
package config

import (
	"fmt"
	"io/fs"
	"math"
	"strings"
	"time"

	"harness/retro/provenance"
)

// TeamFile is the path of the team's settings in a repository.
const TeamFile = ".harness/config.yaml"

// Team is the repository's policy.
type Team struct {
	Version int `yaml:"version"`
	// Branch is the template for branch names, with {date}, {slug} and {category}.
	Branch     string     `yaml:"branch"`
	Labels     []string   `yaml:"labels"`
	MaxOpen    int        `yaml:"max_open"`
	Provenance Provenance `yaml:"provenance"`
	Budgets    Budgets    `yaml:"budgets"`
	Autonomy   Autonomy   `yaml:"autonomy"`
}

// Provenance says what a pull request tells of its sessions.
type Provenance struct {
	Quotes bool `yaml:"quotes"`
}

// Budgets are the size limits of agent files.
type Budgets struct {
	ChainBytes       int `yaml:"chain_bytes"`
	SkillLines       int `yaml:"skill_lines"`
	DescriptionChars int `yaml:"description_chars"`
}

// Autonomy is the bar for graduation and auto-merge.
type Autonomy struct {
	MinDecided    int           `yaml:"min_decided"`
	MinAccepted   float64       `yaml:"min_accepted"`
	Settle        time.Duration `yaml:"settle"`
	HoldLabels    []string      `yaml:"hold_labels"`
	AllowNoChecks bool          `yaml:"allow_no_checks"`
}

// LoadTeam reads the team's settings from a repository's files, over the defaults.
func LoadTeam(files fs.FS) (Team, error) {
	team := Team{
		Branch:   "retro/{date}-{slug}",
		Labels:   []string{"harness"},
		MaxOpen:  3,
		Budgets:  Budgets{ChainBytes: 32 << 10, SkillLines: 200, DescriptionChars: 600},
		Autonomy: Autonomy{MinDecided: 20, MinAccepted: 0.95, Settle: 10 * time.Minute, HoldLabels: []string{"hold", "do-not-merge"}},
	}
	if err := read(files, TeamFile, &team); err != nil {
		return team, fmt.Errorf("%s: %w", TeamFile, err)
	}
	return team, nil
}

func (t *Team) validate() (setting, must string) {
	switch {
	case strings.ContainsAny(provenance.FillBranch(t.Branch, "", "", ""), "{}"):
		return "branch", "hold no placeholder but {date}, {slug} and {category}"
	case !strings.Contains(t.Branch, "{slug}"):
		return "branch", "hold {slug}, as in retro/{date}-{slug}"
	case t.MaxOpen < 1:
		return "max_open", positive
	case t.Budgets.ChainBytes < 1:
		return "budgets.chain_bytes", positive
	case t.Budgets.SkillLines < 1:
		return "budgets.skill_lines", positive
	case t.Budgets.DescriptionChars < 1:
		return "budgets.description_chars", positive
	case t.Autonomy.MinDecided < 1:
		return "autonomy.min_decided", positive
	case math.IsNaN(t.Autonomy.MinAccepted) || t.Autonomy.MinAccepted <= 0 || t.Autonomy.MinAccepted > 1:
		return "autonomy.min_accepted", "be a share above 0 and at most 1, such as 0.95"
	case t.Autonomy.Settle < 0:
		return "autonomy.settle", notNegative
	}
	return "", ""
}
