package route_test

import (
	"maps"
	"strings"
	"testing"

	"harness/retro"
	"harness/retro/host"
	"harness/retro/host/claude"
	"harness/retro/host/codex"
	"harness/retro/host/gemini"
	"harness/route"
	"harness/route/routetest"
)

var (
	withClaude = []host.Profile{claude.Host{}.Profile()}
	withCodex  = []host.Profile{codex.Host{}.Profile()}
	withGemini = []host.Profile{gemini.Host{}.Profile()}
	withBoth   = []host.Profile{claude.Host{}.Profile(), codex.Host{}.Profile()}
)

// proseCase is a lesson for a repository, and all the files that the router's first option writes.
type proseCase struct {
	files  routetest.Files
	hosts  []host.Profile
	lesson retro.Lesson
	want   routetest.Files
	// replaced, written and declined are what the routing must report.
	replaced, written, declined string
}

func runProseCases(t *testing.T, cases map[string]proseCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			routing := route.Options(routetest.Repo(c.files, c.hosts...), c.lesson)
			var first route.Change
			if len(routing.Options) > 0 {
				first = routing.Options[0]
				if !strings.HasSuffix(first.Reason, ".") {
					t.Errorf("reason %q is no sentence", first.Reason)
				}
			}
			got := routetest.Files{}
			for _, edit := range first.Edits {
				got[edit.Path] = string(edit.After)
				if string(edit.Before) != c.files[edit.Path] {
					t.Errorf("%s: Before is %q", edit.Path, edit.Before)
				}
			}
			if !maps.Equal(got, c.want) {
				t.Errorf("wrote %q\nwant  %q\ndeclined: %q", got, c.want, routing.Declined)
			}
			written := ""
			if routing.Written != nil {
				written = routing.Written.String()
			}
			if first.Replaced != c.replaced || written != c.written {
				t.Errorf("replaced %q and written at %q, want %q and %q", first.Replaced, written, c.replaced, c.written)
			}
			if declined := strings.Join(routing.Declined, "\n"); !strings.Contains(declined, c.declined) || c.declined == "" && declined != "" {
				t.Errorf("declined %q, want %q", declined, c.declined)
			}
		})
	}
}
