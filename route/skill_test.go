package route_test

import (
	"strings"
	"testing"

	"harness/retro"
	"harness/route"
	"harness/route/routetest"
)

const releaseSkill = "---\nname: release\ndescription: Cut and publish a version.\n---\n\n1. Run `make dist`.\n2. Tag it:\n\n   ```sh\n   make dist && git tag\n   ```\n"

func TestSkillTarget(t *testing.T) {
	type files = routetest.Files
	const shared, own = ".agents/skills/release/SKILL.md", ".claude/skills/release/SKILL.md"
	const noted = releaseSkill + "\n## Notes\n\n- Wait for the nightly build.\n"
	about := func(skill string) retro.Lesson {
		return retro.Lesson{Rule: "Wait for the nightly build.", Target: retro.Skill, Skill: skill}
	}
	procedure := retro.Lesson{Rule: "Rotate keys like this: old key last.", Title: "Rotate the signing keys", Target: retro.Skill, Steps: []string{"Add the new key", "Drop the old key"}}
	const head = "---\nname: rotate-signing-keys\ndescription: 'Rotate keys like this: old key last.'\n---\n\n# Rotate the signing keys\n\n"
	const created = head + "1. Add the new key.\n2. Drop the old key.\n"
	runProseCases(t, map[string]proseCase{
		"by name":          {files: files{shared: releaseSkill}, lesson: about("release"), want: files{shared: noted}},
		"in lower case":    {files: files{strings.ToLower(shared): releaseSkill}, lesson: about("release"), want: files{strings.ToLower(shared): noted}},
		"by absolute path": {files: files{shared: releaseSkill}, lesson: about("/src/shop/" + shared), want: files{shared: noted}},
		"through a link":   {files: files{shared: releaseSkill, ".claude/skills": "-> ../.agents/skills"}, hosts: withClaude, lesson: about(own), want: files{shared: noted}},
		"canonical copy":   {files: files{shared: releaseSkill, own: releaseSkill}, lesson: about(own), want: files{shared: noted}},
		"a copy in use":    {files: files{shared: releaseSkill, own: releaseSkill}, hosts: withClaude, lesson: about("release"), want: files{shared: noted, own: noted}},
		"command":          {files: files{".claude/commands/ops/ship.md": "Ship it.\n"}, lesson: about("/ops:ship"), want: files{".claude/commands/ops/ship.md": "Ship it.\n\n## Notes\n\n- Wait for the nightly build.\n"}},
		"closest":          {files: files{shared: releaseSkill}, lesson: retro.Lesson{Rule: "Announce each release.", Target: retro.Skill}, want: files{shared: releaseSkill + "\n## Notes\n\n- Announce each release.\n"}},
		"written there":    {files: files{shared: noted}, lesson: about("release"), written: shared + ":15"},
		"stale command": {
			files: files{shared: releaseSkill}, lesson: retro.Lesson{Rule: "Run `make package`, not `make dist`.", Action: retro.Replace, Old: "`make dist`", Target: retro.Skill, Skill: "release"},
			want: files{shared: strings.ReplaceAll(releaseSkill, "make dist", "make package")}, replaced: "make dist",
		},
		"one rule makes no skill": {files: files{"AGENTS.md": someRules, shared: releaseSkill}, lesson: about(""), want: files{"AGENTS.md": someRules + "- Wait for the nightly build.\n"}, declined: "too little"},
		"CR line ends": {
			files: files{"AGENTS.md": someRules, shared: strings.ReplaceAll(releaseSkill, "\n", "\r")}, lesson: about("release"),
			want: files{"AGENTS.md": someRules + "- Wait for the nightly build.\n"}, declined: "its lines end in CR alone",
		},
		"installed from elsewhere": {
			files: files{"AGENTS.md": someRules, shared: releaseSkill, "skills-lock.json": `{"skills":{"release":{}}}`}, lesson: about("release"),
			want: files{"AGENTS.md": someRules + "- Wait for the nightly build.\n"}, declined: "skills-lock.json",
		},
		"new, for Claude Code": {hosts: withClaude, lesson: procedure, want: files{".claude/skills/rotate-signing-keys/SKILL.md": created}},
		"new, for two agents": {hosts: withBoth, lesson: procedure, want: files{
			".agents/skills/rotate-signing-keys/SKILL.md": created,
			".claude/skills/rotate-signing-keys/SKILL.md": head + "Follow the steps in `.agents/skills/rotate-signing-keys/SKILL.md`.\n",
		}},
		"new, behind a link": {
			files: files{shared: releaseSkill, ".claude/skills": "-> ../.agents/skills"}, hosts: withBoth, lesson: procedure,
			want: files{".agents/skills/rotate-signing-keys/SKILL.md": created},
		},
		"procedure written already": {files: files{".agents/skills/rotate-signing-keys/SKILL.md": created}, lesson: procedure, written: ".agents/skills/rotate-signing-keys/SKILL.md:8"},
	})
}

func TestOutsideSkillGoesToThePerson(t *testing.T) {
	repo := routetest.Repo(routetest.Files{".claude/skills/release/SKILL.md": releaseSkill}, withClaude...)
	lesson := retro.Lesson{Rule: "Wait for the nightly build.", Target: retro.Skill}
	for _, lesson.Skill = range []string{"tidy", "~/.claude/skills/tidy/SKILL.md", "toolbox:release", "~/.claude/plugins/cache/toolbox/skills/release/SKILL.md"} {
		if routing := route.Options(repo, lesson); targetsOf(routing) != "[user]" || len(routing.Options[0].Edits) > 0 {
			t.Errorf("%s: %+v", lesson.Skill, routing)
		}
	}
	lesson.Skill, lesson.Target = "tidy", retro.User
	own := routetest.Repo(routetest.Files{"skills/tidy/SKILL.md": "Tidy up.\n"}, withClaude...)
	if got := route.Personal(own, lesson).Options[0].Paths(); got[0] != "skills/tidy/SKILL.md" {
		t.Errorf("in the person's own repository the lesson went to %q", got)
	}
}
