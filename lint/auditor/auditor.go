// Package auditor has a model judge a plan's changes, without sight of the session or the miner's reasoning.
package auditor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"harness/retro"
	"harness/retro/mine"
	"harness/retro/model"
	"harness/retro/provenance"
	"harness/templates"
)

// What the prompt has room for.
const (
	diffBytes   = 12 << 10
	rulesBytes  = 12 << 10
	maxEvidence = 5
)

// Reasons that code gives, where the model's verdict cannot be used.
const (
	notJudged = "not-judged"
	tooLarge  = "too-large"
)

// Change is a lesson, with its evidence, and the unified diff that applies it.
type Change struct {
	Lesson retro.Lesson
	Diff   string
}

// Judgement is the outcome for one change.
type Judgement struct {
	Verdict provenance.Verdict
	// Revision is set if the decision is Revise.
	Revision
}

type answer struct {
	Verdicts []verdict `json:"verdicts"`
}

type verdict struct {
	Change   int      `json:"change"`
	Decision string   `json:"decision"`
	Reasons  []string `json:"reasons,omitempty"`
	Rule     string   `json:"rule,omitempty"`
	Section  string   `json:"section,omitempty"`
	Old      string   `json:"old,omitempty"`
}

func (a answer) Complete() error {
	if len(a.Verdicts) == 0 {
		return errors.New(`the answer has no "verdicts" list`)
	}
	return nil
}

// Audit judges all changes in one call, against the rules that are written already. It returns a judgement for
// each, in order.
func Audit(ctx context.Context, client *model.Client, changes []Change, rules []mine.Rule) ([]Judgement, error) {
	if len(changes) == 0 {
		return nil, nil
	}
	answered, err := model.Ask[answer](ctx, client, prompt(client, changes, rules), templates.AuditorSchema)
	if err != nil {
		return nil, fmt.Errorf("audit the changes: %w", err)
	}
	judgements := make([]Judgement, len(changes))
	for i, change := range changes {
		given := slices.DeleteFunc(slices.Clone(answered.Verdicts), func(v verdict) bool { return v.Change != i+1 })
		judgements[i] = judge(change, given, rules)
		judgements[i].Verdict.Diff, judgements[i].Verdict.Auditor = provenance.DiffHash(change.Diff), client.Name()
	}
	return judgements, nil
}

// judge leaves to a person whatever the model did not clearly decide.
func judge(change Change, given []verdict, rules []mine.Rule) Judgement {
	forHuman := func(reasons ...string) Judgement {
		return Judgement{Verdict: provenance.Verdict{Decision: provenance.RequiresHuman, Reasons: reasons}}
	}
	if len(given) != 1 {
		return forHuman(notJudged)
	}
	v := given[0]
	decided := provenance.Verdict{Decision: provenance.Decision(code(v.Decision)), Reasons: knownReasons(v.Reasons)}
	switch decided.Decision {
	case provenance.Approve:
		if len(change.Diff) > diffBytes {
			return forHuman(tooLarge)
		}
		if len(decided.Reasons) > 0 {
			return forHuman(decided.Reasons...)
		}
	case provenance.Revise:
		revision, ok := v.revision(change, rules)
		if !ok {
			return forHuman(decided.Reasons...)
		}
		return Judgement{decided, revision}
	case provenance.Reject, provenance.RequiresHuman:
	default:
		return forHuman(notJudged)
	}
	return Judgement{Verdict: decided}
}

// knownReasons keeps only the codes that the prompt defines: a model's own words could repeat a quote in public.
func knownReasons(given []string) []string {
	var reasons []string
	for _, reason := range given {
		reason = code(reason)
		if strings.Contains(templates.Auditor, "\n- "+reason+": ") && !strings.Contains(reason, ":") && !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	return reasons
}

func code(text string) string {
	return strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(retro.OneLine(text)))
}
