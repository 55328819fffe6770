package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Rules are what the rulesets on a branch demand of a merge.
type Rules struct {
	Checks []string
	// UpToDate is true if the branch to merge must hold this one's head.
	UpToDate bool
	// Forbidden are the methods that a rule leaves out.
	Forbidden []Method
	// Bypassed are the types of the other rules that could stop a merge, but that GitHub would waive for this token.
	// It then reports the pull request as clean, so there is no telling whether they are met.
	Bypassed []string
}

// rule is decoded here because go-github fails on types that it does not know.
type rule struct {
	Type       string `json:"type"`
	Ruleset    int64  `json:"ruleset_id"`
	Parameters struct {
		Methods          []Method   `json:"allowed_merge_methods"`
		Approvals        int        `json:"required_approving_review_count"`
		Reviewers        []struct{} `json:"required_reviewers"`
		CodeOwners       bool       `json:"require_code_owner_review"`
		LastPushApproval bool       `json:"require_last_push_approval"`
		ResolvedThreads  bool       `json:"required_review_thread_resolution"`
		UpToDate         bool       `json:"strict_required_status_checks_policy"`
		Checks           []struct {
			Context string `json:"context"`
		} `json:"required_status_checks"`
	} `json:"parameters"`
}

// Rules reads a branch's rulesets. Classic branch protection shows in MergeState only.
func (c *Client) Rules(ctx context.Context, repo Name, branch string) (Rules, error) {
	var rules Rules
	others := map[int64][]string{}
	for rule, err := range listOf[rule](ctx, c, fmt.Sprintf("repos/%s/rules/branches/%s", repo, url.PathEscape(branch))) {
		// A private repository on the free plan can have no rulesets, and is told so with a 403.
		if err = failure(err, "read the rules of %s", branch); err != nil && strings.Contains(err.Error(), "Upgrade to GitHub") {
			break
		} else if err != nil {
			return Rules{}, err
		}
		if !rules.add(rule) {
			others[rule.Ruleset] = append(others[rule.Ruleset], rule.Type)
		}
	}
	for id, types := range others {
		var ruleset struct {
			Bypass string `json:"current_user_can_bypass"`
		}
		if err := c.send(ctx, http.MethodGet, fmt.Sprintf("repos/%s/rulesets/%d", repo, id), nil, &ruleset); err != nil {
			return Rules{}, failure(err, "read ruleset %d", id)
		}
		if ruleset.Bypass != "never" {
			rules.Bypassed = append(rules.Bypassed, types...)
		}
	}
	slices.Sort(rules.Bypassed)
	return rules, nil
}

// add reports whether Rules can say all that the rule demands of a merge.
func (r *Rules) add(rule rule) bool {
	switch given := rule.Parameters; rule.Type {
	case "creation", "deletion", "non_fast_forward", "merge_queue", "copilot_code_review":
	case "required_linear_history":
		r.Forbidden = append(r.Forbidden, MergeCommit)
	case "required_status_checks":
		r.UpToDate = r.UpToDate || given.UpToDate
		for _, check := range given.Checks {
			r.Checks = append(r.Checks, check.Context)
		}
	case "pull_request":
		for _, method := range methods() {
			if len(given.Methods) > 0 && !slices.Contains(given.Methods, method) {
				r.Forbidden = append(r.Forbidden, method)
			}
		}
		return given.Approvals+len(given.Reviewers) == 0 && !given.CodeOwners && !given.LastPushApproval && !given.ResolvedThreads
	default:
		return false
	}
	return true
}
