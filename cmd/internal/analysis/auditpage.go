package analysis

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"harness/cmd/internal/journal"
	"harness/cmd/internal/page"
	"harness/retro"
	"harness/retro/insight"
)

// AuditPage lays out the audit of the named repository.
func AuditPage(a *insight.Audit, name string) page.Page {
	p := page.Page{
		Title: "Session retro: " + name,
		Lead:  "No session was read; `harness sessions` lists those of this repository.",
		Sections: slices.Concat([]page.Section{
			summary(a),
			nextActions(a),
			proposalSection("Create", "No work was asked for alike in three sessions.", a.Create),
			proposalSection("Improve", "Nothing recurs enough to call for a change.", a.Improve),
			proposalSection("Merge or retire", nothingToRetire(a), a.Retire),
			list("Keep", "No skill or lesson has been through enough sessions to tell.", a.Keep),
			lessonSection(a.Lessons),
			skillSection("Skills", "sessions", a.Skills),
		}, journal.Sections(a.Ledger), []page.Section{evaluation(a), scope(a)}),
	}
	if a.Sessions > 0 {
		p.Lead = fmt.Sprintf("Sessions that started from %s to %s. Evidence is counted from the record; each action is inferred from it.", day(a.From), day(a.To))
		p.Figures = []page.Field{
			field("Sessions", "%d", a.Sessions), field("Human messages", "%d", a.Messages), field("Push-back", "%s", ratio(a.PushBack, a.Messages)),
			field("Tokens", "%s", measured(a.Usage.Total())), field("Proposals", "%d", len(a.Ranked())),
		}
	}
	return p
}

func nothingToRetire(a *insight.Audit) string {
	if slices.ContainsFunc(a.Skills, func(use *insight.SkillUse) bool { return use.Tracked && use.Listed >= insight.RetireAfter }) {
		return "Nothing was found to be out of date, doubled or idle."
	}
	return fmt.Sprintf("Nothing was found to be out of date or doubled. Whether a skill is idle is unknown until it is on record as offered in %d sessions.", insight.RetireAfter)
}

func day(moment time.Time) string { return moment.Format(time.DateOnly) }

func ratio[N int | int64](part, whole N) string {
	if whole == 0 {
		return "unknown"
	}
	return insight.Percent(float64(part) / float64(whole))
}

func list(heading, ifNone string, items []string) page.Section {
	if len(items) == 0 {
		return page.Section{Heading: heading, Lead: ifNone}
	}
	return page.Section{Heading: heading, Items: items}
}

func summary(a *insight.Audit) page.Section {
	s := page.Section{Heading: "Summary", Items: []string{
		fmt.Sprintf("%d to create, %d to improve, and %d to trim, merge or retire.", len(a.Create), len(a.Improve), len(a.Retire)),
	}}
	if coded := a.Sessions - a.Verification[insight.NoCode] - a.Verification[insight.Unknown]; coded > 0 {
		s.Items = append(s.Items, fmt.Sprintf("Of %s that changed code and whose checks are on record, %d ran tests after the last edit with no sign of failure.",
			retro.Count(coded, "session"), a.Verification[insight.Tested]))
	}
	cost, wasted := insight.Weigh(a.Usage), int64(0)
	for _, part := range a.Waste {
		wasted += part
	}
	if cost > 0 {
		s.Items = append(s.Items, fmt.Sprintf("The cost was %s, and about %s of it went to waste. %s", insight.Amount(cost), ratio(wasted, cost), weighing))
	}
	runs := map[string]int{}
	for _, use := range a.Skills {
		if use.Runs > 0 && len(runs) < 6 {
			runs[use.Name] = use.Runs
		}
	}
	whole := func(n int) string { return fmt.Sprint(n) }
	s.Charts = slices.DeleteFunc(append(timelines(a.Periods),
		ranking("Sessions by shape", a.Shapes, whole),
		ranking("Sessions by the state of their last edit", a.Verification, whole),
		ranking("Waste by kind", a.Waste, func(n int64) string { return insight.Amount(n) + ", " + ratio(n, cost) }),
		ranking("Runs of the most used skills", runs, whole),
	), func(chart page.Chart) bool { return len(chart.Bars) == 0 })
	return s
}

func ranking[K ~string, N int | int64](title string, counts map[K]N, text func(N) string) page.Chart {
	chart := page.Chart{Title: title}
	for _, key := range insight.Commonest(counts) {
		chart.Bars = append(chart.Bars, page.Bar{Label: string(key), Value: int64(counts[key]), Text: text(counts[key])})
	}
	return chart
}

// mix writes counts as "3 shell, 1 read".
func mix[K ~string](counts map[K]int) string {
	var parts []string
	for _, key := range insight.Commonest(counts) {
		parts = append(parts, fmt.Sprint(counts[key], " ", key))
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}

func timelines(periods []insight.Period) []page.Chart {
	const enoughMessages = 10
	if len(periods) < 2 {
		return nil
	}
	started := page.Chart{Title: "Sessions, in periods of " + retro.Count(periods[0].Days, "day"), Timeline: true}
	corrected := page.Chart{Title: "Push-back, where a period has ten messages", Timeline: true}
	for _, period := range periods {
		bar := page.Bar{Label: period.Start.Format("Jan 2"), Text: "-"}
		started.Bars = append(started.Bars, page.Bar{Label: bar.Label, Value: int64(period.Sessions), Text: fmt.Sprint(period.Sessions)})
		if period.Messages >= enoughMessages {
			bar.Value, bar.Text = int64(100*period.PushBack/period.Messages), ratio(period.PushBack, period.Messages)
		}
		corrected.Bars = append(corrected.Bars, bar)
	}
	return []page.Chart{started, corrected}
}

func nextActions(a *insight.Audit) page.Section {
	var items []string
	for _, p := range a.Ranked()[:len(a.Next)] {
		items = append(items, fmt.Sprintf("%s (%s): %s", p.ID, p.Target, p.Action))
	}
	if n := len(a.TopLessons()); n > 0 {
		items = append(items, fmt.Sprintf("`harness audit --propose` can put %s in a pull request.", retro.Count(min(n, retro.MaxLessons), "change")))
	}
	return list("Next actions", "None.", items)
}

func lessonSection(effects []insight.Effect) page.Section {
	s := page.Section{Heading: "Merged lessons", Lead: "No lesson has been merged, as far as this clone knows."}
	if len(effects) > 0 {
		s.Lead = "Before and after count the corrections on the lesson's point, in so many sessions."
	}
	s.Table = [][]string{{"Lesson", "Home", "Merged", "Before", "After", "Guard hits", "Reading", "Rule"}}
	exposure := func(e insight.Exposure) string { return fmt.Sprintf("%d in %d", e.Corrections, e.Sessions) }
	for _, e := range effects {
		hits := "-"
		if e.Category == retro.Guard {
			hits = fmt.Sprint(e.GuardHits)
		}
		s.Table = append(s.Table, []string{e.ID, string(e.Category), day(e.Time), exposure(e.Before), exposure(e.After), hits, e.Reading, retro.Clip(e.Rule, 80)})
	}
	return s
}

func evaluation(a *insight.Audit) page.Section {
	return page.Section{Heading: "Evaluation plan", Items: []string{
		"Make one change at a time, and check it as its Validate line says.",
		fmt.Sprintf("After twenty more sessions, run `harness audit --since %s` and compare push-back (now %s) and waste with this audit.", day(time.Now()), ratio(a.PushBack, a.Messages)),
		"Undo a change that moved none of them: every line of instructions is paid for in each session.",
	}}
}

func scope(a *insight.Audit) page.Section {
	return page.Section{
		Heading: "Scope and confidence", Items: a.Limits,
		Lead: fmt.Sprintf("Sessions: %s. What a fork replays counts once. Confidence from their number: %s.", mix(a.Hosts), a.Confidence),
	}
}

// WriteAudit writes the page as Markdown and as HTML, and returns the two files.
func WriteAudit(p page.Page, dir string) ([]string, error) {
	files := []string{filepath.Join(dir, "SESSION_RETRO.md"), filepath.Join(dir, "SESSION_RETRO.html")}
	html, err := p.HTML()
	if err != nil {
		return nil, err
	}
	if err := page.Save(files[0], p.Markdown()); err != nil {
		return nil, err
	}
	return files, page.Save(files[1], html)
}
