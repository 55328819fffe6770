package learn

import (
	"context"
	"slices"
	"strings"

	"harness/cmd/internal/plan"
	"harness/retro/ledger"
	"harness/retro/mine"
	"harness/retro/redact"
	"harness/route"
)

// review has the person accept, edit or drop each item, and returns the plan of those accepted.
func (r *run) review(ctx context.Context, planner *plan.Planner, p plan.Plan) (plan.Plan, error) {
	con := r.ws.Console
	if len(p.Items) > 0 && r.hub != nil {
		con.Progressf("What you accept goes to a pull request on %s.", r.hub.Repo.Name)
	} else if len(p.Items) > 0 {
		con.Progressf("What you accept goes to a local branch.")
	}
	for at := 0; at < len(p.Items); {
		item, lessons := p.Items[at], p.Lessons()
		showItem(con, at+1, item)
		con.Diff(route.Diff(item.Edits))
		answer, err := con.Ask("[a]ccept, [e]dit, [d]rop for good, or [q]uit?")
		if err != nil {
			return p, err
		}
		switch strings.ToLower(answer) {
		case "a", "accept", "y", "yes":
			at++
		case "e", "edit":
			p, err = r.edit(ctx, planner, p, at)
		case "d", "drop":
			const reason = "you dropped it"
			r.Dropped = append(r.Dropped, item.Lesson.Drop(reason))
			r.memory.note(item.Lesson, ledger.Declined, reason)
			if err = r.save(); err == nil {
				p, err = planner.Redo(ctx, p, slices.Delete(lessons, at, at+1))
			}
		case "q", "quit":
			err = ErrQuit
		}
		if err != nil {
			return p, err
		}
	}
	return p, nil
}

// edit takes the person's wording for an item, or says why not and leaves the plan as it was.
func (r *run) edit(ctx context.Context, planner *plan.Planner, p plan.Plan, at int) (plan.Plan, error) {
	rule, err := r.ws.Console.Ask("New wording (empty to keep it):")
	if err != nil || rule == "" {
		return p, err
	}
	rule = redact.Text(rule)
	if err := mine.CheckRule(rule); err != nil {
		r.ws.Console.Progressf("Not changed: %v.", err)
		return p, nil
	}
	lessons := p.Lessons()
	lessons[at] = lessons[at].Reworded(rule)
	edited, err := planner.Redo(ctx, p, lessons)
	if err == nil && len(edited.Items) < len(p.Items) {
		r.ws.Console.Progressf("Not changed: %s.", edited.Dropped[len(p.Dropped)].Reason)
		return p, nil
	}
	return edited, err
}
