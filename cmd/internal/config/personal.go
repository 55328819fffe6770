package config

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// Personal is one person's settings, for all their repositories.
type Personal struct {
	Version int    `yaml:"version"`
	Miner   string `yaml:"miner"`
	Model   Model  `yaml:"model"`
	API     API    `yaml:"api"`
	Hook    Hook   `yaml:"hook"`
	GitHub  GitHub `yaml:"github"`
	// Repository is the path of a clone that takes pull requests for personal preferences.
	Repository string `yaml:"personal_repository"`
}

// Model limits calls to any model.
type Model struct {
	Timeout time.Duration `yaml:"timeout"`
	// DailyCalls caps background calls, retries included.
	DailyCalls int `yaml:"daily_calls"`
}

// API is the endpoint of the api miner.
type API struct {
	// Format is anthropic or openai.
	Format string `yaml:"format"`
	URL    string `yaml:"url"`
	Model  string `yaml:"model"`
	// KeyEnv names the variable that holds the key.
	KeyEnv string `yaml:"key_env"`
}

// Hook says when the Stop hook speaks up.
type Hook struct {
	Corrections int           `yaml:"corrections"`
	RemindAfter int           `yaml:"remind_after"`
	Idle        time.Duration `yaml:"idle"`
}

// GitHub overrides what is derived from the remote's address.
type GitHub struct {
	APIURL string `yaml:"api_url"`
}

// PersonalFile is the path of the person's settings.
func PersonalFile() (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("find the personal settings: %w", err)
	}
	return filepath.Join(dir, "harness", "config.yaml"), nil
}

// LoadPersonal reads the person's settings over the defaults.
func LoadPersonal() (Personal, error) {
	personal := Personal{
		Miner: "auto",
		Model: Model{Timeout: 3 * time.Minute, DailyCalls: 20},
		Hook:  Hook{Corrections: 3, RemindAfter: 5, Idle: 30 * time.Minute},
	}
	// Without a home folder, as in some containers, the defaults hold.
	if path, err := PersonalFile(); err == nil {
		if err := read(os.DirFS(filepath.Dir(path)), filepath.Base(path), &personal); err != nil {
			return personal, fmt.Errorf("%s: %w", path, err)
		}
	}
	if url := os.Getenv("HARNESS_GITHUB_API_URL"); url != "" {
		personal.GitHub.APIURL = url
	}
	return personal, nil
}

func (p *Personal) validate() (setting, must string) {
	switch {
	case p.Model.Timeout <= 0:
		return "model.timeout", "be a positive duration, such as 3m"
	case p.Model.DailyCalls < 0:
		return "model.daily_calls", notNegative
	case p.Hook.Corrections < 1:
		return "hook.corrections", positive
	case p.Hook.RemindAfter < 0:
		return "hook.remind_after", notNegative
	case p.Hook.Idle < 0:
		return "hook.idle", notNegative
	}
	return "", ""
}
