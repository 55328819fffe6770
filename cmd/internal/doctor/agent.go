package doctor

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path"
	"slices"
	"strings"

	"harness/cmd/internal/config"
	"harness/cmd/internal/mining"
	"harness/cmd/internal/sessions"
	"harness/cmd/internal/setup"
	"harness/retro"
	"harness/retro/host"
	"harness/retro/host/registry"
	"harness/retro/session"
	"harness/retro/shell"
	"harness/route"
)

// agents checks each agent that is in use, or has hooks.
func (e *exam) agents() {
	detected := setup.Detect(e.Git.Root)
	refs, err := sessions.Of(e.Git.Location)
	if err != nil {
		e.add("", "history", warning("harness sessions", "%s", retro.OneLine(err.Error())))
	}
	first, hooked := len(e.Checks), false
	for _, agent := range registry.Hooked() {
		installed, err := setup.Installed(e.Git.Location, agent)
		if err == nil && installed.File == "" && !slices.Contains(detected, agent) {
			continue
		}
		hooked = hooked || installed.File != ""
		name := agent.Profile().Name
		own := slices.DeleteFunc(slices.Clone(refs), func(ref session.Ref) bool { return ref.Host != name })
		if err != nil {
			e.add(name, "hooks", failure("correct that file, then run `harness init`", err))
		} else {
			e.add(name, "hooks", e.hooks(agent, installed))
		}
		e.add(name, "history", history(agent, own))
		e.add(name, "miner", e.miner(name))
		e.add(name, "instructions", e.instructions(agent.Profile()))
		e.add(name, "skills", e.skills(agent)...)
	}
	if !hooked {
		check := failure("harness init", errors.New("no agent is set up in this working tree"))
		check.Name = "hooks"
		e.Checks = slices.Insert(e.Checks, first, check)
	}
}

func (e *exam) hooks(agent host.Hooked, installed setup.Installation) Check {
	again := "harness init --host " + agent.Profile().Name
	last, called := e.activity.LastCall[agent.Profile().Name]
	switch _, err := exec.LookPath(installed.Program); {
	case installed.File == "":
		return warning(again, "not set up")
	case err != nil:
		return failure(again, fmt.Errorf("%s runs %s, which cannot be found", installed.File, installed.Program))
	case !installed.Complete:
		return failure(again, fmt.Errorf("the hooks in %s are incomplete or out of date", installed.File))
	case installed.Off != "":
		return failure("change "+installed.Off, fmt.Errorf("%s turns all hooks off", installed.Off))
	case called:
		return passed("%s, last called %s", installed.File, last.Local().Format(timeLayout))
	case agent.Hooks().Approval != "":
		return warning(agent.Hooks().Approval, "%s, never called", installed.File)
	}
	return passed("%s, not called yet", installed.File)
}

// history reads the newest session, since a change of the agent's format shows as a session in which nobody speaks.
func history(agent host.Hooked, refs []session.Ref) Check {
	if len(refs) == 0 {
		return passed("no session of this repository in %s yet", agent.Hooks().Home)
	}
	inspect := shell.Join("harness", "sessions", "--session", refs[0].ID)
	summary, err := sessions.Summarise(refs[0])
	if err != nil {
		return failure(inspect, err)
	} else if summary.HumanMessages == 0 && summary.Replies > 0 {
		return warning(inspect, "no message of yours was found in the newest of %s", retro.Count(len(refs), "session"))
	}
	return passed("%s, the newest with %s of yours", retro.Count(len(refs), "session"), retro.Count(summary.HumanMessages, "message"))
}

func (e *exam) miner(hostName string) Check {
	miner, err := mining.Ready(hostName, e.Personal)
	if err != nil {
		settings, _ := config.PersonalFile()
		return warning("put the agent's program on the PATH, or choose a miner in "+settings+"; the /retro skill needs neither", "only plainly stated rules are found: %s", retro.OneLine(err.Error()))
	}
	return passed("%s", miner)
}

// instructions checks that the agent loads the file in which the repository keeps its rules.
func (e *exam) instructions(agent host.Profile) Check {
	all, loaded := route.InstructionFiles(e.files), route.Loaded(e.files, agent, ".")
	if len(all) == 0 {
		return passed("the repository has none yet")
	}
	var names []string
	for _, doc := range loaded {
		names = append(names, doc.Path)
	}
	// A copy will do, and a file that only points to a loaded one has nothing to add.
	main := all[0]
	if slices.ContainsFunc(loaded, func(doc *route.Document) bool {
		return bytes.Equal(doc.Content, main.Content) || len(main.Passages) <= 3 && bytes.Contains(main.Content, []byte(doc.Path))
	}) {
		return passed("loads %s", strings.Join(names, ", "))
	}
	fix := shell.Join("ln", "-s", main.Path, "AGENTS.md")
	if agent.Imports {
		fix = shell.Join("printf", `\n@%s\n`, main.Path) + " >> " + agent.Instructions[0]
	} else if len(loaded) > 0 {
		fix = "move the rules of " + names[0] + " into " + main.Path + ", and delete it"
	}
	return warning(fix, "%s does not load %s", agent.Title, main.Path)
}

// skills checks that the agent finds /retro, and the skills that the repository keeps for other agents.
func (e *exam) skills(agent host.Hooked) []Check {
	profile := agent.Profile()
	finds := func(name string) bool {
		return slices.ContainsFunc(profile.SkillDirs, func(dir string) bool {
			_, err := fs.Stat(e.files.Checkout, path.Join(dir, name, "SKILL.md"))
			return err == nil
		})
	}
	var checks []Check
	if !finds("retro") {
		checks = append(checks, warning("harness init --host "+profile.Name, "no /retro skill"))
	}
	var missing, sources []string
	for _, skill := range route.Skills(e.files) {
		folder := path.Dir(skill.Path)
		name := path.Base(folder)
		within := slices.ContainsFunc(profile.SkillDirs, func(dir string) bool { return strings.HasPrefix(folder, dir+"/") })
		// Skills outside a dot folder are a plugin's, for others to install.
		if path.Base(skill.Path) == "SKILL.md" && folder[0] == '.' && !within && name != "retro" && !finds(name) && !slices.Contains(missing, name) {
			missing, sources = append(missing, name), append(sources, "../../"+folder)
		}
	}
	if home := profile.SkillDirs[0]; len(missing) > 0 {
		fix := shell.Join("mkdir", "-p", home) + " && " + shell.Join(slices.Concat([]string{"ln", "-s"}, sources, []string{home})...)
		checks = append(checks, warning(fix, "%s does not find %s", profile.Title, strings.Join(missing, ", ")))
	}
	if checks == nil {
		return []Check{passed("finds /retro and the repository's skills")}
	}
	return checks
}
