package learn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"harness/cmd/internal/console"
	"harness/cmd/internal/plan"
	"harness/retro"
)

// Print shows the result to a person. Reviewed is true if they have just been through the plan.
func (r Result) Print(con *console.Console, reviewed bool) {
	if !slices.ContainsFunc(r.Deliveries, func(d Delivery) bool { return len(d.Items) > 0 }) {
		con.Linef("Nothing to propose.")
	}
	for _, delivery := range slices.Concat(r.Deliveries, r.PersonalDeliveries) {
		delivery.print(con, r.Preview, reviewed)
	}
	printDropped(con, r.Dropped)
	if r.Cost.Calls+r.Cost.Cached > 0 {
		con.Progressf("Model cost: %s.", r.Cost)
	}
}

// printDropped shows only a few lessons for each reason, since a backlog can leave out hundreds.
func printDropped(con *console.Console, all []retro.Dropped) {
	const mostPerReason = 5
	if len(all) == 0 {
		return
	}
	con.Linef("")
	con.Styledf(console.Bold, "Not proposed")
	seen, hidden := map[string]int{}, 0
	for _, dropped := range all {
		if seen[dropped.Reason]++; seen[dropped.Reason] > mostPerReason {
			hidden++
			continue
		}
		con.Linef("- %s", retro.Clip(cmp.Or(dropped.Rule, dropped.Quote), 110))
		con.Styledf(console.Dim, "  %s", dropped.Reason)
	}
	if hidden > 0 {
		con.Linef("- and %d more for the same reasons, which --json lists", hidden)
	}
}

func (d Delivery) print(con *console.Console, preview, reviewed bool) {
	if len(d.Items) > 0 && !reviewed {
		for i, item := range d.Items {
			showItem(con, i+1, item)
		}
		con.Linef("")
		con.Diff(d.Diff)
	}
	con.Linef("")
	switch {
	case len(d.Items) == 0:
		con.Linef("This session's pull request is open: %s", d.PullRequest)
	case preview:
		con.Styledf(console.Bold, "Pull request: %s", d.Title)
		con.Linef("\n%s", d.Body)
	case d.Extended:
		con.Styledf(console.Green, "Added to %s", d.PullRequest)
	case d.PullRequest != "":
		con.Styledf(console.Green, "Opened %s", d.PullRequest)
	case d.Branch != "":
		con.Styledf(console.Green, "Wrote the branch %s", d.Branch)
	}
	if d.Next != "" {
		con.Linef("%s", d.Next)
	}
}

// showItem prints a lesson with its home and its evidence.
func showItem(con *console.Console, number int, item plan.Item) {
	con.Linef("")
	con.Styledf(console.Bold, "%d. %s", number, item.Lesson.Rule)
	con.Linef("   %s, %s: %s", item.Lesson.ID, item.Target, strings.Join(item.Paths(), ", "))
	for _, evidence := range item.Lesson.Evidence {
		con.Styledf(console.Dim, "   %s", Describe(evidence))
	}
	for _, reason := range item.Declined {
		con.Styledf(console.Yellow, "   passed over %s", reason)
	}
	for _, step := range item.Proof.Steps {
		con.Styledf(console.Dim, "   %s: %s", step.Trial, step.Result)
	}
	if item.Verdict.Decision != "" {
		con.Linef("   auditor: %s", item.Verdict)
	}
}

// Describe says in one line where evidence is from and, for the person's own eyes, what was said.
func Describe(evidence retro.Evidence) string {
	text := fmt.Sprintf("session %.8s, turn %d", evidence.Session, evidence.Turn)
	if evidence.Source != retro.FromSession {
		text = strings.TrimSpace(string(evidence.Source) + " " + evidence.Link)
	}
	if !evidence.Time.IsZero() {
		text += ", " + evidence.Time.UTC().Format(time.DateOnly)
	}
	if evidence.Quote != "" {
		text += ": “" + retro.Clip(evidence.Quote, 200) + "”"
	}
	return text
}
