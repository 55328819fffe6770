package actions

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// The replay judges by Has, and CI by the pathspecs.
func TestScopeAgreesWithGit(t *testing.T) {
	names := []string{"a.go", "a.md", "docs/src/c.go", "src/a.go", "src/b.ts", "src/x/a.md", "src/x/b_test.go", "srcs/a.go"}
	files, dir := fstest.MapFS{}, t.TempDir()
	for _, name := range names {
		files[name] = &fstest.MapFile{}
	}
	if err := errors.Join(os.CopyFS(dir, files), exec.Command("git", "init", dir).Run()); err != nil {
		t.Fatal(err)
	}
	for _, scope := range []Scope{
		{Except: []string{"*.md", "src"}},
		{Paths: []string{"./src/"}, Except: []string{"*_test.go", "src/*.ts"}},
		{Paths: []string{"src/**/*.{go,ts}"}},
		{Paths: []string{"a.md", "**/src/**", "b_*"}},
		{Paths: []string{"src/**"}, Except: []string{"src/x/**"}},
	} {
		specs, err := scope.Pathspecs()
		out, _ := exec.Command("git", append([]string{"-C", dir, "ls-files", "--others", "--"}, strings.Fields(specs)...)...).Output()
		listed := strings.Fields(string(out))
		has := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !scope.Has(name) })
		if err != nil || len(has) == 0 || !slices.Equal(listed, has) {
			t.Errorf("%s: git lists %v, Has %v, error %v", specs, listed, has, err)
		}
	}
}
