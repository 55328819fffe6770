package analysis

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"harness/cmd/internal/page"
	"harness/cmd/internal/sessions"
	"harness/retro"
	"harness/retro/insight"
	"harness/retro/session"
)

// What a report can focus on.
const (
	FocusTokens = "tokens"
	FocusWiring = "wiring"
)

// ReportPage lays out a report, or the part of it that focus names.
func ReportPage(r *insight.Report, focus string) page.Page {
	p := page.Page{
		Title:   fmt.Sprintf("Session %s (%s)", r.Session, r.Host),
		Lead:    fmt.Sprintf("%s; %s", retro.Count(r.Messages, "human message"), sessions.Covered(r.Coverage)),
		Figures: []page.Field{field("Shape", "%s: %s", r.Shape, r.ShapeReason), field("Score", "%d/10", r.Score)},
	}
	shown := slices.Clone(r.Proposals)
	switch focus {
	case FocusTokens:
		p.Sections = []page.Section{tokenSection(r), wasteSection(r)}
		shown = slices.DeleteFunc(shown, insight.Proposal.IsBrief)
	case FocusWiring:
		p.Sections = []page.Section{skillSection("Skills", "turns", r.Skills)}
		shown = slices.DeleteFunc(shown, func(p insight.Proposal) bool { return !p.IsBrief() })
	default:
		p.Sections = slices.Concat(snapshot(r), []page.Section{tokenSection(r), wasteSection(r), skillSection("Skills", "turns", r.Skills)})
	}
	p.Sections = append(p.Sections, proposalSection("Proposals", "Nothing in this session calls for a change.", shown))
	if len(r.Limits) > 0 {
		p.Sections = append(p.Sections, page.Section{Heading: "Limits", Items: r.Limits})
	}
	return p
}

func field(name, format string, args ...any) page.Field {
	return page.Field{Name: name, Value: fmt.Sprintf(format, args...)}
}

func snapshot(r *insight.Report) []page.Section {
	facts := page.Section{Heading: "Snapshot", Fields: []page.Field{
		field("Objective", "%s (inferred)", r.Objective),
		field("Outcome", "%s", r.Outcome),
		field("Tools", "%s", mix(r.Tools)),
		field("Verification", "%s", r.Verification.Status),
	}}
	if v := r.Verification; len(v.Commits) > 0 && v.CommitsFound != nil {
		facts.Fields = append(facts.Fields, field("Commits", "%d in the record, of which this clone has %d", len(v.Commits), *v.CommitsFound))
	}
	worked, failed, unknown := page.Section{Heading: "What worked"}, page.Section{Heading: "What did not"}, page.Section{Heading: "Not measured, so no points lost"}
	for _, mark := range r.Rubric {
		switch {
		case !mark.Measured:
			unknown.Items = append(unknown.Items, mark.Part+": "+mark.Reason)
		case mark.Lost > 0:
			failed.Items = append(failed.Items, fmt.Sprintf("%s (-%d): %s", mark.Part, mark.Lost, mark.Reason))
		default:
			worked.Items = append(worked.Items, mark.Part+": "+mark.Reason)
		}
	}
	return append([]page.Section{facts}, slices.DeleteFunc([]page.Section{worked, failed, unknown}, func(s page.Section) bool { return s.Items == nil })...)
}

const weighing = "Cost is in input-equivalent tokens: output counts 5, a cache write 1.25 and a cache read 0.1."

func usageField(name string, t session.Tokens) page.Field {
	return field(name, "%s input, %s output, %s cache read, %s cache write; cost %s",
		insight.Amount(t.Input), insight.Amount(t.Output), insight.Amount(t.CacheRead), insight.Amount(t.CacheWrite), insight.Amount(insight.Weigh(t)))
}

func tokenSection(r *insight.Report) page.Section {
	const most = 10
	if r.Usage.Total() == 0 {
		return page.Section{Heading: "Tokens", Lead: "Unknown: the record holds no usage."}
	}
	s := page.Section{Heading: "Tokens", Lead: weighing, Fields: []page.Field{usageField("All", r.Usage)}}
	if r.SubagentUsage.Total() > 0 {
		s.Fields = append(s.Fields, usageField("Subagents' part", r.SubagentUsage))
	}
	turns, chart := slices.Clone(r.Turns), page.Chart{Title: "Cost by turn"}
	if len(turns) > most {
		slices.SortStableFunc(turns, func(a, b insight.TurnCost) int { return cmp.Compare(insight.Weigh(b.Usage), insight.Weigh(a.Usage)) })
		turns, chart.Title = turns[:most], fmt.Sprintf("The %d costliest of %d turns", most, len(turns))
	}
	for _, turn := range turns {
		cost := insight.Weigh(turn.Usage)
		text := strings.Join(append([]string{insight.Amount(cost), retro.Count(turn.Calls, "call")}, turn.Skills...), ", ")
		chart.Bars = append(chart.Bars, page.Bar{Label: insight.Cite(turn.Turn), Value: cost, Text: text})
	}
	s.Charts = []page.Chart{chart}
	return s
}

func wasteSection(r *insight.Report) page.Section {
	s := page.Section{Heading: "Waste"}
	if len(r.Waste) == 0 {
		s.Lead = "None worth a mention among the kinds that harness looks for."
	}
	for _, found := range r.Waste {
		cost := "about " + insight.Amount(found.Cost)
		if r.Usage.Total() == 0 {
			cost = insight.Unmeasured
		}
		s.Items = append(s.Items, fmt.Sprintf("%s (%s, cost %s): %s. %s", found.Kind, insight.Cite(found.Turns...), cost, found.Fact, found.Fix))
	}
	return s
}

func skillSection(heading, unit string, skills []*insight.SkillUse) page.Section {
	const most = 15
	met := slices.DeleteFunc(slices.Clone(skills), func(use *insight.SkillUse) bool { return !use.Met() })
	s := page.Section{Heading: heading, Table: [][]string{{"Skill", "Listed", "Mentioned", "Injected", "Read", "Edited", "Cost", "File"}}}
	if s.Lead = "No skill was mentioned, injected, read or edited."; len(met) > 0 {
		s.Lead = "The numbers count " + unit + "; the cost runs from a skill's load to the next human message."
	}
	if len(met) > most {
		s.Lead += fmt.Sprintf(" These are the %d most used of %d; `--json` has all.", most, len(met))
	}
	if idle := len(skills) - len(met); idle > 0 {
		s.Lead += fmt.Sprintf(" Listed and no more: %s.", retro.Count(idle, "skill"))
	}
	for _, use := range met[:min(most, len(met))] {
		row := []string{use.Name}
		for _, n := range []int{use.Listed, use.Mentioned, use.Injected, use.Read, use.Edited} {
			row = append(row, fmt.Sprint(n))
		}
		if !slices.ContainsFunc(skills, func(use *insight.SkillUse) bool { return use.Listed > 0 }) {
			row[1] = "unknown"
		}
		s.Table = append(s.Table, append(row, costOf(use), cmp.Or(use.Path, "not recorded")))
	}
	return s
}

func costOf(use *insight.SkillUse) string {
	if use.Runs == 0 {
		return "-"
	}
	return measured(insight.Weigh(use.Usage))
}

// measured writes an amount of tokens, of which none means that the record has no figure.
func measured(tokens int64) string {
	if tokens == 0 {
		return "unknown"
	}
	return insight.Amount(tokens)
}

func proposalSection(heading, ifNone string, proposals []insight.Proposal) page.Section {
	s := page.Section{Heading: heading}
	if len(proposals) == 0 {
		s.Lead = ifNone
	}
	for _, p := range proposals {
		s.Cards = append(s.Cards, card(p))
	}
	return s
}

func card(p insight.Proposal) page.Card {
	fields := []page.Field{
		field("Evidence", "%s", p.Evidence),
		field("Frequency", "%s", p.Frequency),
		field("Impact", "%s", p.Impact),
		field("Overlaps", "%s", strings.Join(p.Overlap, ", ")),
		field("Used by", "%s", strings.Join(p.UsedBy, ", ")),
		field("Validate", "%s", p.Validation),
		field("Rating", "%s effort, %s confidence; owner: %s; auditor: %s", p.Effort, p.Confidence, p.Owner, p.Verdict),
	}
	for _, sample := range p.Samples {
		fields = append(fields, field("Seen in", "%s", sample))
	}
	return page.Card{
		Tag: p.ID + " " + string(p.Type), Title: p.Target, Text: p.Action,
		Fields: slices.DeleteFunc(fields, func(f page.Field) bool { return f.Value == "" }),
	}
}

// WriteBriefs writes a brief for each wire-in and each thing to create, and returns the files.
func WriteBriefs(r *insight.Report, dir string) ([]string, error) {
	var files []string
	for _, p := range r.Proposals {
		if !p.IsBrief() {
			continue
		}
		brief := page.Page{
			Title: fmt.Sprintf("Brief: %s, %s", p.Type, p.Target), Lead: p.Action,
			Figures: append(card(p).Fields, field("Source", "%s session %s, proposal %s", r.Host, r.Session, p.ID)),
		}
		file := filepath.Join(dir, fmt.Sprintf("%s-%s.md", p.Type, retro.NewID(p.Target+" "+p.Action)))
		if err := page.Save(file, brief.Markdown()); err != nil {
			return files, err
		}
		files = append(files, file)
	}
	return files, nil
}
