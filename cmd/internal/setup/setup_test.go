package setup

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"harness/cmd/internal/console"
	"harness/cmd/internal/state"
	"harness/gitops/gittest"
	"harness/retro/host/registry"
	"harness/route/edit"
)

const local = ".claude/settings.local.json"

func newRepo(t *testing.T, files map[string]string) *gittest.Repo {
	t.Helper()
	repo := gittest.New(t, files)
	for _, variable := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "CURSOR_CONFIG_DIR", "COPILOT_HOME"} {
		t.Setenv(variable, "")
	}
	t.Chdir(repo.Dir)
	return repo
}

func try(t *testing.T, options Options, hosts ...string) (string, error) {
	t.Helper()
	var out strings.Builder
	var err error
	if options.Agents, err = registry.HookedByName(hosts...); err != nil {
		t.Fatal(err)
	}
	options.Yes = true
	err = Run(t.Context(), console.New(strings.NewReader(""), &out, &out), options)
	return out.String(), err
}

func run(t *testing.T, options Options, hosts ...string) string {
	t.Helper()
	out, err := try(t, options, hosts...)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// snapshot returns the files and folders of the working tree and of the home folder, and info/exclude.
func snapshot(t *testing.T) map[string]string {
	t.Helper()
	files := map[string]string{"exclude": read(".git/info/exclude")}
	for _, root := range []string{".", os.Getenv("HOME")} {
		if err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if path == ".git" {
				return fs.SkipDir
			}
			files[path] = read(path)
			return err
		}); err != nil {
			t.Fatal(err)
		}
	}
	return files
}

func read(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

func wantSnapshot(t *testing.T, want map[string]string) {
	t.Helper()
	if got := snapshot(t); !maps.Equal(got, want) {
		t.Fatalf("files = %q\nwant    %q", got, want)
	}
}

func TestEveryAgentIsInstalledOnceAndRemovedWithoutATrace(t *testing.T) {
	repo := newRepo(t, map[string]string{"README.md": "x"})
	all := strings.Split(registry.HookedNames(), ", ")
	before := snapshot(t)
	run(t, Options{}, all...)
	if status := repo.Git("status", "--porcelain"); status != "" {
		t.Errorf("git status: %s", status)
	}
	for _, agent := range registry.Hooked() {
		if !strings.Contains(read(agent.Hooks().File), "--host") || !strings.Contains(read(skillPath(agent)), "--print-prompt") {
			t.Errorf("%s has no hooks or no skill", agent.Profile().Name)
		}
	}
	installed := snapshot(t)
	if out := run(t, Options{}, all...); !strings.Contains(out, "Nothing to change") {
		t.Errorf("second run: %s", out)
	}
	wantSnapshot(t, installed)
	run(t, Options{Remove: true})
	wantSnapshot(t, before)
}

func TestSettingsAreRestoredByteForByte(t *testing.T) {
	for form, content := range map[string]string{
		"empty":       "",
		"blank":       "\n",
		"no members":  "{}",
		"empty lists": `{"hooks":{"Stop":[]}}`,
		"own hooks":   "{\n\t\"hooks\": {\n\t\t\"Stop\": [{\"hooks\": [{\"command\": \"other hook --host claude\"}]}]\n\t}\n}\n",
		"windows":     "\ufeff{\r\n  \"env\": {\"K\": \"é\"}\r\n}",
		"comments":    "// mine\n{\n  \"model\": \"x\", // why\n}\n",
	} {
		t.Run(form, func(t *testing.T) {
			newRepo(t, nil).Write(map[string]string{local: content})
			before := snapshot(t)
			run(t, Options{}, "claude")
			var settings struct {
				Hooks map[string][]any `json:"hooks"`
			}
			if err := edit.JSON.Decode([]byte(read(local)), &settings); err != nil || len(settings.Hooks) != 4 {
				t.Errorf("%v: %s", err, read(local))
			}
			run(t, Options{Remove: true})
			wantSnapshot(t, before)
		})
	}
}

func TestRemoveKeepsLaterChanges(t *testing.T) {
	const original = "{\n  \"model\": \"old\", // why\n  \"hooks\": {\n    \"Stop\": [\n      {\"hooks\": [{\"command\": \"lint\"}]} // mine\n    ]\n  }\n}\n"
	repo := newRepo(t, nil)
	repo.Write(map[string]string{local: original})
	run(t, Options{}, "claude")
	repo.Write(map[string]string{local: strings.Replace(read(local), "old", "new", 1)})
	run(t, Options{Remove: true})
	want := strings.Fields(strings.Replace(original, "old", "new", 1))
	if got := strings.Fields(read(local)); strings.Join(got, " ") != strings.Join(want, " ") {
		t.Errorf("settings = %s", read(local))
	}
}

func TestMovedExecutableReplacesTheOldHooks(t *testing.T) {
	repo := newRepo(t, nil)
	run(t, Options{}, "claude")
	want := read(local)
	program, _, _ := Program()
	repo.Write(map[string]string{local: strings.ReplaceAll(want, program, "'/old place/harness'")})
	run(t, Options{}, "claude")
	if got := read(local); strings.Contains(got, "old place") || strings.Count(got, "--host") != 4 {
		t.Errorf("settings = %s", got)
	}
}

func TestFaultySettingsStopEverything(t *testing.T) {
	for _, content := range []string{`{"hooks": `, `[]`, `{"hooks": {"Stop": "x"}}`} {
		newRepo(t, nil).Write(map[string]string{local: content})
		before := snapshot(t)
		if _, err := try(t, Options{}, "codex", "claude"); err == nil || !strings.Contains(err.Error(), local) {
			t.Errorf("%s: err = %v", content, err)
		}
		wantSnapshot(t, before)
	}
}

func TestTrackedFilesAreLeftAlone(t *testing.T) {
	repo := newRepo(t, map[string]string{".codex/hooks.json": "{}", ".agents/skills/retro/SKILL.md": "Ours."})
	before := snapshot(t)
	run(t, Options{}, "codex")
	if status := repo.Git("status", "--porcelain"); status != "" {
		t.Errorf("git status: %s", status)
	}
	if personal := read(filepath.Join(os.Getenv("HOME"), ".codex", "hooks.json")); !strings.Contains(personal, "--clone") {
		t.Errorf("personal hooks = %s", personal)
	}
	run(t, Options{Remove: true})
	wantSnapshot(t, before)
}

func TestLinksOutOfTheRepositoryAreNotFollowed(t *testing.T) {
	outside := t.TempDir()
	repo := newRepo(t, map[string]string{".claude": "-> " + outside, ".agents": "-> .git", ".codex/hooks.json": "-> " + outside + "/new.json"})
	run(t, Options{}, "claude", "codex")
	if _, err := try(t, Options{Shared: true}, "claude"); err == nil {
		t.Error("--shared found a place to write")
	}
	if written, _ := os.ReadDir(outside); len(written) > 0 || exists(filepath.Join(repo.Dir, ".git", "skills")) {
		t.Errorf("written through a link: %v", written)
	}
}

func TestLinkedSkillFolderIsWrittenOnce(t *testing.T) {
	repo := newRepo(t, map[string]string{".claude/skills": "-> ../.agents/skills", ".agents/skills/a/SKILL.md": "x"})
	if out := run(t, Options{}, "claude", "codex"); strings.Count(out, "SKILL.md") != 1 || repo.Git("status", "--porcelain") != "" {
		t.Errorf("output: %s", out)
	}
	run(t, Options{Remove: true}, "claude")
	if !exists(".agents/skills/retro/SKILL.md") || exists(local) {
		t.Error("removing one agent must take its hooks, and leave the skill that the other uses")
	}
}

func TestSharedHooksServeTeammates(t *testing.T) {
	repo := newRepo(t, map[string]string{"README.md": "x"})
	run(t, Options{}, "claude", "codex")
	run(t, Options{Shared: true}, "claude", "codex")
	repo.Commit("Share the hooks", nil)
	want := ".agents/skills/retro/SKILL.md\n.claude/settings.json\n.claude/skills/retro/SKILL.md\n.codex/hooks.json\nREADME.md"
	if got := repo.Git("ls-files"); got != want || exists(local) {
		t.Fatalf("committed:\n%s", got)
	}

	t.Chdir(repo.Clone().Dir)
	before := snapshot(t)
	run(t, Options{}, "claude", "codex")
	wantSnapshot(t, before)
	run(t, Options{Remove: true})
	wantSnapshot(t, before)

	command := hookCommand{program: name, host: "claude"}.String()
	without := exec.Command("sh", "-c", command)
	without.Env = []string{"PATH=" + t.TempDir()}
	if out, err := without.CombinedOutput(); err != nil || len(out) > 0 || !strings.Contains(read(".claude/settings.json"), `"`+command+`"`) {
		t.Errorf("a teammate without harness gets %v, %q", err, out)
	}
}

func TestInitAndRemoveReachOtherWorktrees(t *testing.T) {
	repo := newRepo(t, map[string]string{"README.md": "x"})
	linked := filepath.Join(t.TempDir(), "linked")
	repo.Git("worktree", "add", linked)
	t.Chdir(linked)
	run(t, Options{}, "claude")
	t.Chdir(repo.Dir)
	if !exists(local) {
		t.Error("the main worktree has no hooks")
	}
	run(t, Options{Remove: true})
	if exists(filepath.Join(linked, ".claude")) {
		t.Error("the linked worktree keeps its hooks")
	}
}

func TestConsentChangesOnlyByItsOwnFlag(t *testing.T) {
	dir := state.In(filepath.Join(newRepo(t, nil).Dir, ".git"))
	after := func(options Options, hosts ...string) state.Consent {
		run(t, options, hosts...)
		consent, _ := dir.Consent()
		return consent
	}
	if got := after(Options{}, "claude"); got != (state.Consent{Mode: state.Nudge}) {
		t.Errorf("--yes alone gave %+v", got)
	}
	auto := after(Options{Mode: state.Auto, RunCode: new(true)}, "claude")
	if auto.Mode != state.Auto || auto.Since.IsZero() || !auto.RunCode {
		t.Errorf("consent = %+v", auto)
	}
	if got := after(Options{}, "codex"); got != auto {
		t.Errorf("another agent changed it to %+v", got)
	}
	if got := after(Options{Remove: true}); got != (state.Consent{}) {
		t.Errorf("--remove left %+v", got)
	}
}

func TestInterviewAsksForWhatIsOpen(t *testing.T) {
	var consent state.Consent
	con := console.New(strings.NewReader("always\nAuto\ny\n"), new(strings.Builder), new(strings.Builder))
	if err := (Options{}).interview(con, &consent); err != nil || consent.Mode != state.Auto || !consent.RunCode {
		t.Errorf("consent = %+v, %v", consent, err)
	}
}

func TestFaultySettingsDoNotBlockWithdrawal(t *testing.T) {
	for name, options := range map[string]Options{"remove": {Remove: true}, "flags": {Mode: state.Gate, RunCode: new(false)}} {
		repo := newRepo(t, nil)
		run(t, Options{Mode: state.Auto, RunCode: new(true)}, "claude")
		repo.Write(map[string]string{local: read(local) + "}"})
		_, err := try(t, options)
		consent, _ := state.In(filepath.Join(repo.Dir, ".git")).Consent()
		if err == nil || !strings.Contains(err.Error(), "withdrawn") || consent != (state.Consent{Mode: options.Mode}) {
			t.Errorf("%s: consent = %+v, %v", name, consent, err)
		}
	}
}

func TestChangeOfModeAddsNoAgent(t *testing.T) {
	newRepo(t, nil)
	gittest.At(t, os.Getenv("HOME")).Write(map[string]string{".codex/config.toml": ""})
	run(t, Options{}, "claude")
	installed := snapshot(t)
	run(t, Options{Mode: state.Gate})
	wantSnapshot(t, installed)
}

func TestDamagedReceiptsAreWrittenAnew(t *testing.T) {
	repo := newRepo(t, map[string]string{"README.md": "x"})
	run(t, Options{}, "claude")
	repo.Write(map[string]string{".git/harness/" + receiptsFile: "{"})
	run(t, Options{}, "claude")
	if status := repo.Git("status", "--porcelain"); status != "" {
		t.Errorf("git status: %s", status)
	}
	run(t, Options{Remove: true})
	if strings.Contains(read(local), "--host") || exists(".claude/skills/retro/SKILL.md") {
		t.Errorf("left behind: %s", read(local))
	}
}

func TestHooksTurnedOffInAnotherFileAreNoticed(t *testing.T) {
	const warning = "runs no hook until you change disableAllHooks in .claude/settings.json"
	repo := newRepo(t, map[string]string{".claude/settings.json": `{"disableAllHooks": true}`})
	if out := run(t, Options{}, "claude"); !strings.Contains(out, warning) {
		t.Errorf("output: %s", out)
	}
	repo.Write(map[string]string{local: `{"disableAllHooks": false}`})
	gittest.At(t, os.Getenv("HOME")).Write(map[string]string{".gemini/settings.json": "{"})
	if out := run(t, Options{}, "claude", "gemini"); strings.Contains(out, "runs no hook until") {
		t.Errorf("output: %s", out)
	}
}
