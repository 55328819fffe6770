package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"harness/cmd/internal/plan"
	"harness/cmd/internal/proposals"
	"harness/cmd/internal/publish"
	"harness/cmd/internal/workspace"
	"harness/gitops"
	"harness/gitops/github"
	"harness/retro"
	"harness/retro/ledger"
	"harness/retro/provenance"
)

// deliver takes a plan as far as the run may go: to a preview, a local branch or a pull request.
func (r *run) deliver(ctx context.Context, planner *plan.Planner, p plan.Plan) error {
	for _, proposal := range r.ofSession() {
		if proposal.State != github.Open {
			continue
		}
		if len(proposal.Labels) == 0 && r.hub != nil && r.hub.Repo.CanPush && !r.Preview {
			publish.Label(ctx, r.ws, r.hub, proposal.Pull, r.base.Team.Labels) // the run that opened it stopped short
		}
		if len(p.Items) == 0 {
			r.Deliveries = append(r.Deliveries, Delivery{Publication: Publication{Branch: proposal.Head.Branch, PullRequest: proposal.URL}})
		}
	}
	for _, part := range r.split(p) {
		err := r.deliverPart(ctx, planner, p, part)
		if errors.Is(err, gitops.ErrWorkflowScope) {
			err = r.deliverWithoutWorkflows(ctx, planner, p, part)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// deliverWithoutWorkflows queues the lessons that the token may not push, so that they hold up no others.
func (r *run) deliverWithoutWorkflows(ctx context.Context, planner *plan.Planner, p plan.Plan, refused part) error {
	r.Deliveries = r.Deliveries[:len(r.Deliveries)-1]
	for _, item := range p.Items {
		if slices.ContainsFunc(item.Paths(), func(path string) bool { return strings.HasPrefix(path, ".github/workflows/") }) {
			r.queue(item.Lesson, gitops.ErrWorkflowScope.Error()+"; the lesson is queued for the next retro")
			refused.lessons = slices.DeleteFunc(refused.lessons, func(l retro.Lesson) bool { return l.ID == item.Lesson.ID })
		}
	}
	return r.deliverPart(ctx, planner, p, refused)
}

// planPart returns the plan of one pull request: the whole one, unless the part is less than that or joins an open
// pull request, whose head is another base.
func (r *run) planPart(ctx context.Context, planner *plan.Planner, whole plan.Plan, part part) (_ plan.Plan, err error) {
	if part.open != nil && !r.Preview {
		if planner, err = r.plannerOn(ctx, *part.open, planner, part.lessons); err != nil {
			return plan.Plan{}, err
		}
	} else if len(part.lessons) == len(whole.Items) {
		return whole, nil
	}
	p, err := planner.Plan(ctx, part.lessons, len(part.lessons))
	r.noteDropped(part.lessons, p.Dropped)
	return p, err
}

func (r *run) deliverPart(ctx context.Context, planner *plan.Planner, whole plan.Plan, part part) error {
	p, err := r.planPart(ctx, planner, whole, part)
	if err != nil || len(p.Items) == 0 {
		return err
	}
	proposal, err := publish.Compose(ctx, r.ws, p)
	if err != nil {
		return err
	}
	delivery := Delivery{Publication: Publication{Diff: p.Diff()}, Items: p.Items}
	switch {
	case r.Preview && part.open != nil:
		delivery.Next = "This would be added to the session's open pull request, " + part.open.URL
	case r.Preview:
		r.previewed++
	case part.open != nil:
		if err = proposal.Extend(ctx, r.ws, r.hub, *part.open); err == nil {
			delivery.Branch, delivery.PullRequest, delivery.Extended = part.open.Head.Branch, part.open.URL, true
			if draft := r.draftOf(p); draft.Branch != "" {
				err = draft.Discard(ctx, r.ws)
			}
		}
	default:
		err = r.open(ctx, proposal, part, &delivery)
	}
	body, bodyErr := proposal.Body()
	delivery.Title, delivery.Body = proposal.Title(), provenance.WithoutMarker(body)
	r.Deliveries = append(r.Deliveries, delivery)
	for _, lesson := range p.Lessons() {
		if delivery.PullRequest != "" {
			r.memory.note(lesson, ledger.Proposed, "it was proposed in "+delivery.PullRequest)
		} else if r.Preview || delivery.Branch != "" {
			r.memory.note(lesson, ledger.Waiting, unpublished)
		}
	}
	return errors.Join(err, bodyErr)
}

// plannerOn plans on the head of an open pull request, so that the commits under review stay as they are.
func (r *run) plannerOn(ctx context.Context, open proposals.Proposal, shown *plan.Planner, lessons []retro.Lesson) (*plan.Planner, error) {
	if err := r.ws.FetchHead(ctx, open.Pull); err != nil {
		return nil, err
	}
	base, err := r.ws.At(ctx, r.base, open.Head.Commit)
	if err != nil {
		return nil, err
	}
	planner := r.planner(base, lessons)
	planner.Judged = shown.Judged
	return planner, nil
}

// draftOf returns the local branch that an earlier run left with lessons of the plan, or else a new draft.
func (r *run) draftOf(p plan.Plan) publish.Draft {
	for _, draft := range r.memory.claimed {
		shared := slices.ContainsFunc(draft.Marker.Lessons(), func(l retro.Lesson) bool { return p.Has(l.ID) })
		if shared && !slices.Contains(r.memory.written, draft.Branch) {
			return draft
		}
	}
	return publish.Draft{Owner: r.sessionID}
}

// open writes the local branch and, where GitHub can be reached, opens its pull request.
func (r *run) open(ctx context.Context, proposal *publish.Proposal, part part, delivery *Delivery) error {
	draft, err := proposal.Write(ctx, r.ws, r.draftOf(proposal.Plan))
	if err != nil {
		return err
	}
	delivery.Branch, r.memory.written = draft.Branch, append(r.memory.written, draft.Branch)

	// A model or a person may have taken minutes, in which a teammate can propose the same lesson.
	r.refresh(ctx)
	switch {
	case r.Local:
		delivery.Next = "To open its pull request, run this again without --local."
		return nil
	case workspace.IsUnconnected(r.hubErr):
		delivery.Next = fmt.Sprintf("No pull request was opened: %v. Then run this again, or push the branch yourself.", r.hubErr)
		return nil
	case r.hubErr != nil:
		return keeping(draft, r.hubErr)
	}
	for _, lesson := range part.lessons {
		if reason := r.precedent(&lesson); reason != "" {
			return fmt.Errorf("lesson %s was proposed meanwhile: %s\nRun this command again to propose the rest", lesson.ID, reason)
		}
	}
	pull, err := proposal.Open(ctx, r.ws, r.hub, draft)
	if errors.Is(err, gitops.ErrWorkflowScope) {
		delivery.Branch = ""
		return errors.Join(err, draft.Discard(ctx, r.ws))
	} else if err != nil {
		return keeping(draft, err)
	}
	delivery.Branch, delivery.PullRequest = pull.Head.Branch, pull.URL
	r.memory.proposals = append(r.memory.proposals, proposals.Proposal{Pull: pull, Marker: proposal.Marker, Own: true})
	return draft.Forget(r.ws)
}

func keeping(draft publish.Draft, failure error) error {
	return fmt.Errorf("%w\nThe branch %s is kept; run this command again to open its pull request", failure, draft.Branch)
}
