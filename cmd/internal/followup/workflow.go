package followup

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"gopkg.in/yaml.v3"

	"harness/cmd/internal/config"
	"harness/templates"
)

// WorkflowFile is where `harness init --action` puts the workflow.
const WorkflowFile = ".github/workflows/harness.yml"

// jobName is how the workflow's own runs show among a commit's checks.
const jobName = "harness sync"

// Workflow returns a GitHub Actions workflow that runs sync in the repository with these files. Source is the https
// address of a release archive (.tar.gz), or of harness's git repository with an optional #REF.
func Workflow(files fs.FS, source string) ([]byte, error) {
	address, err := url.Parse(source)
	if err != nil || address.Scheme != "https" || address.Host == "" || address.User != nil ||
		strings.Contains(source+address.Fragment, "${{") || strings.HasPrefix(address.Fragment, "-") {
		return nil, errors.New("the install source must be the https address, without a password, of a .tar.gz archive or of a git repository (with an optional #REF)")
	}
	page, err := template.New("workflow").Delims("[[", "]]").Funcs(template.FuncMap{"quote": strconv.Quote}).Parse(templates.Workflow)
	if err != nil {
		return nil, err
	}
	team, err := config.LoadTeam(files)
	if err != nil {
		return nil, err
	}
	prefix, _, _ := strings.Cut(team.Branch, "{")
	source, _, _ = strings.Cut(source, "#")
	var workflow strings.Builder
	err = page.Execute(&workflow, struct {
		Job, Prefix, Source, Ref string
		IsArchive                bool
		Checks                   []string
	}{jobName, strings.ReplaceAll(prefix, "'", "''"), source, cmp.Or(address.Fragment, "HEAD"), strings.HasSuffix(address.Path, ".tar.gz"), checkWorkflows(files)})
	return []byte(workflow.String()), err
}

// checkWorkflows names the workflows that run on pull requests: Actions tells of their end only to those who name them.
func checkWorkflows(files fs.FS) []string {
	var names []string
	paths, _ := fs.Glob(files, ".github/workflows/*.y*ml") // the pattern is valid
	for _, path := range paths {
		var workflow struct {
			Name string
			On   yaml.Node
		}
		content, err := fs.ReadFile(files, path)
		if path == WorkflowFile || err != nil || yaml.Unmarshal(content, &workflow) != nil {
			continue
		}
		onChange := slices.ContainsFunc(append(workflow.On.Content, &workflow.On), func(event *yaml.Node) bool {
			return event.Value == "pull_request" || event.Value == "push"
		})
		if name := cmp.Or(workflow.Name, path); onChange && !slices.Contains(names, name) && !strings.Contains(name, "${{") {
			names = append(names, name)
		}
	}
	return names
}
