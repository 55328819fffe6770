package githubtest

import (
	"slices"
)

// Protection guards a repository's default branch against merges. As on GitHub, an administrator's merge bypasses it.
type Protection struct {
	// Ruleset makes it a ruleset, which the API lists, and which an administrator's merge state leaves out.
	// Otherwise it is classic protection, which shows only in the merge state.
	Ruleset   bool
	Approvals int
	Checks    []string
	// UpToDate demands that the branch hold the base's head.
	UpToDate bool
	Queue    bool
	// Methods and Restricted are for a ruleset: the methods that it allows, and whether it restricts updates.
	Methods    []string
	Restricted bool
}

// protectionFor is the protection as a user's merge state shows it.
func (r *Repo) protectionFor(user *User) Protection {
	if r.Protection.Ruleset && r.access(user) == Admin {
		return Protection{}
	}
	return r.Protection
}

// mergeStatus is a pull request's MergeStateStatus.
func (r *Repo) mergeStatus(pull *Pull, protection Protection) string {
	checks := r.checks[pull.Commit]
	missing := slices.ContainsFunc(protection.Checks, func(name string) bool {
		return !slices.ContainsFunc(checks, func(check Check) bool { return check.Name == name && check.passes() })
	})
	switch {
	case !r.applies(pull):
		return "DIRTY"
	case protection.UpToDate && r.behind(pull):
		return "BEHIND"
	case missing, pull.Unresolved, protection.Restricted, protection.Approvals > 0 && *protection.reviewDecision(pull) != Approved:
		return "BLOCKED"
	case slices.ContainsFunc(checks, func(check Check) bool { return !check.passes() }):
		return "UNSTABLE"
	}
	return "CLEAN"
}

func (r *Repo) applies(pull *Pull) bool {
	_, err := git(r.Dir, "merge-tree", "--write-tree", "refs/heads/"+pull.Base, pull.Commit)
	return err == nil
}

func (r *Repo) behind(pull *Pull) bool {
	_, err := git(r.Dir, "merge-base", "--is-ancestor", "refs/heads/"+pull.Base, pull.Commit)
	return err != nil
}

func (p Protection) reviewDecision(pull *Pull) *string {
	switch {
	case p.Approvals == 0:
		return nil
	case pull.reviews(ChangesRequested) > 0:
		return new(ChangesRequested)
	case pull.reviews(Approved) < p.Approvals:
		return new("REVIEW_REQUIRED")
	}
	return new(Approved)
}

type ruleJSON struct {
	Type       string         `json:"type"`
	Parameters map[string]any `json:"parameters,omitempty"`
	Ruleset    int            `json:"ruleset_id"`
}

func listRules(c call) reply {
	var rules []ruleJSON
	if p := c.repo.Protection; p.Ruleset && c.PathValue("branch") == c.repo.DefaultBranch {
		review := map[string]any{
			"required_approving_review_count": p.Approvals, "dismiss_stale_reviews_on_push": false, "require_code_owner_review": false,
			"require_last_push_approval": false, "required_review_thread_resolution": false,
		}
		if len(p.Methods) > 0 {
			review["allowed_merge_methods"] = p.Methods
		}
		var checks []map[string]string
		for _, name := range p.Checks {
			checks = append(checks, map[string]string{"context": name})
		}
		rules = []ruleJSON{
			{Type: "copilot_code_review"}, // a type that go-github cannot decode
			{Type: "pull_request", Parameters: review},
			{Type: "required_status_checks", Parameters: map[string]any{"required_status_checks": checks, "strict_required_status_checks_policy": p.UpToDate}},
		}
		if p.Restricted {
			rules = append(rules, ruleJSON{Type: "update"})
		}
	}
	return paged(c, rules, func(rule ruleJSON) ruleJSON {
		rule.Ruleset = c.repo.id
		return rule
	})
}

func getRuleset(c call) reply {
	bypass := "never"
	if c.repo.access(c.user) == Admin {
		bypass = "always"
	}
	return ok(object{"id": c.repo.id, "name": "default branch", "source": c.repo.Name, "enforcement": "active", "current_user_can_bypass": bypass})
}
