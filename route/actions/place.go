package actions

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"harness/route/edit"
	"harness/route/runner"
)

// TaskStep is a step that runs one of the repository's tasks.
type TaskStep struct {
	Step
	Task runner.Task
	// Early puts the step right after the set-up, before other steps leave files behind.
	Early bool
}

// site is a job that could take the step.
type site struct {
	workflow Workflow
	id       string
	// missing are the task's programs of which the job shows no sign.
	missing []string
	score   int
}

// AddStep adds the step to the job that is best set up for its task.
func (all Workflows) AddStep(repo fs.FS, step TaskStep) (Addition, error) {
	inventory := runner.Read(repo, "")
	best, found := all.bestSite(repo, inventory, step.Task)
	if !found {
		return Addition{}, errors.New("no general-purpose job checks out pull requests on Linux without leave to write")
	}
	w, job := best.workflow, best.workflow.Jobs[best.id]
	var setup Step
	if slices.Equal(best.missing, step.Task.Argv[:1]) {
		setup = append(Workflows{w}, all...).setupOf(best.missing[0])
	}
	if len(best.missing) > 0 && setup.Uses == "" {
		return Addition{}, fmt.Errorf("no job sets up %s, which `%s` needs", strings.Join(best.missing, " and "), step.Task.Invocation())
	}
	if job.runsOn("windows") || job.runsOn("macos") {
		step.If = "runner.os == 'Linux'"
	}
	if cmp.Or(job.Defaults.Run.Dir, w.Defaults.Run.Dir) != "" {
		step.Dir = "."
	}
	if !slices.ContainsFunc(job.Steps, func(s Step) bool { return s.Run != "" && s.Name != "" }) && len(step.Env) == 0 &&
		slices.ContainsFunc(job.Steps, func(s Step) bool { return s.Run != "" }) {
		step.Name = ""
	}
	fields, err := step.fields()
	if err != nil {
		return Addition{}, err
	}
	steps, at := edit.Path{"jobs", best.id, "steps"}, job.position(step.Early)
	content, err := edit.YAML.Insert(w.Content, steps, at, fields)
	if err == nil && setup.Uses != "" {
		content, err = edit.YAML.Insert(content, steps, at, usesFields(setup, sorted(setup.With)))
		content = all.withPinComment(content, setup)
	}
	return Addition{Path: w.Path, Job: best.id, Content: content, Filtered: w.filtered()}, err
}

func (all Workflows) bestSite(repo fs.FS, inventory runner.Inventory, task runner.Task) (site, bool) {
	// Every runner has make, so its use in a job tells nothing.
	needed := slices.DeleteFunc(programsOf(inventory, task), func(program string) bool { return program == runner.Make })
	var sites []site
	for _, w := range all {
		for _, id := range w.ids() {
			job := w.Jobs[id]
			if !w.checksPulls() || w.generated() || !job.suits(w) || len(all) > 1 && specialised().MatchString(path.Base(w.Path)) {
				continue
			}
			s, signs := site{workflow: w, id: id, score: w.rank()}, job.signs(repo, inventory)
			for _, program := range needed {
				if shows(signs, program) {
					s.score += 100
				} else if !preinstalled(program) {
					s.missing = append(s.missing, program)
					s.score -= 10000
				}
			}
			s.score += job.fitness(id, task)
			if w.filtered() {
				s.score -= 25
			}
			if w.rank() == 0 {
				s.score -= 150
			}
			sites = append(sites, s)
		}
	}
	if len(sites) == 0 {
		return site{}, false
	}
	return slices.MaxFunc(sites, func(a, b site) int { return cmp.Compare(a.score, b.score) }), true
}

// suits reports whether the job has this repository at its top, fails when a step does, and can do no harm.
func (j Job) suits(w Workflow) bool {
	granted := j.Permissions
	if granted == nil {
		granted = w.Permissions
	}
	writes := granted["contents"] == "write" || granted["*"] == "write" || granted["packages"] == "write"
	linux := j.runsOn("ubuntu") || j.runsOn("linux") || !j.runsOn("windows") && !j.runsOn("macos")
	return linux && !writes && j.Environment.IsZero() && j.ContinueOnError != "true" && !otherEvent().MatchString(j.If) &&
		slices.ContainsFunc(j.Steps, func(s Step) bool {
			return s.action() == checkout && s.If+s.With["path"]+s.With["repository"]+s.With["sparse-checkout"] == ""
		})
}

// otherEvent matches the condition of a job that pull requests skip.
var otherEvent = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`event_name *(!= *'pull_request'|== *'(push|schedule|release|workflow_dispatch)')|refs/(tags|heads)/|^false$`)
})

// runsOn reports whether the job's label, or the matrix that it comes from, names a system.
func (j Job) runsOn(system string) bool {
	labels := strings.Join(scalars(&j.RunsOn), " ")
	if strings.Contains(labels, "matrix.") {
		labels += strings.Join(scalars(&j.Strategy), " ")
	}
	return strings.Contains(strings.ToLower(labels), system)
}

// fitness prefers a job that runs once, always, and for a like purpose.
func (j Job) fitness(id string, task runner.Task) int {
	score, name := 0, strings.ToLower(id+" "+j.Name)
	if j.Strategy.IsZero() {
		score += 30
	}
	if j.If == "" && j.Needs.IsZero() {
		score += 35
	}
	switch {
	case strings.Contains(name, task.Name[:strings.IndexAny(task.Name+"-", "-_:")]):
		score += 60
	case checking().MatchString(name):
		score += 50
	case slices.Contains([]string{"test", "tests", "build", "ci", "run"}, id):
		score += 40
	}
	if specialised().MatchString(name) && !strings.Contains(name, task.Name) {
		score -= 100
	}
	return score
}

// checking matches the name of a job that is there for checks of any kind.
var checking = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`lint|\bcheck|verify|static|style|quality`)
})

// position is after the job's set-up, or else after its last command. Uploads and reports stay last.
func (j Job) position(early bool) int {
	setup := regexp.MustCompile(`(?i)checkout|setup|set up|install|bootstrap|cache|toolchain|download|corepack|npm ci|uv sync|--immutable`)
	at := 0
	for i, step := range j.Steps {
		switch {
		case strings.Contains(step.Uses, "upload") || strings.Contains(step.Uses, "download-artifact") || strings.Contains(step.If, "()"):
		case setup.MatchString(step.Uses + " " + step.Name + " " + step.Run), !early && (step.Run != "" || strings.Contains(step.Uses, "lint")):
			at = i + 1
		}
	}
	return at
}
