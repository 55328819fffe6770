package journal

import (
	"fmt"
	"maps"
	"slices"

	"harness/cmd/internal/page"
	"harness/retro"
	"harness/retro/insight"
)

// Sections lays out the statistics, and leaves out what has no record.
func Sections(stats insight.Stats) []page.Section {
	var sections []page.Section
	if stats.Scored() > 0 {
		sections = append(sections, results(stats))
	}
	if len(stats.Open) > 0 {
		open := page.Section{Heading: "Open predictions"}
		for _, p := range stats.Open {
			open.Items = append(open.Items, p.ID+" "+retro.Clip(p.Claim, 80))
		}
		sections = append(sections, open)
	}
	if len(stats.Skills) > 0 {
		tags := page.Section{Heading: "Skill tags", Table: [][]string{{"Skill", "Helped", "Neutral", "Hurt"}}}
		for _, s := range stats.Skills {
			tags.Table = append(tags.Table, []string{s.Skill, fmt.Sprint(s.Helped), fmt.Sprint(s.Neutral), fmt.Sprint(s.Hurt)})
		}
		sections = append(sections, tags)
	}
	return sections
}

func results(stats insight.Stats) page.Section {
	s := page.Section{Heading: "Predictions", Fields: []page.Field{{Name: "Hit rate", Value: rate(stats.Tally)}}}
	if stats.Brier != nil {
		s.Fields = append(s.Fields, page.Field{Name: "Brier score", Value: fmt.Sprintf("%.3f (0 is perfect; always saying 50%% scores 0.25)", *stats.Brier)})
	}
	s.Table = [][]string{{"Group", "Hit rate"}}
	for _, band := range stats.Calibration {
		s.Table = append(s.Table, []string{"said " + insight.Percent(band.Stated), rate(band.Tally)})
	}
	for _, category := range slices.Sorted(maps.Keys(stats.Categories)) {
		s.Table = append(s.Table, []string{category, rate(stats.Categories[category])})
	}
	return s
}

func rate(t insight.Tally) string {
	return fmt.Sprintf("%s (%d of %d)", insight.Percent(*t.HitRate), t.Hits, t.Scored())
}
