// Package analysis runs `harness report` and `harness audit`: it reads sessions and the repository for package
// insight, and lays out what that finds.
package analysis

import (
	"context"
	"slices"
	"time"

	"harness/cmd/internal/sessions"
	"harness/cmd/internal/workspace"
	"harness/retro"
	"harness/retro/host/registry"
	"harness/retro/insight"
	"harness/retro/redact"
	"harness/retro/session"
	"harness/route"
)

// read returns the record of a session, subagents included, from a moment on.
func read(ref session.Ref, since time.Time) (*insight.Record, session.Coverage, error) {
	record := insight.NewRecord(ref, sessions.Root(ref), since)
	coverage, err := registry.Read(ref, session.Query{Kinds: session.AllKinds, Subagents: true}, record.Visit)
	return record, coverage, err
}

// scrub redacts names and paths. The same few come up in every session.
var scrub = retro.Memo(redact.Text)

// labeller reads a message again to name what it shares with others.
func labeller(refs []session.Ref) insight.Labeller {
	return func(id string, turn int, terms insight.Terms) string {
		label := ""
		ref := refs[slices.IndexFunc(refs, func(ref session.Ref) bool { return ref.ID == id })]
		_, _ = registry.Read(ref, session.Query{Kinds: session.Human, MaxTurns: turn}, func(event session.Event) { // an empty label says that this failed
			if event.Turn == turn {
				label = terms.Label(scrub(event.Text))
			}
		})
		return label
	}
}

// workingFiles returns the repository as it is on disk, which is what agents run.
func workingFiles(ctx context.Context, ws *workspace.Workspace) (route.Repo, error) {
	tree, err := ws.Git.WorkTree(ctx)
	if err != nil {
		return route.Repo{}, err
	}
	return ws.Files(workspace.Base{Tree: tree}).Cached(), nil
}

func projectOf(repo route.Repo) insight.Project {
	project := insight.Project{Tasks: map[string][]string{}}
	for _, skill := range route.Skills(repo) {
		text := string(repo.Document(skill.Path).Content)
		project.Skills = append(project.Skills, insight.File{Path: skill.Path, Name: skill.Name, Description: skill.Description, Text: text})
	}
	for _, doc := range route.InstructionFiles(repo) {
		project.Instructions = append(project.Instructions, insight.File{Path: doc.Path, Text: string(doc.Content)})
	}
	for _, file := range route.Tasks(repo) {
		for _, task := range file.Tasks {
			lines := slices.Clone(task.Commands)
			for _, other := range file.Tasks {
				if slices.Contains(task.Needs, other.Name) {
					lines = slices.Concat(lines, []string{other.Invocation()}, other.Commands)
				}
			}
			if !task.Internal {
				project.Tasks[task.Invocation()] = lines
			}
		}
	}
	return project
}
