package followup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"harness/gitops/github"
	"harness/retro/provenance"
)

// request is a comment with commands, from someone who can write. They are carried out all or not at all.
type request struct {
	github.Comment
	commands []command
}

func (q request) summary() string {
	parts := make([]string, len(q.commands))
	for i, command := range q.commands {
		parts[i] = command.String()
	}
	return strings.Join(parts, ", ")
}

// requests lists those that have not been refused, including those that the marker shows as carried out.
func (r *run) requests(ctx context.Context, pull openPull) ([]request, error) {
	var requests []request
	for _, comment := range pull.comments {
		commands := commandsIn(comment.Body)
		if len(commands) == 0 || github.IsBot(comment.Author) {
			continue
		}
		if !r.hub.Repo.CanPush {
			r.record(pull.Pull, Leave, "it has a command, but only someone who can push may ask GitHub whether its author can")
			return nil, nil
		}
		writer, err := r.hub.CanWrite(ctx, comment.Author)
		if err != nil {
			return nil, err
		} else if !writer {
			r.record(pull.Pull, Leave, "a command is ignored, since "+comment.Author+" cannot write to the repository")
			continue
		}
		if wasRefused, err := r.replied(ctx, pull, refused, comment.ID); err != nil {
			return nil, err
		} else if !wasRefused {
			requests = append(requests, request{comment, commands})
		}
	}
	return requests, nil
}

// tend carries out a pull request's commands and keeps it mergeable. It is idle if there was nothing to do.
func (r *run) tend(ctx context.Context, pull openPull) (idle bool, err error) {
	switch {
	case pull.Base != r.base.Branch:
		r.record(pull.Pull, Leave, "it is not for the default branch")
		return false, nil
	case !pull.Own && !r.hub.Repo.CanPush:
		return false, nil
	}
	requests, err := r.requests(ctx, pull)
	if err != nil {
		return false, err
	}
	if err := r.withdraw(ctx, pull, requests); err != nil {
		return false, err
	}
	builder := &builder{run: r, pull: pull}
	marker, accepted, err := builder.accept(ctx, requests)
	if err != nil {
		return false, err
	}
	reason, err := r.reasonToRebuild(ctx, pull, accepted)
	switch {
	case err != nil:
		return false, err
	case len(marker.Entries) == 0:
		// The marker keeps its lessons, so that closing declines them and reopening lifts that. No run returns to a
		// closed pull request, so the replies go first.
		if err := r.confirm(ctx, pull, requests, marker); err != nil {
			return false, err
		}
		pull.Marker.Handled = marker.Handled
		return false, r.close(ctx, pull.Pull, pull.Marker, "every lesson was dropped")
	case reason != "":
		if rebuilt, err := builder.rebuild(ctx, marker, reason, accepted); !rebuilt {
			return false, err
		}
	}
	err = r.confirm(ctx, pull, requests, marker)
	return reason == "" && err == nil, err
}

// accept applies the requests that are new, and answers those that cannot be carried out.
func (b *builder) accept(ctx context.Context, requests []request) (marker provenance.Marker, accepted []request, err error) {
	marker = b.pull.Marker
	for _, request := range requests {
		if slices.Contains(marker.Handled, request.ID) {
			continue
		}
		next, objection := b.apply(request, marker)
		if objection == nil {
			if objection, err = b.vet(ctx, request, next); err != nil {
				return marker, nil, err
			}
		}
		if objection == nil {
			marker, accepted = next, append(accepted, request)
		} else if err := b.reply(ctx, b.pull, refused, request.Comment, fmt.Sprintf("nothing was changed, because %v.", objection)); err != nil {
			return marker, nil, err
		}
	}
	return marker, accepted, nil
}

func (b *builder) apply(request request, marker provenance.Marker) (_ provenance.Marker, err error) {
	if b.pull.TakenOver() {
		return marker, errors.New("a person has pushed to this branch, and harness leaves their work alone; edit the branch itself")
	}
	for _, command := range request.commands {
		if marker, err = command.apply(marker); err != nil {
			return marker, err
		}
	}
	marker.Handled = append(slices.Clone(marker.Handled), request.ID)
	return marker, nil
}

func (r *run) reasonToRebuild(ctx context.Context, pull openPull, accepted []request) (string, error) {
	switch {
	case pull.TakenOver():
		return "", nil
	case len(accepted) > 0:
		return "a reviewer asked for changes with /harness", nil
	case pull.Unfinished():
		return "an earlier rebuild was cut short", nil
	case pull.Mergeability != github.Conflicts:
		return "", nil
	}
	// Just after a rebuild, GitHub may still report the old conflict.
	if current, err := r.isUpToDate(ctx, pull.Pull); current || err != nil {
		return "", err
	}
	return "it conflicts with " + r.base.Branch, nil
}

func (r *run) isUpToDate(ctx context.Context, pull github.Pull) (bool, error) {
	if err := r.ws.FetchHead(ctx, pull); err != nil {
		return false, err
	}
	return r.ws.Git.IsAncestor(ctx, r.base.Commit, pull.Head.Commit)
}

// confirm answers each request that the marker shows as carried out.
func (r *run) confirm(ctx context.Context, pull openPull, requests []request, marker provenance.Marker) error {
	for _, request := range requests {
		if !slices.Contains(marker.Handled, request.ID) {
			continue
		}
		text := request.summary() + ". The branch is rebuilt, and has passed lint and proof again."
		if len(marker.Entries) == 0 {
			text = request.summary() + ". No lesson is left, so this is closed."
		}
		if err := r.reply(ctx, pull, done, request.Comment, text); err != nil {
			return err
		}
	}
	return nil
}
