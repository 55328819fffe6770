package followup

import (
	"context"
	"fmt"
	"strings"

	"harness/gitops/github"
	"harness/retro/provenance"
	"harness/retro/redact"
)

// answer is a kind of reply. Each reply ends in a hidden tag, by which any clone knows not to give it again.
type answer string

const (
	done    answer = "done"
	refused answer = "refused"
	waiting answer = "waiting"
)

const tagOpen = "<!-- harness:reply "

func (a answer) tag(subject string) string { return fmt.Sprintf("%s%s %s -->", tagOpen, a, subject) }

func isReply(comment github.Comment) bool { return strings.Contains(comment.Body, "\n"+tagOpen) }

// replied ignores the tags of those who could only want to silence a command.
func (r *run) replied(ctx context.Context, pull openPull, kind answer, subject string) (bool, error) {
	for _, comment := range pull.comments {
		if !strings.HasSuffix(strings.TrimSpace(comment.Body), "\n"+kind.tag(subject)) {
			continue
		}
		if github.IsBot(comment.Author) || strings.EqualFold(comment.Author, r.hub.Login) {
			return true, nil
		}
		if writer, err := r.hub.CanWrite(ctx, comment.Author); writer || err != nil {
			return writer, err
		}
	}
	return false, nil
}

// reply answers a comment once. With no address, to stands for the state that the reply is about.
func (r *run) reply(ctx context.Context, pull openPull, kind answer, to github.Comment, text string) error {
	if replied, err := r.replied(ctx, pull, kind, to.ID); replied || err != nil {
		return err
	}
	text = redact.Text(text) // it may hold a tool's output
	body := provenance.Inline(text)
	if to.URL != "" {
		body = fmt.Sprintf("[Your comment](%s), %s: %s", to.URL, to.Author, body)
	}
	return r.do(pull.Pull, Reply, text, func() error {
		return r.hub.AddComment(ctx, r.hub.Repo.Name, pull.Number, body+"\n\n"+kind.tag(to.ID))
	})
}
