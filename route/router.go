package route

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"harness/retro"
)

var (
	errNoRecipe  = errors.New("the lesson names no check of that kind")
	errOneRemark = errors.New("one remark does not justify a check; that takes a standing rule, a second session or a written rule that was ignored")
)

// Options lists the homes of a lesson, best first. It asks who needs to know, and whether a machine can enforce it.
func Options(repo Repo, lesson retro.Lesson) Routing {
	repo = repo.Cached()
	switch {
	case lesson.Scope == retro.ScopeTask:
		return Routing{Declined: []string{"it holds for one task only"}}
	case isPersonal(repo, lesson):
		return Routing{Options: []Change{userChange(repo, lesson)}}
	}
	r := newRouter(repo, lesson)
	switch {
	case lesson.Action == retro.Remove:
	case lesson.Recipe == nil && lesson.Unchecked != "":
		r.decline("", errors.New(lesson.Unchecked))
	case lesson.Recipe == nil:
		if lesson.Target != "" && !lesson.Target.IsProse() {
			r.decline(lesson.Target, errNoRecipe)
		}
	case r.groundsToEnforce() == "":
		r.decline(lesson.Recipe.Target(), errOneRemark)
	default:
		r.tryCheck(r.groundsToEnforce())
	}
	r.tryProse(lesson.Target, retro.Agents)
	return r.Routing
}

// Force routes a lesson to the one target that a person chose.
func Force(repo Repo, lesson retro.Lesson, target retro.Target) Routing {
	repo = repo.Cached()
	if target == retro.User {
		return Routing{Options: []Change{userChange(repo, lesson)}}
	}
	r := newRouter(repo, lesson)
	switch {
	case target.IsProse():
		r.tryProse(target)
	case lesson.Recipe != nil && lesson.Recipe.Target() == target:
		r.tryCheck("A reviewer chose this target.")
	default:
		r.decline(target, errNoRecipe)
	}
	r.Options = slices.DeleteFunc(r.Options, func(change Change) bool {
		if change.Target != target {
			r.decline(target, fmt.Errorf("the lesson concerns a rule that is written already, in %s", change.Edits[0].Path))
		}
		return change.Target != target
	})
	return r.Routing
}

type router struct {
	Routing
	repo   Repo
	lesson retro.Lesson
	found  precedent
}

func newRouter(repo Repo, lesson retro.Lesson) *router {
	r := &router{repo: repo, lesson: lesson, found: findPrecedent(repo, lesson)}
	// A contradiction that only the wording suggests does not outweigh the same rule in writing.
	if len(r.found.same) > 0 && lesson.Action != retro.Remove && (lesson.Old == "" || len(r.found.stale) == 0) {
		r.Written, r.found.stale = &r.found.same[0].Place, nil
	}
	return r
}

// groundsToEnforce says why the lesson may become a check, or returns "": one remark is not team law.
func (r *router) groundsToEnforce() string {
	switch sessions := len(r.lesson.Sessions()); {
	case r.lesson.Recipe.Target() == retro.Task:
		return "A named task saves each session from working the command out again."
	case r.Written != nil:
		return fmt.Sprintf("The rule is written at %s and was ignored, so it needs a check.", r.Written)
	case sessions > 1:
		return fmt.Sprintf("It came up in %s, and a tool can enforce it.", retro.Count(sessions, "session"))
	case r.lesson.Explicit:
		return "It was stated as a standing rule, and a tool can enforce it."
	}
	return ""
}

func (r *router) tryCheck(grounds string) {
	var change Change
	lesson, err := withConditions(r.repo, r.lesson)
	if err == nil {
		change, err = checkChange(r.repo, lesson)
	}
	if err == nil && len(r.found.stale) > 0 {
		// The written rule must not go on asking for what the check refuses.
		var rewrite Change
		worded := r.lesson
		worded.Rule = cmp.Or(change.line, worded.Rule)
		rewrite, err = replaceChange(r.repo.With(change.Edits...), worded, r.found)
		change.Edits, change.Replaced = Merge(append(change.Edits, rewrite.Edits...)), rewrite.Replaced
	}
	change.Reason = grounds + " " + change.Reason
	r.offer(r.lesson.Recipe.Target(), change, err)
}

func checkChange(repo Repo, lesson retro.Lesson) (Change, error) {
	switch lesson.Recipe.Target() {
	case retro.Task:
		return taskChange(repo, lesson)
	case retro.CI:
		return ciChange(repo, lesson)
	case retro.Guard:
		return guardChange(repo, lesson)
	case retro.Linter:
		return linterChange(repo, lesson)
	}
	return Change{}, fmt.Errorf("there is no check of the kind %q", lesson.Recipe.Kind)
}

func (r *router) tryProse(targets ...retro.Target) {
	switch {
	case r.Written != nil:
		if change, err := moveChange(r.repo, r.lesson, r.found.same); !errors.Is(err, errReachesAlready) {
			r.offer(retro.Agents, change, err)
		}
	case r.correctsSkillCode():
		r.tryNew(retro.Skill)
	case len(r.found.stale) > 0:
		// Adding the rule instead would leave two that disagree.
		change, err := replaceChange(r.repo, r.lesson, r.found)
		r.offer(HomeOf(r.repo, r.found.stale[0].Path, r.lesson.Dir), change, err)
	case r.lesson.Action == retro.Remove:
		r.Declined = append(r.Declined, "the rule to remove is not written anywhere")
	default:
		for _, target := range slices.Compact(targets) {
			if r.Written == nil {
				r.tryNew(target)
			}
		}
	}
}

func (r *router) correctsSkillCode() bool {
	skill, found := namedSkill(r.repo, r.lesson.Skill)
	if !found || r.lesson.Action == retro.Remove {
		return false
	}
	_, replaced := correctCode(r.repo.Document(skill.Path), r.lesson)
	return replaced != ""
}

func (r *router) tryNew(target retro.Target) {
	build := map[retro.Target]func(Repo, retro.Lesson) (Change, error){
		retro.Agents: agentsChange, retro.Skill: skillChange, retro.Docs: docsChange,
	}[target]
	if build == nil {
		return
	}
	change, err := build(r.repo, r.lesson)
	if written, ok := errors.AsType[writtenError](err); ok {
		r.Written = &written.at
		return
	}
	r.offer(target, change, err)
}

func (r *router) offer(target retro.Target, change Change, err error) {
	if err != nil {
		r.decline(target, err)
		return
	}
	r.Options = append(r.Options, change)
}

func (r *router) decline(target retro.Target, err error) {
	r.Declined = append(r.Declined, fmt.Sprintf("%s: %v", cmp.Or(target, "check"), err))
}
