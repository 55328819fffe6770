package followup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"harness/cmd/internal/workspace"
	"harness/gitops/github"
	"harness/retro/provenance"
	"harness/retro/session"
)

// maxReviewed bounds the calls of one run: each pull request takes three.
const maxReviewed = 200

// Review is what people with write permission said on one ordinary pull request, in the form of a session.
type Review struct {
	Ref    session.Ref
	Events []session.Event
}

// ReviewOf reads one pull request.
func ReviewOf(ctx context.Context, ws *workspace.Workspace, number int) (Review, error) {
	hub, err := ws.GitHub(ctx)
	if err != nil {
		return Review{}, err
	}
	pull, err := hub.Pull(ctx, hub.Repo.Name, number)
	if err != nil {
		return Review{}, err
	} else if !isOrdinary(pull) {
		return Review{}, fmt.Errorf("#%d is one of harness's own pull requests; `harness sync` follows up on those", number)
	}
	return readReview(ctx, hub, pull, time.Time{})
}

// ReviewsSince reads what was said since a time, latest pull request first. It leaves out those with no events.
func ReviewsSince(ctx context.Context, ws *workspace.Workspace, since time.Time) ([]Review, error) {
	hub, err := ws.GitHub(ctx)
	if err != nil {
		return nil, err
	}
	pulls, err := hub.Pulls(ctx, hub.Repo.Name, github.PullQuery{Since: since, Limit: maxReviewed + 1})
	if err != nil {
		return nil, err
	} else if len(pulls) > maxReviewed {
		ws.Console.Progressf("Only the %d pull requests that were updated last are read.", maxReviewed)
		pulls = pulls[:maxReviewed]
	}
	var reviews []Review
	for _, pull := range pulls {
		if !isOrdinary(pull) {
			continue
		}
		if review, err := readReview(ctx, hub, pull, since); err != nil {
			return nil, err
		} else if len(review.Events) > 0 {
			reviews = append(reviews, review)
		}
	}
	return reviews, nil
}

func isOrdinary(pull github.Pull) bool {
	_, err := provenance.ParseMarker(pull.Body)
	return errors.Is(err, provenance.ErrNoMarker)
}

func readReview(ctx context.Context, hub *workspace.Hub, pull github.Pull, since time.Time) (Review, error) {
	review := Review{Ref: session.Ref{Host: "github", ID: fmt.Sprint("pr-", pull.Number), Started: pull.Created, Modified: pull.Updated}}
	comments, err := hub.Comments(ctx, hub.Repo.Name, pull)
	thread := append([]github.Comment{{Author: pull.Author, Body: pull.Title + "\n" + pull.Body}}, comments...)
	for i, comment := range comments {
		text := strings.Join(slices.DeleteFunc(ownLines(comment.Body), isCommand), "\n")
		if text == "" || comment.Created.Before(since) {
			continue
		}
		writer, err := isWriter(ctx, hub, comment.Author)
		if writer {
			text, err = withoutEchoes(ctx, hub, text, thread[:i+1])
		}
		if err != nil {
			return review, err
		} else if writer {
			// A turn counts every comment, so that it is the same whatever the window.
			review.Events = append(review.Events, session.Event{
				ID: comment.ID, Turn: i + 1, Time: comment.Created, Kind: session.Human, Via: session.Review, Text: text, Link: comment.URL,
			})
		}
	}
	review.Ref.Size = int64(len(review.Events))
	return review, err
}

func isWriter(ctx context.Context, hub *workspace.Hub, login string) (bool, error) {
	if github.IsBot(login) {
		return false, nil
	}
	writer, err := hub.CanWrite(ctx, login)
	if errors.Is(err, github.ErrForbidden) {
		err = fmt.Errorf("%w; learning from reviews takes write access, to tell who else has it", err)
	}
	return writer, err
}
