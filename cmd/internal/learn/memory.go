package learn

import (
	"context"
	"errors"
	"slices"
	"time"

	"harness/cmd/internal/proposals"
	"harness/cmd/internal/publish"
	"harness/gitops/github"
	"harness/lint/autonomy"
	"harness/retro"
	"harness/retro/ledger"
	"harness/retro/provenance"
)

// memory is all that has become of earlier lessons: in this clone, on GitHub and in the base's history.
type memory struct {
	candidates []ledger.Candidate
	proposals  []proposals.Proposal
	// claimed are the drafts that the current plan goes on from, and drafts all the others.
	drafts, claimed []publish.Draft
	// written are the branches that this run has dealt with.
	written []string
	merged  []proposals.Merged
	retros  []ledger.Retro
	// changed are the candidates that this run has yet to save.
	changed []ledger.Candidate
}

func (r *run) recall(ctx context.Context) (err error) {
	m := &r.memory
	if m.candidates, err = r.ws.State.Ledger().Candidates(time.Now()); err != nil {
		return err
	}
	if m.retros, err = r.ws.State.Ledger().Retros().All(); err != nil {
		return err
	}
	if m.merged, err = proposals.History(ctx, r.ws, r.base.Commit); err != nil {
		return err
	}
	if r.grants, err = autonomy.Load(r.base.Tree); err != nil {
		return err
	}
	if m.drafts, err = publish.Drafts(ctx, r.ws); err != nil {
		return err
	}
	return errors.Join(r.finishEarlier(ctx), r.reviveUnlanded(ctx))
}

// refresh asks GitHub for its proposals. Without an answer nothing may be published, since it could be a duplicate.
func (r *run) refresh(ctx context.Context) {
	if r.hub != nil {
		if r.memory.proposals, r.hubErr = proposals.Refresh(ctx, r.ws, r.hub); r.hubErr == nil {
			return
		}
	}
	r.hub, r.memory.proposals = nil, proposals.Cached(r.ws)
}

// finishEarlier completes what a crash cut short after GitHub had taken it, and forgets the drafts that have since
// been published or merged.
func (r *run) finishEarlier(ctx context.Context) error {
	m, writes := &r.memory, r.hub != nil && !r.Preview
	for i, open := range m.proposals {
		if !writes || !open.Own || open.State != github.Open || !open.Unfinished() {
			continue
		}
		// Only the clone that wrote the commit has it; elsewhere `harness sync` rebuilds the branch.
		if publish.Finish(ctx, r.ws, r.hub, open.Head, open.Marker.Head) == nil {
			m.proposals[i].Head.Commit = open.Marker.Head
		}
	}
	var waiting []publish.Draft
	for _, draft := range m.drafts {
		first := draft.Marker.Entries[0].Lesson
		published := slices.ContainsFunc(m.proposals, func(p proposals.Proposal) bool { return slices.Contains(draft.Heads, p.Marker.Head) })
		if !published && !slices.ContainsFunc(m.merged, func(l proposals.Merged) bool { return l.ID == first.ID && !isNews(first, l.Sessions) }) {
			waiting = append(waiting, draft)
		} else if !r.Preview {
			if err := draft.Forget(r.ws); err != nil {
				return err
			}
		}
	}
	m.drafts = waiting
	return nil
}

// candidate returns the ledger's record of the lesson, under whatever wording.
func (m *memory) candidate(lesson retro.Lesson) (ledger.Candidate, bool) {
	at := slices.IndexFunc(m.candidates, func(c ledger.Candidate) bool { return c.Lesson.ID == lesson.ID })
	if at < 0 {
		at = slices.IndexFunc(m.candidates, func(c ledger.Candidate) bool { return c.Lesson.Matches(lesson) })
	}
	if at < 0 {
		return ledger.Candidate{}, false
	}
	return m.candidates[at], true
}

// note records what became of a lesson. Only new evidence or a new status restarts its time in the ledger.
func (m *memory) note(lesson retro.Lesson, status ledger.Status, reason string) {
	noted := ledger.Candidate{Lesson: lesson, Status: status, Reason: reason, Time: time.Now()}
	at := slices.IndexFunc(m.candidates, func(c ledger.Candidate) bool { return c.Lesson.ID == lesson.ID })
	if at < 0 {
		m.candidates = append(m.candidates, noted)
	} else {
		old := m.candidates[at]
		noted.Lesson.Evidence = old.Lesson.Absorb(lesson).Evidence
		if old.Status == status && len(old.Lesson.Evidence) == len(noted.Lesson.Evidence) {
			noted.Time = old.Time
		}
		m.candidates[at] = noted
	}
	m.changed = append(m.changed, noted)
}

func (r *run) save() error {
	if r.Preview || len(r.memory.changed) == 0 {
		return nil
	}
	book := r.ws.State.Ledger()
	if err := book.Remember(r.memory.changed...); err != nil {
		return err
	}
	r.memory.changed = nil
	return book.Expire(time.Now())
}

func (m *memory) openCount() int {
	count := 0
	for _, proposal := range m.proposals {
		if proposal.State == github.Open {
			count++
		}
	}
	return count
}

// ofSession returns the user's pull requests that hold lessons of this retro's session.
func (r *run) ofSession() []proposals.Proposal {
	return slices.DeleteFunc(slices.Clone(r.memory.proposals), func(p proposals.Proposal) bool { return !p.Own || !r.taught(p.Marker) })
}

// claimDrafts takes up the local branches that an earlier run left: all of this session's, or else the next one
// that belongs to no single session.
func (r *run) claimDrafts() {
	m := &r.memory
	m.claimed = nil
	m.drafts = slices.DeleteFunc(m.drafts, func(d publish.Draft) bool {
		if d.TakenOver || d.Owner != r.sessionID || slices.Contains(m.written, d.Branch) || d.Owner == "" && m.claimed != nil {
			return false
		}
		m.claimed = append(m.claimed, d)
		return true
	})
}

// taught reports whether this retro's session led to a lesson of the marker. A lesson's latest evidence is first.
func (r *run) taught(marker provenance.Marker) bool {
	return r.sessionID != "" && slices.ContainsFunc(slices.Concat(marker.Entries, marker.Dropped), func(e provenance.Entry) bool {
		return len(e.Lesson.Evidence) > 0 && e.Lesson.Evidence[0].Session == r.sessionID
	})
}

// isNews reports whether the lesson has come up in a session besides those known.
func isNews(lesson retro.Lesson, known []string) bool {
	return slices.ContainsFunc(lesson.Sessions(), func(id string) bool { return !slices.Contains(known, id) })
}
