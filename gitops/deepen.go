package gitops

import "context"

// Deepen fetches the base's whole history if a shallow clone cannot tell where a commit branches off it. That costs
// little: fetching such a commit has brought the history below it already.
func (r *Repo) Deepen(ctx context.Context, base Base, commit string) error {
	if fork, err := r.MergeBase(ctx, base.Commit, commit); fork != "" || err != nil {
		return err
	}
	if shallow, err := r.git(ctx, "rev-parse", "--is-shallow-repository"); shallow != "true" || err != nil {
		return err
	}
	remote, _ := r.BaseRemote()
	if _, err := r.git(ctx, fetchArgs("--unshallow", "--", remote.target, "refs/heads/"+base.Branch)...); err != nil {
		return explain(err, "")
	}
	return nil
}
