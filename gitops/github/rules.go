package github

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// Rules are what the rulesets on a branch demand of a merge. GitHub lists them also to those who may bypass them.
type Rules struct {
	Approvals int
	Checks    []string
	// Restricted is true if only those who bypass the rules may update the branch.
	Restricted bool
	// Forbidden are the methods that a rule leaves out.
	Forbidden []Method
}

// rule is decoded here because go-github fails on types that it does not know.
type rule struct {
	Type       string `json:"type"`
	Parameters struct {
		Approvals int      `json:"required_approving_review_count"`
		Methods   []Method `json:"allowed_merge_methods"`
		Checks    []struct {
			Context string `json:"context"`
		} `json:"required_status_checks"`
	} `json:"parameters"`
}

// Rules reads a branch's rulesets. Classic branch protection shows in MergeState only.
func (c *Client) Rules(ctx context.Context, repo Name, branch string) (Rules, error) {
	var rules Rules
	for rule, err := range listOf[rule](ctx, c, fmt.Sprintf("repos/%s/rules/branches/%s", repo, url.PathEscape(branch))) {
		// A private repository on the free plan can have no rulesets, and is told so with a 403.
		if err = failure(err, "read the rules of %s", branch); err != nil && strings.Contains(err.Error(), "Upgrade to GitHub") {
			break
		} else if err != nil {
			return Rules{}, err
		}
		switch given := rule.Parameters; rule.Type {
		case "update":
			rules.Restricted = true
		case "required_linear_history":
			rules.Forbidden = append(rules.Forbidden, MergeCommit)
		case "required_signatures": // GitHub cannot sign the commits that it rebases.
			rules.Forbidden = append(rules.Forbidden, Rebase)
		case "required_status_checks":
			for _, check := range given.Checks {
				rules.Checks = append(rules.Checks, check.Context)
			}
		case "pull_request":
			rules.Approvals = max(rules.Approvals, given.Approvals)
			for _, method := range []Method{Squash, Rebase, MergeCommit} {
				if len(given.Methods) > 0 && !slices.Contains(given.Methods, method) {
					rules.Forbidden = append(rules.Forbidden, method)
				}
			}
		}
	}
	return rules, nil
}
