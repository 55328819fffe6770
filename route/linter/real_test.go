package linter

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/aymanbagabas/go-udiff"

	"harness/retro"
)

type memoryTree struct{ fstest.MapFS }

func (t memoryTree) Paths() []string { return slices.Sorted(maps.Keys(t.MapFS)) }

// TestRealConfigurations gives each recipe to every linter configuration below $HARNESS_TEST_CONFIGS.
func TestRealConfigurations(t *testing.T) {
	dir := os.Getenv("HARNESS_TEST_CONFIGS")
	if dir == "" {
		t.Skip("HARNESS_TEST_CONFIGS does not name a folder of real configuration files")
	}
	values := map[string][]string{
		golang: {"example.com/legacy", "time.Sleep", "godox"}, python: {"requests", "os.system", "T100"},
		javascript: {"left-pad", "JSON.parse", "no-alert"},
	}
	all, tried, edited := os.DirFS(dir), 0, map[string]int{}
	err := fs.WalkDir(all, ".", func(name string, _ fs.DirEntry, err error) error {
		index := slices.IndexFunc(tools(), func(t tool) bool { return slices.Contains(t.configs, path.Base(name)) })
		if index < 0 {
			return err
		}
		tried++
		tree := treeAround(all, name, tools()[index])
		for i, kind := range []retro.RecipeKind{retro.ForbidImport, retro.ForbidCall, retro.EnableRule} {
			check, err := Plan(tree, retro.Lesson{Rule: "Avoid it.", Recipe: &retro.Recipe{Kind: kind, Value: values[tools()[index].language][i]}})
			if err != nil {
				t.Logf("declined %s, %s: %v", name, kind, err)
				continue
			}
			edited[name]++
			diff := udiff.Unified(name, name, string(tree.MapFS[check.Config].Data), string(check.Files[0].Content))
			t.Log(diff)
			if removed, added := strings.Count(diff, "\n-"), strings.Count(diff, "\n+")-1; removed > 2 || added > 20 {
				t.Errorf("%s, %s: the diff removes %d lines and adds %d", name, kind, removed, added)
			}
		}
		return nil
	})
	if t.Logf("%d of %d files took an edit", len(edited), tried); err != nil || tried == 0 || len(edited)*10 < tried*9 {
		t.Errorf("too few edits (error: %v)", err)
	}
}

// treeAround holds a configuration, the files beside it that it may extend, and one source file.
func treeAround(all fs.FS, config string, of tool) memoryTree {
	source := map[string]string{golang: "a.go", python: "a.py", javascript: "a.js"}[of.language]
	tree := fstest.MapFS{source: {}}
	entries, _ := fs.ReadDir(all, path.Dir(config))
	for _, entry := range entries {
		content, err := fs.ReadFile(all, path.Join(path.Dir(config), entry.Name()))
		if err == nil && (entry.Name() == path.Base(config) || !slices.Contains(of.configs, entry.Name())) {
			tree[entry.Name()] = &fstest.MapFile{Data: content}
		}
	}
	return memoryTree{tree}
}
