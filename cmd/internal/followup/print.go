package followup

import (
	"fmt"
	"math"
	"strconv"

	"harness/cmd/internal/console"
	"harness/lint/autonomy"
	"harness/retro"
)

// shownCandidates keeps the records on the screen.
const shownCandidates = 10

// Print gives a line for each step.
func (r Report) Print(con *console.Console) {
	for _, step := range r.Steps {
		style, action, subject := console.Green, string(step.Action), fmt.Sprintf("#%d", step.Number)
		if step.Action == Leave {
			style = console.Dim
		} else if r.DryRun {
			action = "would " + action
		}
		if step.Number == 0 {
			subject = "a pull request"
		}
		con.Styledf(style, "%s %s: %s", action, subject, step.Reason)
		for _, refusal := range step.Refusals {
			con.Linef("  %s", refusal)
		}
	}
	for _, standing := range r.Categories {
		if standing.Stage == autonomy.Demoted {
			con.Styledf(console.Yellow, "Auto-merge of %s is stopped: %s.", standing.Category, standing.Reason)
		}
	}
	if len(r.Steps) == 0 {
		con.Linef("Nothing to do.")
	}
}

// Print shows the proposals, the candidates and each category's record.
func (s Status) Print(con *console.Console) {
	if s.Stale != "" {
		con.Progressf("This is as of the last contact with GitHub: %s", s.Stale)
	}
	con.Styledf(console.Bold, "%s", retro.Count(len(s.Open), "open proposal"))
	for _, open := range s.Open {
		con.Linef("  #%d %s  %s", open.Number, open.Title, open.PullRequest)
		for _, lesson := range open.Lessons {
			con.Linef("     %s  %-6s  %s", lesson.ID, lesson.Category, retro.Clip(lesson.Rule, 90))
		}
	}
	con.Styledf(console.Bold, "\n%s", retro.Count(len(s.Candidates), "waiting candidate"))
	earlier := max(0, len(s.Candidates)-shownCandidates)
	for _, lesson := range s.Candidates[earlier:] {
		con.Linef("  %s  %-7s  %s", lesson.ID, lesson.Status, retro.Clip(lesson.Rule, 90))
	}
	if earlier > 0 {
		con.Linef("  and %d earlier; --json lists all", earlier)
	}
	con.Styledf(console.Bold, "\nGraduation takes %s decided by people, with %s accepted unedited", retro.Count(s.Bar.MinDecided, "lesson"), percent(s.Bar.MinAccepted))
	rows := [][]string{{"  category", "accepted", "edited", "declined", "reverted", "auto-merged", "rate", "progress", "stage"}}
	for _, standing := range s.Categories {
		rows = append(rows, s.row(standing))
	}
	con.Table(rows)
}

func (s Status) row(standing autonomy.Standing) []string {
	row := []string{"  " + string(standing.Category)}
	for _, count := range []int{standing.Accepted, standing.Edited, standing.Declined, standing.Reverted, standing.AutoMerged} {
		row = append(row, strconv.Itoa(count))
	}
	rate, progress, stage := "-", "-", string(standing.Stage)
	if standing.Decided > 0 {
		rate = percent(standing.Rate())
	}
	if standing.Stage != autonomy.Manual {
		progress = fmt.Sprintf("%s %d/%d", console.Bar(standing.Progress, s.Bar.MinDecided), min(standing.Progress, s.Bar.MinDecided), s.Bar.MinDecided)
	}
	if standing.Reason != "" {
		stage += ": " + standing.Reason
	}
	return append(row, rate, progress, stage)
}

// percent rounds down, so that a rate below the bar never shows as the bar.
func percent(share float64) string { return fmt.Sprintf("%g%%", math.Floor(1000*share+1e-9)/10) }
