package route

import (
	"strings"

	"harness/retro"
)

// userChange edits nothing: the lesson is offered to the person for their own instructions.
func userChange(repo Repo, lesson retro.Lesson) Change {
	reason := "It is a personal preference, so it stays out of the shared repository."
	switch {
	case isOutsideSkill(repo, lesson):
		reason = "The skill " + lesson.Skill + " is personal or comes from a plugin, so the repository is not its home."
	case lesson.Scope == retro.ScopeMachine:
		reason = "It describes one machine, so it stays out of the shared repository."
	}
	return Change{Lesson: lesson, Target: retro.User, Reason: reason}
}

func isPersonal(repo Repo, lesson retro.Lesson) bool {
	return lesson.Target == retro.User || lesson.Scope == retro.ScopePerson || lesson.Scope == retro.ScopeMachine || isOutsideSkill(repo, lesson)
}

// isOutsideSkill reports whether the lesson is for a skill that the repository does not track. A whole procedure
// stands without that skill, unless it is a plugin's or is named by its path.
func isOutsideSkill(repo Repo, lesson retro.Lesson) bool {
	if lesson.Target != retro.Skill || lesson.Skill == "" || isProcedure(lesson) && !strings.ContainsAny(lesson.Skill, `/\:`) {
		return false
	}
	_, tracked := namedSkill(repo, lesson.Skill)
	return !tracked
}

// PersonalFile is the person's own instruction file for the session's agent, relative to their home folder.
func PersonalFile(repo Repo) string {
	if len(repo.Hosts) == 0 {
		return ""
	}
	return repo.Hosts[0].PersonalInstructions
}

// Personal routes a lesson whose target is User into the person's own repository of instructions and skills.
func Personal(own Repo, lesson retro.Lesson) Routing {
	lesson.Scope, lesson.Target, lesson.Dir, lesson.Recipe = retro.ScopeRepository, retro.Agents, "", nil
	if _, tracked := namedSkill(own, lesson.Skill); tracked {
		lesson.Target = retro.Skill
	}
	return Options(own, lesson)
}
