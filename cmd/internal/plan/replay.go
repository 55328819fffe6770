package plan

import (
	"context"
	"slices"

	"harness/cmd/internal/sessions"
	"harness/cmd/internal/workspace"
	"harness/gitops"
	"harness/lint/prove"
	"harness/retro/host/registry"
	"harness/retro/session"
	"harness/route"
)

// How much past work a new check is replayed over.
const (
	replayedMerges   = 50
	replayedSessions = 50
)

func (p *Planner) newProver(ws *workspace.Workspace, consent func() bool) prove.Prover {
	base := p.base
	return prove.Prover{
		Export:   func(ctx context.Context, dir string) error { return ws.Git.Export(ctx, base.Commit, dir) },
		Checkout: ws.Git.Root,
		Consent:  consent,
		Merges:   func(ctx context.Context) ([]prove.Merge, error) { return recentMerges(ctx, ws.Git, base.Commit) },
		Commands: func(context.Context) ([]prove.Command, error) { return pastCommands(ws.Git.Location, p.Sessions), nil },
		Confirm:  func(command string) bool { return p.Confirm != nil && p.Confirm(command) },
	}
}

func recentMerges(ctx context.Context, repo *gitops.Repo, head string) ([]prove.Merge, error) {
	commits, err := repo.Log(ctx, gitops.LogQuery{Range: head, Limit: replayedMerges, FirstParent: true})
	if err != nil {
		return nil, err
	}
	var merges []prove.Merge
	for _, commit := range commits {
		if len(commit.Parents) == 0 {
			continue
		}
		changes, err := repo.Changes(ctx, commit.Parents[0], commit.Hash)
		if err != nil {
			return nil, err
		}
		var merge prove.Merge
		for _, change := range changes {
			merge.Files = append(merge.Files, prove.ChangedFile{Path: change.Path, Added: route.AddedLines(change.Before, change.After)})
		}
		merges = append(merges, merge)
	}
	return merges, nil
}

// pastCommands takes what it can read: the proof states how many commands it replayed.
func pastCommands(repo gitops.Location, own []session.Ref) []prove.Command {
	refs, _ := sessions.Of(repo)
	refs = slices.DeleteFunc(refs[:min(len(refs), replayedSessions)], func(ref session.Ref) bool {
		return slices.ContainsFunc(own, func(o session.Ref) bool { return o.ID == ref.ID })
	})
	var commands []prove.Command
	for _, ref := range slices.Concat(own, refs) {
		request := ""
		_, _ = registry.Read(ref, session.Query{Kinds: session.Human | session.ToolResult}, func(event session.Event) {
			if event.Kind == session.Human {
				request = event.Text
			} else if tool := event.Tool; tool.Command != "" {
				commands = append(commands, prove.Command{
					Text: tool.Command, Session: ref.ID, Branch: ref.Branch, Request: request, Refused: tool.Outcome != session.Succeeded,
				})
			}
		})
	}
	return commands
}
