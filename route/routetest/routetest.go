// Package routetest makes repositories in memory for tests.
package routetest

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing/fstest"

	"harness/retro/host"
	"harness/retro/host/codex"
	"harness/route"
)

// Files maps paths to contents. The content "-> target" makes a symlink.
type Files = map[string]string

// Repo returns a repository with the default budgets, used with the given agents, or else with Codex.
func Repo(files Files, hosts ...host.Profile) route.Repo {
	tree := tree{fstest.MapFS{}}
	for name, content := range files {
		tree.MapFS[name] = &fstest.MapFile{Data: []byte(content), Mode: 0o644}
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			tree.MapFS[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	if len(hosts) == 0 {
		hosts = []host.Profile{codex.Host{}.Profile()}
	}
	return route.Repo{Tree: tree, Hosts: hosts, Budgets: route.Budgets{ChainBytes: 32 << 10, SkillLines: 200, DescriptionChars: 600}}
}

type tree struct{ fstest.MapFS }

func (t tree) Paths() []string { return slices.Sorted(maps.Keys(t.MapFS)) }
