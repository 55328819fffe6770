package followup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"harness/cmd/internal/plan"
	"harness/cmd/internal/publish"
	"harness/gitops"
	"harness/gitops/github"
	"harness/lint/autonomy"
	"harness/retro"
	"harness/retro/provenance"
	"harness/route"
)

// builder makes one pull request's branch anew from its marker.
type builder struct {
	*run
	pull    openPull
	planner *plan.Planner
	// needsProof marks the lessons for which the router wrote a check. If one is dropped, its proof failed or could
	// not run, and another machine may do better.
	needsProof map[string]bool
}

// plan holds each lesson to its category, so that a check never turns into prose where a tool is missing.
func (b *builder) plan(ctx context.Context, marker provenance.Marker) (plan.Plan, error) {
	if b.planner == nil {
		b.planner = plan.New(b.ws, b.base, plan.Hosts(marker.Lessons()), b.mayRunCode)
	}
	b.needsProof = map[string]bool{}
	b.planner.Judged = marker.Entries
	b.planner.Route = func(repo route.Repo, lesson retro.Lesson) route.Routing {
		routing := route.Force(repo, lesson, entryOf(marker, lesson.ID).Category)
		b.needsProof[lesson.ID] = slices.ContainsFunc(routing.Options, func(change route.Change) bool { return change.Check != nil })
		return routing
	}
	return b.planner.Plan(ctx, marker.Lessons(), len(marker.Entries))
}

func (r *run) mayRunCode() bool {
	consent, _ := r.ws.State.Consent() // unreadable consent is none
	return r.RunCode || consent.RunCode
}

// entryOf needs the marker to hold the lesson.
func entryOf(marker provenance.Marker, id string) provenance.Entry {
	return marker.Entries[slices.IndexFunc(marker.Entries, func(e provenance.Entry) bool { return e.Lesson.ID == id })]
}

// vet objects if a lesson that the request changes would find no home on any machine.
func (b *builder) vet(ctx context.Context, request request, marker provenance.Marker) (objection, err error) {
	planned, err := b.plan(ctx, marker)
	for _, dropped := range planned.Dropped {
		if !b.needsProof[dropped.ID] && slices.ContainsFunc(request.commands, func(c command) bool { return c.id == dropped.ID }) {
			return fmt.Errorf("lesson %s would find no home (%s)", dropped.ID, dropped.Reason), err
		}
	}
	return nil, err
}

// rebuild moves the branch to the marker's lessons on the present base. It changes nothing unless every lesson
// either passes or is in the base already.
func (b *builder) rebuild(ctx context.Context, marker provenance.Marker, reason string, requests []request) (rebuilt bool, err error) {
	if !b.pull.Own && !b.pull.Head.Repo.Is(b.hub.Repo.Name) {
		return false, b.wait(ctx, requests, "its branch is in the fork of "+b.pull.Author+", who has to run `harness sync`.")
	}
	planned, err := b.plan(ctx, marker)
	if err != nil {
		return false, err
	}
	var obstacles []string
	for _, dropped := range planned.Dropped {
		if b.needsProof[dropped.ID] || b.tracer.Trace(entryOf(marker, dropped.ID)) < autonomy.Equivalent {
			obstacles = append(obstacles, fmt.Sprintf("lesson %s does not pass here (%s).", dropped.ID, dropped.Reason))
		} else {
			reason += fmt.Sprintf("; lesson %s is in %s already", dropped.ID, b.base.Branch)
		}
	}
	switch {
	case len(obstacles) > 0:
		return false, b.wait(ctx, requests, strings.Join(obstacles, " ")+" Run `harness sync --yes` in a clone that has the tools, or drop or route that lesson.")
	case len(planned.Items) == 0:
		// With no lessons in its marker, a closed pull request declines nothing.
		marker.Entries = nil
		if err := b.reply(ctx, b.pull, done, github.Comment{ID: b.pull.Head.Commit}, "The base branch holds these lessons already, so this is closed."); err != nil {
			return false, err
		}
		return false, b.close(ctx, b.pull.Pull, marker, reason)
	}
	err = b.do(b.pull.Pull, Rebuild, reason, func() error { return b.push(ctx, planned, marker) })
	if errors.Is(err, gitops.ErrWorkflowScope) {
		return false, b.wait(ctx, requests, "this token may not change workflows. Run `harness sync` with one that has the workflow scope.")
	}
	return err == nil, err
}

// wait says once why the branch is as it was. The requests stay open for the next sync.
func (b *builder) wait(ctx context.Context, requests []request, why string) error {
	why = "the branch cannot be rebuilt yet: " + why
	b.record(b.pull.Pull, Leave, why)
	if len(requests) == 0 {
		return b.reply(ctx, b.pull, waiting, github.Comment{ID: b.pull.Head.Commit}, "This is out of date, and "+why)
	}
	return b.reply(ctx, b.pull, waiting, requests[len(requests)-1].Comment, why)
}

func (b *builder) push(ctx context.Context, planned plan.Plan, marker provenance.Marker) error {
	// GitHub's view of a branch lags a push, which would look like a rebuild that was cut short.
	remote, err := publish.Remote(ctx, b.ws, b.hub, b.pull.Head.Repo)
	if err != nil {
		return err
	}
	if head, err := b.ws.Git.RemoteBranch(ctx, remote, b.pull.Head.Branch); err != nil {
		return err
	} else if head != b.pull.Head.Commit {
		return gitops.ErrStale
	}
	proposal, err := publish.Compose(ctx, b.ws, planned)
	if err != nil {
		return err
	}
	proposal.Marker.Dropped, proposal.Marker.Handled = marker.Dropped, marker.Handled
	for i := range proposal.Marker.Entries {
		entry := &proposal.Marker.Entries[i]
		earlier := entryOf(marker, entry.Lesson.ID)
		entry.Edited, entry.Misrouted, entry.Declined = earlier.Edited, earlier.Misrouted, earlier.Declined
		// The router takes a forced check for a reviewer's choice.
		if earlier.Reason != "" && !entry.Category.IsProse() {
			entry.Reason = earlier.Reason
		}
	}
	return proposal.Update(ctx, b.ws, b.hub, b.pull.Proposal)
}
