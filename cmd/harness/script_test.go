package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"harness/cmd/internal/mining"
)

// scriptCommands are the commands that scripts have besides testscript's own.
var scriptCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"age":     ageCandidates,
	"await":   await,
	"capture": capture,
	"commit":  commitAll,
	"fire":    fireHook,
	"flood":   flood,
	"github":  useGitHub,
	"propose": propose,
	"push":    pushEdit,
	"session": writeSession,
	"thaw":    thaw,
}

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"harness": main}) }

func TestScripts(t *testing.T) {
	path := pathWithoutAgents(t)
	goCache, _ := exec.Command("go", "env", "GOCACHE").Output()
	testscript.Run(t, testscript.Params{
		Dir:                 "../../testdata/script",
		Cmds:                scriptCommands,
		RequireExplicitExec: true,
		Condition: func(condition string) (bool, error) {
			// [tool:NAME] is like [exec:NAME], except that CI must not skip for a missing tool.
			name, _ := strings.CutPrefix(condition, "tool:")
			_, err := exec.LookPath(name)
			if os.Getenv("HARNESS_TEST_TOOLS") == "1" {
				return true, err
			}
			return err == nil, nil
		},
		Setup: func(env *testscript.Env) error {
			env.Defer(func() { requireFixtures(t, env.WorkDir) })
			home := filepath.Join(env.WorkDir, "home")
			env.Setenv("HOME", home)
			env.Setenv("XDG_CONFIG_HOME", filepath.Join(home, ".config"))
			env.Setenv("PATH", path)
			env.Setenv("GOCACHE", strings.TrimSpace(string(goCache)))
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
			if err := os.MkdirAll(home, 0o700); err != nil {
				return err
			}
			const settings = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[maintenance]\nauto = false\n"
			return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(settings), 0o600)
		},
	})
}

// pathWithoutAgents keeps scripts from reaching the developer's own agents or gh: a folder that holds one is
// replaced by links to all else in it.
func pathWithoutAgents(t *testing.T) string {
	hidden := append(mining.Miners(), "gh")
	isHidden := func(entry os.DirEntry) bool { return slices.Contains(hidden, entry.Name()) }
	dirs := filepath.SplitList(os.Getenv("PATH"))
	for i, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		if !slices.ContainsFunc(entries, isHidden) {
			continue
		}
		dirs[i] = t.TempDir()
		for _, entry := range slices.DeleteFunc(entries, isHidden) {
			if err := os.Symlink(filepath.Join(dir, entry.Name()), filepath.Join(dirs[i], entry.Name())); err != nil {
				t.Fatal(err)
			}
		}
	}
	return strings.Join(dirs, string(filepath.ListSeparator))
}
