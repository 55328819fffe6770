package followup_test

import (
	"bytes"
	"os"
	"os/exec"
	"slices"
	"testing"
	"testing/fstest"

	"gopkg.in/yaml.v3"

	"harness/cmd/internal/followup"
)

var workflows = fstest.MapFS{
	".github/workflows/ci.yml":      {Data: []byte("\ufeffname: 'Tests: \"all\"'\r\non: [push]\r\n")},
	".github/workflows/lint.yaml":   {Data: []byte("on:\n  pull_request:\n")},
	".github/workflows/nightly.yml": {Data: []byte("name: Nightly\non: workflow_dispatch\n")},
	".harness/config.yaml":          {Data: []byte("branch: bot's/{slug}\n")},
	".github/workflows/broken.yml":  {Data: []byte("on: [")},
}

func TestWorkflowNamesTheChecks(t *testing.T) {
	content, err := followup.Workflow(workflows, "https://example.com/harness.git#v1")
	var workflow struct {
		On struct {
			Run struct{ Workflows []string } `yaml:"workflow_run"`
		}
	}
	if err != nil || yaml.Unmarshal(content, &workflow) != nil || !slices.Equal(workflow.On.Run.Workflows, []string{`Tests: "all"`, ".github/workflows/lint.yaml"}) {
		t.Errorf("%v:\n%s", err, content)
	}
	if bytes.Count(content, []byte("head_branch, 'bot''s/')")) != 2 {
		t.Errorf("checks on any branch would start a run:\n%s", content)
	}
}

func TestWorkflowRefusesASource(t *testing.T) {
	for _, source := range []string{"", "harness", "http://example.com/h.git", "https://me:pw@example.com/h.git", "https://example.com/${{ github.token }}", "https://example.com/h.git#--upload-pack=x"} {
		if _, err := followup.Workflow(workflows, source); err == nil {
			t.Errorf("%q was taken", source)
		}
	}
}

func TestWorkflowPassesActionlint(t *testing.T) {
	if _, err := exec.LookPath("actionlint"); err != nil && os.Getenv("HARNESS_TEST_TOOLS") != "1" {
		t.Skip("actionlint is not installed")
	}
	for source, files := range map[string]fstest.MapFS{"https://example.com/harness.tar.gz": workflows, "https://example.com/harness.git": {}} {
		content, err := followup.Workflow(files, source)
		if err != nil {
			t.Fatal(err)
		}
		command := exec.Command("actionlint", "-")
		command.Stdin = bytes.NewReader(content)
		if output, err := command.CombinedOutput(); err != nil {
			t.Errorf("%v:\n%s", err, output)
		}
	}
}
