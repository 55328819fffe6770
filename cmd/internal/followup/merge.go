package followup

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"harness/gitops"
	"harness/gitops/github"
	"harness/lint/autonomy"
	"harness/route"
)

// candidate is a pull request and what stands between it and its merge.
type candidate struct {
	openPull
	refusals autonomy.Refusals
	commits  []gitops.Commit
	state    github.MergeState
	// behind is true if the base branch demands an up-to-date branch, and this is not.
	behind bool
}

// mergeOne stops at one merge, since the next pull request has to be judged against the base that results.
func (r *run) mergeOne(ctx context.Context, pulls []openPull) (err error) {
	attempted := false
	for _, pull := range pulls {
		c := &candidate{openPull: pull}
		failure := r.judge(ctx, c, attempted)
		switch {
		case failure != nil, len(c.refusals) > 0:
		case c.state.Queued:
			r.record(c.Pull, Leave, "it is in the merge queue")
		case c.behind:
			_, failure = (&builder{run: r, pull: pull}).rebuild(ctx, pull.Marker, "it must be up to date with "+r.base.Branch, nil)
		default:
			failure = r.merge(ctx, c)
			attempted = len(c.refusals) == 0
		}
		if failure == nil && len(c.refusals) > 0 {
			r.steps = append(r.steps, Step{c.Number, c.URL, Leave, "no auto-merge", c.refusals})
		}
		err = errors.Join(err, r.settle(c.Pull, failure))
	}
	return err
}

// judge asks git first, so that a pull request that is for people costs no more API calls.
func (r *run) judge(ctx context.Context, c *candidate, attempted bool) error {
	if err := r.judgeContent(ctx, c); err != nil {
		return err
	}
	if len(c.refusals) == 0 && attempted {
		c.refusals.Add("pace", "a sync merges one pull request")
	}
	if len(c.refusals) > 0 {
		return nil
	}
	if err := r.judgePeople(ctx, c); err != nil || len(c.refusals) > 0 {
		return err
	}
	rules, err := r.hub.Rules(ctx, r.hub.Repo.Name, c.Base)
	if err != nil {
		return err
	}
	if err := r.judgeReview(ctx, c, rules); err != nil {
		return err
	}
	return r.judgeProtection(ctx, c, rules)
}

func (r *run) judgeContent(ctx context.Context, c *candidate) (err error) {
	if err := r.ws.FetchHead(ctx, c.Pull); err != nil {
		return err
	}
	if err := r.ws.Git.Deepen(ctx, r.base.Base, c.Head.Commit); err != nil {
		return err
	}
	// One commit too many is enough to refuse.
	if c.commits, err = r.ws.Git.Log(ctx, gitops.LogQuery{Range: r.base.Commit + ".." + c.Head.Commit, Limit: len(c.Marker.Entries) + 1}); err != nil {
		return err
	}
	slices.Reverse(c.commits)
	head, err := r.ws.At(ctx, r.base, c.Head.Commit)
	if err != nil {
		return err
	}
	content := autonomy.Content{Marker: c.Marker, Head: c.Head.Commit, Repo: r.ws.Files(head).Cached()}
	for _, commit := range c.commits {
		described, err := r.describe(ctx, commit)
		if err != nil {
			return err
		}
		content.Commits = append(content.Commits, described)
	}
	c.refusals = r.policy.JudgeContent(content)
	return head.Tree.Err()
}

// describe leaves a merge or a root commit empty, and so unlike any that harness writes.
func (r *run) describe(ctx context.Context, commit gitops.Commit) (described autonomy.Commit, err error) {
	if len(commit.Parents) != 1 {
		return described, nil
	}
	described.Message = commit.Message
	changes, err := r.ws.Git.Changes(ctx, commit.Parents[0], commit.Hash)
	for _, change := range changes {
		edit := route.Edit{Path: change.Path, Before: change.Before, After: change.After}
		described.Files = append(described.Files, autonomy.FileChange{Edit: edit, BeforeMode: change.BeforeMode, AfterMode: change.AfterMode})
	}
	return described, err
}

// judgePeople asks for the author's access afresh, since what is remembered may be a day old.
func (r *run) judgePeople(ctx context.Context, c *candidate) (err error) {
	writer := c.Writer
	if !github.IsBot(c.Author) {
		if writer, err = r.hub.CanWrite(ctx, c.Author); err != nil {
			return err
		}
	}
	if !writer {
		c.refusals.Add("author", "%s cannot write to the repository", c.Author)
		return nil
	}
	// Whoever mistyped or misplaced a command still wanted something changed, until a later one of theirs is carried out.
	var unheard []string
	for _, comment := range c.comments {
		if slices.Contains(c.Marker.Handled, comment.ID) {
			unheard = slices.DeleteFunc(unheard, func(login string) bool { return login == comment.Author })
		} else if mentionsCommand(comment.Body) && !isReply(comment) && !github.IsBot(comment.Author) {
			unheard = append(unheard, comment.Author)
		}
	}
	for _, login := range unheard {
		if writer, err := r.hub.CanWrite(ctx, login); err != nil {
			return err
		} else if writer {
			c.refusals.Add("review", "a command of %s could not be carried out", login)
		}
	}
	return nil
}

func (r *run) judgeReview(ctx context.Context, c *candidate, rules github.Rules) error {
	checks, err := r.hub.Checks(ctx, r.hub.Repo.Name, c.Head.Commit)
	if errors.Is(err, github.ErrForbidden) {
		c.refusals.Add("checks", "this token may not read them")
		return nil
	} else if err != nil {
		return err
	}
	review := c.review()
	review.Required = rules.Checks
	for _, check := range checks {
		// A run of the workflow that a review started shows as a check of the pull request.
		if check.Name != jobName {
			review.Checks = append(review.Checks, autonomy.Check{Name: check.Name, State: checkState(check.State)})
		}
	}
	c.refusals = append(c.refusals, r.policy.JudgeReview(review)...)
	return nil
}

func (p openPull) review() autonomy.Review {
	return autonomy.Review{Draft: p.Draft, Labels: p.Labels, Objectors: github.Objectors(p.comments), Age: time.Since(p.Updated)}
}

func checkState(word string) autonomy.CheckState {
	switch word {
	case "success":
		return autonomy.Passed
	case "skipped", "neutral":
		return autonomy.Skipped
	case "pending":
		return autonomy.Pending
	}
	return autonomy.Failed
}

// judgeProtection refuses whatever GitHub would refuse to a token that can bypass nothing.
func (r *run) judgeProtection(ctx context.Context, c *candidate, rules github.Rules) (err error) {
	if c.state, err = r.hub.MergeState(ctx, r.hub.Repo.Name, c.Number); err != nil {
		return err
	}
	current, err := r.isUpToDate(ctx, c.Pull)
	state := &c.state
	state.Methods = slices.DeleteFunc(state.Methods, func(method github.Method) bool { return slices.Contains(rules.Forbidden, method) })
	c.behind = !current && !state.HasQueue && (rules.UpToDate || state.Status == "BEHIND")
	switch {
	case state.Review != "" && state.Review != "APPROVED":
		c.refusals.Add("protection", "%s requires an approving review", c.Base)
	case len(rules.Bypassed) > 0:
		c.refusals.Add("protection", "this token could bypass the rules of %s (%s), so GitHub does not say whether they are met", c.Base, strings.Join(rules.Bypassed, ", "))
	case state.Ejected && !state.Queued:
		c.refusals.Add("protection", "it was taken out of the merge queue")
	case state.HasQueue && !state.Queued && !state.StartsWorkflows:
		c.refusals.Add("protection", "no workflow starts for what this token enqueues, which would stall the merge queue; set the secret HARNESS_TOKEN")
	case state.HasQueue && state.Status == "BLOCKED", c.behind: // The queue applies the rules itself.
	case !slices.Contains([]string{"CLEAN", "HAS_HOOKS", "UNSTABLE"}, state.Status):
		c.refusals.Add("protection", "GitHub reports it as %s", strings.ToLower(state.Status))
	case !state.HasQueue && len(state.Methods) == 0:
		c.refusals.Add("protection", "the repository's settings and rules leave no merge method")
	}
	return err
}

func (r *run) merge(ctx context.Context, c *candidate) error {
	const met = "every condition of auto-merge is met"
	// The record comes first: an auto-merge that passed for a person's would add to the category's record.
	if !r.DryRun && c.Marker.AutoMerge != c.Head.Commit {
		c.Marker.AutoMerge = c.Head.Commit
		if err := r.saveMarker(ctx, c.Pull, c.Marker, ""); err != nil {
			return err
		}
	}
	var err error
	if c.state.HasQueue {
		err = r.do(c.Pull, Enqueue, met, func() error { return r.hub.Enqueue(ctx, r.hub.Repo.Name, c.Pull) })
	} else {
		method := c.state.Methods[0]
		err = r.do(c.Pull, Merge, fmt.Sprintf("%s (%s)", met, method), func() error {
			return r.hub.Merge(ctx, r.hub.Repo.Name, c.Pull, method, c.squashMessage())
		})
		if err == nil {
			r.markClosed(c.Number)
		}
	}
	refusal, ok := errors.AsType[*github.Error](err)
	if ok && slices.Contains([]int{http.StatusMethodNotAllowed, http.StatusConflict, http.StatusUnprocessableEntity}, refusal.Status) {
		c.refusals.Add("protection", "GitHub refused the merge: %s", refusal.Message)
		return nil
	}
	return err
}

// withdraw takes out of the merge queue what harness has put there, if it would no longer do so.
func (r *run) withdraw(ctx context.Context, pull openPull, requests []request) error {
	if pull.Marker.AutoMerge != pull.Head.Commit {
		return nil
	}
	objections := r.policy.Objections(pull.review(), pull.Marker.Entries...)
	for _, request := range requests {
		if !slices.Contains(pull.Marker.Handled, request.ID) {
			objections.Add("review", "%s has given a command", request.Author)
		}
	}
	if len(objections) == 0 {
		return nil
	}
	// harness enqueues only once, so what is back in the queue was put there by a person.
	if state, err := r.hub.MergeState(ctx, r.hub.Repo.Name, pull.Number); err != nil || !state.Queued || state.Ejected {
		return err
	}
	return r.do(pull.Pull, Dequeue, objections[0].Reason, func() error { return r.hub.Dequeue(ctx, r.hub.Repo.Name, pull.Pull) })
}

// squashMessage keeps the trailers, which the repository's default message might lose.
func (c *candidate) squashMessage() string {
	parts := []string{fmt.Sprintf("%s (#%d)", c.Title, c.Number)}
	for _, commit := range c.commits {
		_, body, _ := strings.Cut(commit.Message, "\n\n")
		parts = append(parts, strings.TrimSpace(body))
	}
	return strings.Join(parts, "\n\n")
}
