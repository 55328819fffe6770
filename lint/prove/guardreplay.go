package prove

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"harness/retro"
	"harness/retro/shell"
	"harness/route"
	"harness/route/guard"
	"harness/route/markdown"
	"harness/route/runner"
)

// conflict is legitimate work that the guard would refuse.
type conflict struct {
	where string
	// exception would allow it; it is empty if none can.
	exception string
}

// guardReplay gathers what a guard would have done to the repository's own work.
type guardReplay struct {
	guard     guard.Guard
	conflicts []conflict
	// corrected are the kinds of command, such as "npm install", that the lesson's own sessions were corrected for.
	corrected []string
}

// replayGuard narrows the guard, or declines it, where it would refuse legitimate work.
func (t *trial) replayGuard(ctx context.Context) error {
	r := guardReplay{guard: route.GuardOf(t.unnarrowed())}
	var past []Command
	if t.Commands != nil {
		var err error
		if past, err = t.Commands(ctx); err != nil {
			return fmt.Errorf("read past sessions: %w", err)
		}
	}
	mistakes := r.sessions(past, t.change.Lesson.Sessions())
	skills, tasks := r.skills(t.repo.With(t.change.Edits...)), r.tasks(route.Tasks(t.repo), t.change.Lesson.Rule)
	var except []string
	for _, c := range r.conflicts {
		except = append(except, c.exception)
	}
	if except = distinct(except); slices.Contains(except, "") || len(except) > maxExceptions {
		first := r.conflicts[max(0, slices.IndexFunc(r.conflicts, func(c conflict) bool { return c.exception == "" }))]
		return fmt.Errorf("the guard would refuse %s, as in %s", retro.Count(len(r.conflicts), "legitimate command"), first.where)
	}
	t.note("Replayed over %s, %s and %s of past sessions: %s, and %s of the mistake itself.",
		retro.Count(skills, "skill or command file"), retro.Count(tasks, "task"), retro.Count(len(past), "command"),
		retro.Count(len(r.conflicts), "legitimate hit"), retro.Count(mistakes, "instance"))
	return t.narrow(except)
}

// sessions counts the past commands that were the mistake itself. Another hit is legitimate if it worked, and was
// asked for or is of a kind that nobody corrected.
func (r *guardReplay) sessions(past []Command, own []string) (mistakes int) {
	hits := slices.DeleteFunc(slices.Clone(past), func(c Command) bool {
		call := r.guard.Trial(c.Text)
		call.Dir, call.Branch = "", func(string) string { return c.Branch }
		return !r.guard.Stops(call)
	})
	for _, hit := range hits {
		if slices.Contains(own, hit.Session) {
			r.corrected = append(r.corrected, r.kindOf(hit.Text))
		}
	}
	for _, hit := range hits {
		kind := r.kindOf(hit.Text)
		// Where there is an alternative, "run the tests" does not ask for "go test".
		asked := r.guard.Instead == "" && r.asksFor(hit.Request)
		switch {
		case hit.Refused || slices.Contains(own, hit.Session):
			mistakes++
		case asked:
			r.conflicts = append(r.conflicts, conflict{where: "a past session, where the person asked for it"})
		case kind != "" && len(r.corrected) > 0 && !slices.Contains(r.corrected, kind):
			r.conflicts = append(r.conflicts, conflict{"a past session", kind})
		default:
			mistakes++
		}
	}
	return mistakes
}

// asksFor reports whether a request names all that the guard refuses, apart from the program.
func (r *guardReplay) asksFor(request string) bool {
	words := strings.Fields(r.guard.Command)
	lacks := func(word string) bool {
		return !regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(strings.TrimLeft(word, "-")) + `\b`).MatchString(request)
	}
	return len(words) > 1 && !warnsOff(request) && !slices.ContainsFunc(slices.Concat(words[1:], strings.Fields(r.guard.Branch)), lacks)
}

// kindOf is the program and subcommand with which a script breaks a guard on a whole program, such as "npm view".
// Nothing else of a session's command is fit to publish.
func (r *guardReplay) kindOf(script string) string {
	command := r.offender(script).Plain()
	if len(command.Words) < 2 || strings.Contains(r.guard.Command, " ") || r.guard.Command == "" ||
		!subcommand().MatchString(command.Words[1]) {
		return ""
	}
	kind := guard.Guard{Command: command.Program() + " " + command.Words[1]}
	// Synonyms, such as "npm i" and "npm install", are one kind.
	if at := slices.IndexFunc(r.corrected, kind.Refuses); at >= 0 {
		return r.corrected[at]
	}
	return kind.Command
}

var subcommand = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[a-z][a-z-]{0,15}$`)
})

// offender is the first command of a script that the guard refuses.
func (r *guardReplay) offender(script string) shell.Command {
	commands, _ := shell.Read(script, ".")
	forbidden, _ := shell.Simple(r.guard.Command)
	for _, command := range commands {
		if command.Program() == forbidden.Program() && r.guard.Refuses(shell.Join(command.Words...)) {
			return command
		}
	}
	return shell.Command{}
}

// written checks the lines of a script that the repository itself keeps. Text is what tells its branch.
func (r *guardReplay) written(lines []string, text string, where func(line int) string) {
	branch, _ := strings.CutSuffix(guard.Sample(r.guard.Branch), "example")
	if r.guard.Branch == "" || !runsOn(branch, text) {
		branch = ""
	}
	// Earlier lines may have switched branch.
	var switches strings.Builder
	for i, line := range lines {
		line = placeholder().ReplaceAllString(line, "$$unknown")
		if _, err := shell.Read(line, "."); err != nil {
			continue
		}
		call := r.guard.Trial(switches.String() + line)
		if call.Dir = ""; branch == "" {
			call.Branch = nil
		}
		if !r.guard.Stops(call) {
			if strings.Contains(line, "switch") || strings.Contains(line, "checkout") {
				switches.WriteString(line + "\n")
			}
			continue
		}
		r.conflicts = append(r.conflicts, conflict{where(i), r.exceptionFor(line)})
	}
}

var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<[\w][^<>]*>|\{\{.*?\}\}`)
})

// exceptionFor allows a written command, unless that would also allow the mistake.
func (r *guardReplay) exceptionFor(line string) string {
	words := r.offender(line).Words
	if at := slices.IndexFunc(words, func(word string) bool { return strings.Contains(word, shell.Unknown) }); at >= 0 {
		// The known start of a command says enough only next to a whole program: "git push origin" is every push.
		if words = words[:at]; strings.Contains(r.guard.Command, " ") {
			return ""
		}
	}
	exception := shell.Join(words...)
	if r.guard.Branch != "" || r.guard.IsAll(exception) || slices.ContainsFunc(r.corrected, guard.Guard{Command: exception}.Refuses) {
		return ""
	}
	return exception
}

// runsOn reports whether a procedure is meant for the branch: it says so, or it makes a release.
func runsOn(branch, text string) bool {
	onBranch := regexp.MustCompile("(?i)\\b(?:on|is|be|=+) +(?:the +)?[`'\"]?" + regexp.QuoteMeta(branch) + `\b`)
	for line := range strings.Lines(text) {
		if onBranch.MatchString(line) && !warnsOff(line) && !strings.Contains(line, "based on") {
			return true
		}
	}
	name, _, _ := strings.Cut(text, "\n")
	return strings.Contains(strings.ToLower(name), "release")
}

// warnsOff reports whether text names a thing only to rule it out, or to say what to do in that case.
func warnsOff(text string) bool { return warning().MatchString(text) }

var warning = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(never|don['’]t|do not|must not|avoid|instead of|rather than|wrong|bad|forbidden)\b|, not\b|\bif (you('re| are) |currently |still )?on\b|❌`)
})

// skills replays the commands that the repository's skills and commands tell an agent to run.
func (r *guardReplay) skills(repo route.Repo) int {
	skills := route.Skills(repo)
	for _, skill := range skills {
		doc := repo.Document(skill.Path)
		var lines []string
		var places []route.Place
		for _, ref := range doc.References {
			if ref.Kind == markdown.Link || ref.Kind == markdown.CodeSpan && !strings.Contains(ref.Text, " ") {
				continue
			}
			sentences := markdown.Sentences(ref.Context)
			at := slices.IndexFunc(sentences, func(sentence string) bool { return strings.Contains(sentence, ref.Text) })
			if at < 0 || !warnsOff(sentences[at]) {
				lines, places = append(lines, ref.Text), append(places, route.Place{Path: skill.Path, Line: ref.Line})
			}
		}
		r.written(lines, skill.Name+"\n"+string(doc.Content), func(i int) string { return places[i].String() })
	}
	return len(skills)
}

// tasks replays the repository's tasks. The hook sees a task's name and not its commands, so they count only as
// a sign that the team does the thing. They do not where a task is the approved way, as a generator is.
func (r *guardReplay) tasks(inventory runner.Inventory, rule string) int {
	tasks := inventory.All()
	approved := r.guard.Command == "" || slices.ContainsFunc(tasks, func(task runner.Task) bool {
		return strings.Contains(cmp.Or(r.guard.Instead, rule), task.Invocation()) && !r.guard.Refuses(task.Invocation())
	})
	if approved {
		return 0
	}
	for _, task := range tasks {
		script := strings.Join(task.Commands, "\n")
		r.written(strings.Split(script, "\n"), task.Name+"\n"+task.Description, func(int) string { return "the task " + task.Name + " of " + task.File })
	}
	return len(tasks)
}
