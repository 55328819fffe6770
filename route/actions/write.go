package actions

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"harness/route/edit"
)

const checkout = "actions/checkout"

// Addition is a workflow with a check added.
type Addition struct {
	Path, Job string
	Content   []byte
	// Filtered is true if the workflow runs only for some paths.
	Filtered bool
}

// fields writes a step. Actions evaluates ${{ }} in every field, so none may hold that.
func (s Step) fields() (edit.Map, error) {
	var fields edit.Map
	for _, field := range []edit.Pair{
		{Key: "name", Value: s.Name}, {Key: "if", Value: s.If}, {Key: "shell", Value: s.Shell},
		{Key: "working-directory", Value: s.Dir}, {Key: "env", Value: sorted(s.Env)}, {Key: "run", Value: s.Run},
	} {
		if field.Value != "" && (field.Key != "env" || len(s.Env) > 0) {
			fields = append(fields, field)
		}
	}
	if strings.Contains(s.Name+s.Dir+s.Run+strings.Join(slices.Collect(maps.Values(s.Env)), " "), "${{") {
		return nil, errors.New("the check holds \"${{\", which GitHub Actions would evaluate")
	}
	return fields, nil
}

func sorted(values map[string]string) edit.Map {
	var fields edit.Map
	for _, key := range slices.Sorted(maps.Keys(values)) {
		var value any = values[key]
		if value == "true" || value == "false" {
			value = value == "true"
		}
		fields = append(fields, edit.Pair{Key: key, Value: value})
	}
	return fields
}

// AddJob adds a job that checks out a pull request and runs the step. Depth is how many commits it needs; 0 is all.
// Where no workflow sees every pull request, the job gets a workflow of its own.
func (all Workflows) AddJob(id string, step Step, depth int) (Addition, error) {
	w, found := all.general()
	if !found {
		w = all.fresh(id)
	}
	for n, wanted := 2, id; w.Jobs[id].Steps != nil || w.Jobs[id].Uses != ""; n++ {
		id = wanted + "-" + strconv.Itoa(n)
	}
	if w.Defaults.Run.Dir != "" {
		step.Dir = "."
	}
	check, err := step.fields()
	if err != nil {
		return Addition{}, err
	}
	// The workflow's own habits count first.
	peers := append(Workflows{w}, all...)
	var job edit.Map
	if slices.ContainsFunc(w.jobs(), func(j Job) bool { return j.Name != "" }) {
		job = append(job, edit.Pair{Key: "name", Value: strings.ToUpper(id[:1]) + strings.ReplaceAll(id[1:], "-", " ")})
	}
	if len(w.On) > 1 || w.called {
		job = append(job, edit.Pair{Key: "if", Value: "github.event_name == 'pull_request'"})
	}
	job = append(job, edit.Pair{Key: "runs-on", Value: peers.linuxRunner()})
	if slices.ContainsFunc(w.jobs(), func(j Job) bool { return j.Timeout != "" }) {
		job = append(job, edit.Pair{Key: "timeout-minutes", Value: 5})
	}
	if !maps.Equal(w.Permissions, permissions{"contents": "read"}) {
		job = append(job, edit.Pair{Key: "permissions", Value: edit.Map{{Key: "contents", Value: "read"}}})
	}
	model, found := peers.using(checkout)
	if !found {
		model.Uses = checkout + "@v4"
	}
	with := edit.Map{{Key: "fetch-depth", Value: depth}, {Key: "persist-credentials", Value: false}}
	job = append(job, edit.Pair{Key: "steps", Value: []any{usesFields(model, with), check}})
	content, err := edit.YAML.Set(w.Content, edit.Path{"jobs", id}, job)
	return Addition{Path: w.Path, Job: id, Content: peers.withPinComment(content, model)}, err
}

// general finds the best workflow that sees every pull request.
func (all Workflows) general() (Workflow, bool) {
	fit := slices.DeleteFunc(slices.Clone(all), func(w Workflow) bool {
		return !w.checksPulls() || w.filtered() || w.generated() || w.rank() < generalRank && len(all) > 1
	})
	if len(fit) == 0 {
		return Workflow{}, false
	}
	return slices.MaxFunc(fit, func(a, b Workflow) int { return cmp.Compare(a.rank(), b.rank()) }), true
}

// fresh starts a workflow, with the extension and indentation of the others.
func (all Workflows) fresh(name string) Workflow {
	indent, ext := "  ", path.Ext(all[0].Path)
	if match := regexp.MustCompile(`(?m)^jobs:\s*\n( +)`).FindSubmatch(all[0].Content); match != nil {
		indent = string(match[1])
	}
	w := Workflow{Path: path.Join(Dir, name+ext), On: events{"pull_request": {}}, Permissions: permissions{"contents": "read"}}
	for n := 2; slices.ContainsFunc(all, func(other Workflow) bool { return other.Path == w.Path }); n++ {
		w.Path = path.Join(Dir, name+"-"+strconv.Itoa(n)+ext)
	}
	w.Content = []byte("name: " + name + "\n\non: pull_request\n\npermissions:\n" + indent + "contents: read\n")
	return w
}

// linuxRunner is the first Linux label in use that is not computed.
func (all Workflows) linuxRunner() string {
	for _, w := range all {
		for _, job := range w.jobs() {
			labels := scalars(&job.RunsOn)
			if len(labels) == 1 && !strings.Contains(labels[0], "${{") && !strings.Contains(labels[0], "arm") &&
				(strings.HasPrefix(labels[0], "ubuntu-") || labels[0] == "self-hosted") {
				return labels[0]
			}
		}
	}
	return "ubuntu-latest"
}

// using finds a step that uses one of the actions.
func (all Workflows) using(actions ...string) (Step, bool) {
	for _, w := range all {
		for _, step := range w.steps() {
			if slices.Contains(actions, step.action()) {
				return step, true
			}
		}
	}
	return Step{}, false
}

// usesMark stands for an action's version until withPinComment copies it from the line where it was found.
const usesMark = "harness-uses-mark"

func usesFields(model Step, with edit.Map) edit.Map {
	fields := edit.Map{{Key: "uses", Value: usesMark}}
	if model.Name != "" {
		fields = slices.Insert(fields, 0, edit.Pair{Key: "name", Value: model.Name})
	}
	if len(with) > 0 {
		fields = append(fields, edit.Pair{Key: "with", Value: with})
	}
	return fields
}

// withPinComment spells the action as the repository does, with the comment that names a pinned version.
func (all Workflows) withPinComment(content []byte, model Step) []byte {
	written := []byte(model.Uses)
	line := regexp.MustCompile(`(?m)uses: +(["']?` + regexp.QuoteMeta(model.Uses) + `["']?(?: +#[^\r\n]*)?)\r?$`)
	for _, w := range slices.Backward(all) {
		if match := line.FindSubmatch(w.Content); match != nil {
			written = match[1]
		}
	}
	return bytes.Replace(content, []byte(usesMark), written, 1)
}
