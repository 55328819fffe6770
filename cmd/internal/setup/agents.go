package setup

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"harness/retro/host"
	"harness/retro/host/registry"
)

// Detect returns the agents that this person has installed or run. Only where there are none does it go by the
// repository's folders, which also speak of the agents of everyone else.
func Detect(root string) []host.Hooked {
	agents := slices.DeleteFunc(registry.Hooked(), func(agent host.Hooked) bool {
		_, err := exec.LookPath(agent.Hooks().Program)
		return err != nil && !exists(agent.Hooks().Home)
	})
	if len(agents) > 0 {
		return agents
	}
	return slices.DeleteFunc(registry.Hooked(), func(agent host.Hooked) bool {
		folder, _, _ := strings.Cut(agent.Hooks().File, "/")
		return folder == ".github" || !exists(filepath.Join(root, folder))
	})
}

// skillPath is where init puts an agent's /retro skill.
func skillPath(agent host.Hooked) string {
	return path.Join(agent.Profile().SkillDirs[0], "retro", "SKILL.md")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
