package github_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"harness/gitops/githubtest"
)

// traffic is what the fakes of this package's tests have been asked, and have answered.
var traffic []githubtest.Request

// TestSchemas holds client and fake to GitHub's published schemas. HARNESS_TEST_GITHUB_SCHEMAS names a folder in
// which npm has installed @octokit/openapi, @octokit/graphql-schema and ajv.
func TestSchemas(t *testing.T) {
	dir := os.Getenv("HARNESS_TEST_GITHUB_SCHEMAS")
	if dir == "" {
		t.Skip("HARNESS_TEST_GITHUB_SCHEMAS is not set")
	}
	traffic = nil
	for _, test := range []func(*testing.T){
		TestPullRequestLife, TestOutsiderProposesFromAFork, TestCreateRejections, TestPermissions, TestMergeMethods, TestCommentsAndChecks, TestRulesAndQueue,
	} {
		t.Run("", test)
	}
	check := func(requests ...githubtest.Request) (string, error) {
		command := exec.Command("node", filepath.Join("testdata", "schemas.mjs"), dir)
		command.Stdin = bytes.NewReader(must(json.Marshal(requests)))
		output, err := command.CombinedOutput()
		return string(output), err
	}
	output, err := check(slices.DeleteFunc(traffic, func(r githubtest.Request) bool { return !r.API })...)
	if t.Log(output); err != nil {
		t.Error(err)
	}

	wrong := []githubtest.Request{
		{Method: "GET", Path: "/repos/a/b/pullz"},
		{Method: "GET", Path: "/repos/a/b/pulls", Query: "state=merged"},
		{Method: "PUT", Path: "/repos/a/b/pulls/1/merge", Body: `{"merge_mehtod": "squash"}`},
		{Method: "GET", Path: "/repos/a/b/pulls/1", Status: 200, Reply: `{"number": "1"}`},
		{Method: "GET", Path: "/repos/a/b/pulls/1", Status: 200, Reply: `{"head": {"commit": "1"}}`},
		{Method: "POST", Path: "/api/graphql", Body: `{"query": "{ viewer { logon } }"}`, Status: 200, Reply: `{}`},
		{Method: "POST", Path: "/api/graphql", Body: `{"query": "{ viewer { login } }"}`, Status: 200, Reply: `{"data": {"viewer": {"login": null}}}`},
	}
	if output, _ := check(wrong...); strings.Count(output, "MISMATCH") != len(wrong) {
		t.Errorf("the check missed a planted mistake:\n%s", output)
	}
}
