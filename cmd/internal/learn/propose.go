package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"harness/cmd/internal/mining"
	"harness/cmd/internal/plan"
	"harness/cmd/internal/workspace"
	"harness/gitops/github"
	"harness/retro"
	"harness/retro/host/registry"
	"harness/retro/ledger"
	"harness/retro/model"
	"harness/retro/session"
	"harness/route"
)

// propose plans the best of the lessons, has the plan audited and reviewed, and delivers it.
func (r *run) propose(ctx context.Context, lessons []retro.Lesson) error {
	r.claimDrafts()
	lessons = r.draftedFirst(r.screen(ctx, r.withQueued(lessons)))
	planner := r.planner(r.base, lessons)
	p, err := planner.Plan(ctx, lessons, r.room())
	if err != nil {
		return err
	}
	if p, err = r.respectCap(ctx, planner, p); err != nil {
		return err
	}
	if client := r.auditor(p); client != nil {
		// A plan that no model could audit still goes to people, and says so.
		if p, err = planner.Audit(ctx, client, p); err != nil {
			r.ws.Console.Progressf("No model audited the plan: %v", err)
		}
	}
	if !r.Preview && !r.Yes {
		if p, err = r.review(ctx, planner, p); err != nil {
			return err
		}
	}
	r.noteDropped(lessons, p.Dropped)
	for _, lesson := range p.Lessons() {
		// No session brings a queued lesson back, so it stays queued until a branch holds it.
		if earlier, _ := r.memory.candidate(lesson); earlier.Status != ledger.Queued {
			r.memory.note(lesson, ledger.Waiting, unpublished)
		}
	}
	if err := r.save(); err != nil {
		return err
	}
	err = r.deliver(ctx, planner, p)
	return errors.Join(err, r.save(), r.offerPersonal(ctx))
}

const unpublished = "it has no pull request yet"

// auditor returns the model that mined last or, if the plan comes from the queue alone, the one that may read the
// session of its first lesson.
func (r *run) auditor(p plan.Plan) *model.Client {
	if len(r.sessions) == 0 && len(r.clients) == 0 && len(p.Items) > 0 && !r.inPersonalRepo {
		var ref session.Ref
		if ids := p.Items[0].Lesson.Sessions(); len(ids) > 0 {
			ref, _ = registry.Find(ids[0]) // without it, only a miner that the person chose will do
		}
		if r.Answer == nil {
			if client, err := mining.NewClient(ref, r.miningOptions(ref)); err == nil && client != nil {
				r.clients = append(r.clients, client)
			}
		}
	}
	if len(r.clients) == 0 {
		return nil
	}
	return r.clients[len(r.clients)-1]
}

func (r *run) planner(base workspace.Base, lessons []retro.Lesson) *plan.Planner {
	planner := plan.New(r.ws, base, plan.Hosts(lessons), r.consent)
	planner.Sessions = r.sessions
	planner.Confirm = func(command string) bool {
		return r.confirm(fmt.Sprintf("Run `%s` in a scratch copy to prove the task?", command))
	}
	if r.inPersonalRepo {
		planner.Route = route.Personal
	}
	for _, draft := range r.memory.claimed {
		planner.Judged = append(planner.Judged, draft.Marker.Entries...)
	}
	return planner
}

// draftedFirst puts the lessons of the session's local branch ahead of the others, in the wording that they have
// there, so that running again goes on from that branch.
func (r *run) draftedFirst(lessons []retro.Lesson) []retro.Lesson {
	var drafted []retro.Lesson
	for _, draft := range r.memory.claimed {
		for _, lesson := range draft.Marker.Lessons() {
			candidate, known := r.memory.candidate(lesson)
			if at := slices.IndexFunc(lessons, lesson.Matches); at >= 0 {
				lesson.Evidence = lessons[at].Evidence
				lessons = slices.Delete(slices.Clone(lessons), at, at+1)
			} else if known {
				lesson.Evidence = candidate.Lesson.Evidence
			}
			if candidate.Status != ledger.Declined && r.precedent(&lesson) == "" {
				drafted = append(drafted, lesson)
			}
		}
	}
	return append(drafted, lessons...)
}

// room is how many lessons the session may still propose. Closed pull requests count only against automatic runs.
func (r *run) room() int {
	room := retro.MaxLessons
	for _, proposal := range r.ofSession() {
		if proposal.State == github.Open || r.Background {
			room -= len(proposal.Marker.Entries) + len(proposal.Marker.Dropped)
		}
	}
	return room
}

// respectCap queues the lessons that would need one pull request too many.
func (r *run) respectCap(ctx context.Context, planner *plan.Planner, p plan.Plan) (plan.Plan, error) {
	var kept []retro.Lesson
	open := r.memory.openCount() + r.previewed
	for _, part := range r.split(p) {
		reason := ""
		if part.open != nil && (part.open.TakenOver() || part.open.Unfinished()) {
			reason = fmt.Sprintf("this session's pull request %s has changed since harness wrote it; the lesson is queued", part.open.URL)
		} else if part.open == nil && !r.Local {
			if open++; open > r.base.Team.MaxOpen {
				reason = fmt.Sprintf("%s open already, which is the most allowed (max_open); the lesson is queued for the next retro", retro.Count(open-1, "harness pull request"))
			}
		}
		if reason == "" {
			kept = append(kept, part.lessons...)
			continue
		}
		for _, lesson := range part.lessons {
			r.queue(lesson, reason)
		}
	}
	if len(kept) == len(p.Items) {
		return p, nil
	}
	return planner.Redo(ctx, p, kept)
}

func (r *run) queue(lesson retro.Lesson, reason string) {
	r.Dropped = append(r.Dropped, lesson.Drop(reason))
	r.memory.note(lesson, ledger.Queued, reason)
}

// noteDropped keeps what the plan left out. A queued lesson stays queued until it has had its turn.
func (r *run) noteDropped(lessons []retro.Lesson, dropped []retro.Dropped) {
	for _, drop := range dropped {
		lesson := lessons[slices.IndexFunc(lessons, func(l retro.Lesson) bool { return l.ID == drop.ID })]
		earlier, _ := r.memory.candidate(lesson)
		if earlier.Status == ledger.Queued && strings.HasPrefix(drop.Reason, plan.CapReason) {
			r.queue(lesson, plan.CapReason+" it is queued for the next pull request")
		} else {
			r.hold(lesson, earlier, drop.Reason)
		}
	}
}
