package followup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"harness/cmd/internal/proposals"
	"harness/cmd/internal/publish"
	"harness/gitops"
	"harness/gitops/github"
	"harness/lint/autonomy"
	"harness/retro"
	"harness/retro/provenance"
	"harness/templates"
)

// maxEvidence keeps the list of outcomes well inside a pull request's body.
const maxEvidence = 50

// proposeSwitch keeps at most one pull request open that changes autonomy.File, since two would conflict.
func (r *run) proposeSwitch(ctx context.Context) error {
	if !r.hub.Repo.CanPush {
		return nil
	}
	switches := slices.DeleteFunc(slices.Clone(r.proposals), func(p proposals.Proposal) bool { return p.Marker.Switch == nil || !p.Writer })
	if at := slices.IndexFunc(switches, func(p proposals.Proposal) bool { return p.State == github.Open }); at >= 0 {
		return r.settle(switches[at].Pull, r.reviseSwitch(ctx, switches[at]))
	}
	for _, standing := range r.policy.Standings {
		if wanted, due := r.dueSwitch(standing.Category); due && !r.overruled(wanted, switches) {
			return r.openSwitch(ctx, wanted, standing)
		}
	}
	return nil
}

// overruled reports whether a person closed or undid the category's last switch, and it went the same way.
func (r *run) overruled(wanted provenance.Switch, switches []proposals.Proposal) bool {
	for _, last := range switches {
		if last.Marker.Switch.Category == wanted.Category {
			return *last.Marker.Switch == wanted && (last.Merged.IsZero() || r.grants.On(wanted.Category) != wanted.On)
		}
	}
	return false
}

func (r *run) dueSwitch(category retro.Target) (_ provenance.Switch, due bool) {
	standing := r.policy.Standing(category)
	return provenance.Switch{Category: category, On: standing.Earned}, standing.Stage == autonomy.Eligible || standing.Stage == autonomy.Demoted
}

// reviseSwitch withdraws a proposal that no longer holds or applies. Its marker is emptied, so it is no person's "no".
func (r *run) reviseSwitch(ctx context.Context, open proposals.Proposal) error {
	pull, err := r.hub.SettledPull(ctx, r.hub.Repo.Name, open.Number)
	if err != nil || pull.State != github.Open {
		return err
	}
	switch wanted, due := r.dueSwitch(open.Marker.Switch.Category); {
	case open.TakenOver():
	case !due || wanted != *open.Marker.Switch:
		return r.close(ctx, pull, provenance.Marker{Head: open.Marker.Head}, "the record no longer calls for it")
	case pull.Mergeability == github.Conflicts:
		return r.close(ctx, pull, provenance.Marker{Head: open.Marker.Head}, "it conflicts with "+r.base.Branch+"; the next sync proposes it anew")
	}
	r.record(pull, Leave, "it changes "+autonomy.File+", so a person must merge it")
	if !r.DryRun {
		publish.Label(ctx, r.ws, r.hub, pull, r.base.Team.Labels)
	}
	return nil
}

func (r *run) openSwitch(ctx context.Context, change provenance.Switch, standing autonomy.Standing) error {
	subject, grant := fmt.Sprintf("Stop merging %s lessons without review", change.Category), (*autonomy.Grant)(nil)
	if change.On {
		subject, grant = fmt.Sprintf("Let %s lessons merge without review", change.Category), new(standing.Grant())
	}
	if r.DryRun {
		r.record(github.Pull{}, Open, subject)
		return nil
	}
	style, err := publish.Style(ctx, r.ws, r.base)
	if err != nil {
		return err
	}
	// Branch and content follow from the record alone, so a second run or clone arrives at the same pull request.
	named := []provenance.Entry{{Lesson: retro.Lesson{Title: subject, Rule: subject}, Category: change.Category, Files: []provenance.File{{Path: autonomy.File}}}}
	title, branch := style.Title(named...), provenance.BranchName(r.base.Team.Branch, named, standing.Grant().Since)
	head, err := r.pushGrants(ctx, branch, title, r.grants.With(change.Category, grant))
	if err != nil {
		return err
	}
	body, err := r.switchBody(provenance.Marker{Head: head, Switch: &change}, standing)
	if err != nil {
		return err
	}
	pull, err := r.hub.CreatePull(ctx, r.hub.Repo.Name, github.NewPull{Title: title, Body: body, Base: r.base.Branch, Head: github.Head{Branch: branch}})
	if err != nil {
		return err
	}
	r.record(pull, Open, subject)
	r.proposals = append(r.proposals, proposals.Proposal{Pull: pull})
	publish.Label(ctx, r.ws, r.hub, pull, r.base.Team.Labels)
	return nil
}

// pushGrants returns the head of a branch that makes just this change to autonomy.File.
func (r *run) pushGrants(ctx context.Context, branch, title string, grants autonomy.Grants) (string, error) {
	content, err := grants.Encode()
	if err != nil {
		return "", err
	}
	head, err := r.ws.Git.Commit(ctx, r.base.Commit, title, []gitops.File{{Path: autonomy.File, Content: content}})
	if err != nil {
		return "", err
	}
	remote, _ := r.ws.Git.BaseRemote()
	if err := r.ws.Git.Push(ctx, remote, branch, head, ""); !errors.Is(err, gitops.ErrStale) {
		return head, err
	}
	if head, err = r.ws.Git.Fetch(ctx, remote, "refs/heads/"+branch); err != nil {
		return "", err
	}
	fork, err := r.ws.Git.MergeBase(ctx, r.base.Commit, head)
	if err != nil {
		return "", err
	}
	changes, err := r.ws.Git.Changes(ctx, fork, head)
	if err == nil && (len(changes) != 1 || changes[0].Path != autonomy.File || string(changes[0].After) != string(content)) {
		err = fmt.Errorf("the branch %s holds other work; delete or rename it", branch)
	}
	return head, err
}

func (r *run) switchBody(marker provenance.Marker, standing autonomy.Standing) (string, error) {
	outcomes := slices.DeleteFunc(slices.Clone(r.outcomes), func(o autonomy.Outcome) bool {
		return o.Category != standing.Category || o.Auto && o.Result != autonomy.Reverted
	})
	page, err := template.New("switch").Funcs(template.FuncMap{"text": provenance.Inline, "code": provenance.Code, "percent": percent}).Parse(templates.Switch)
	if err != nil {
		return "", err
	}
	var body strings.Builder
	if err := page.Execute(&body, struct {
		autonomy.Standing
		Bar      autonomy.Bar
		Outcomes []autonomy.Outcome
	}{standing, r.bar(), outcomes[:min(len(outcomes), maxEvidence)]}); err != nil {
		return "", err
	}
	comment, err := marker.Comment()
	return body.String() + "\n" + comment + "\n", err
}
