package learn

import (
	"slices"

	"harness/cmd/internal/plan"
	"harness/cmd/internal/proposals"
	"harness/gitops/github"
	"harness/retro"
	"harness/retro/provenance"
)

// part is the lessons of a plan that share a pull request.
type part struct {
	lessons   []retro.Lesson
	graduated bool
	// open is the session's pull request that they join, if it has one.
	open *proposals.Proposal
}

// split gives lessons that can merge themselves a pull request of their own, so that they wait for no others.
func (r *run) split(p plan.Plan) []part {
	var parts []part
	for _, item := range p.Items {
		graduated := r.mergesItself(item.Lesson, item.Target, item.Verdict)
		at := slices.IndexFunc(parts, func(p part) bool { return p.graduated == graduated })
		if at < 0 {
			at, parts = len(parts), append(parts, part{graduated: graduated})
		}
		parts[at].lessons = append(parts[at].lessons, item.Lesson)
	}
	for _, proposal := range r.ofSession() {
		for i := range parts {
			if proposal.State == github.Open && r.hub != nil && parts[i].graduated == r.allMergeThemselves(proposal.Marker) {
				parts[i].open = &proposal
			}
		}
	}
	return parts
}

func (r *run) mergesItself(lesson retro.Lesson, target retro.Target, verdict provenance.Verdict) bool {
	return lesson.Action == retro.Add && lesson.Verified() && verdict.Decision == provenance.Approve && r.grants.On(target)
}

func (r *run) allMergeThemselves(marker provenance.Marker) bool {
	return !slices.ContainsFunc(marker.Entries, func(e provenance.Entry) bool { return !r.mergesItself(e.Lesson, e.Category, e.Verdict) })
}
