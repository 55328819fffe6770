package insight

import (
	"maps"
	"slices"

	"harness/retro/ledger"
)

// Stats is how good an agent's predictions were, and what its skills did for it.
type Stats struct {
	Tally
	// Brier is the mean squared gap between confidence and result: 0 is perfect, and always saying 50% scores 0.25.
	Brier       *float64            `json:"brier"`
	Calibration []Band              `json:"calibration"`
	Categories  map[string]Tally    `json:"categories"`
	Open        []ledger.Prediction `json:"open"`
	Skills      []SkillTally        `json:"skills"`
}

// Tally counts results. HitRate is nil until there is one.
type Tally struct {
	Hits    int      `json:"hits"`
	Misses  int      `json:"misses"`
	HitRate *float64 `json:"hit_rate"`
}

// Band is the predictions whose confidence lies in one fifth of the scale.
type Band struct {
	Tally
	// Stated is their mean confidence, which matches the hit rate if the agent is well calibrated.
	Stated float64 `json:"stated"`
}

// SkillTally counts a skill's tags.
type SkillTally struct {
	Skill   string `json:"skill"`
	Helped  int    `json:"helped"`
	Neutral int    `json:"neutral"`
	Hurt    int    `json:"hurt"`
}

func (t Tally) with(result ledger.Result) Tally {
	if result == ledger.Hit {
		t.Hits++
	} else {
		t.Misses++
	}
	t.HitRate = new(share(t.Hits, t.Scored()))
	return t
}

// Scored is the number of results.
func (t Tally) Scored() int { return t.Hits + t.Misses }

// StatsOf sums up the ledger.
func StatsOf(predictions []ledger.Prediction, tags []ledger.SkillTag) Stats {
	stats := Stats{Categories: map[string]Tally{}, Skills: tallySkills(tags)}
	var bands [5]Band
	squares, rated := 0.0, 0
	for _, p := range predictions {
		if p.Result == "" {
			stats.Open = append(stats.Open, p)
			continue
		}
		if stats.Tally = stats.with(p.Result); p.Category != "" {
			stats.Categories[p.Category] = stats.Categories[p.Category].with(p.Result)
		}
		if p.Confidence == nil {
			continue
		}
		band, gap := &bands[passed(*p.Confidence, 0.2, 0.4, 0.6, 0.8)], *p.Confidence
		band.Tally = band.with(p.Result)
		band.Stated += (*p.Confidence - band.Stated) / float64(band.Scored())
		if p.Result == ledger.Hit {
			gap = 1 - gap
		}
		squares, rated = squares+gap*gap, rated+1
	}
	if rated > 0 {
		stats.Brier = new(squares / float64(rated))
	}
	stats.Calibration = slices.DeleteFunc(bands[:], func(band Band) bool { return band.Scored() == 0 })
	return stats
}

func tallySkills(tags []ledger.SkillTag) []SkillTally {
	effects := map[string][]ledger.Effect{}
	for _, tag := range tags {
		effects[tag.Skill] = append(effects[tag.Skill], tag.Effect)
	}
	var tallies []SkillTally
	for _, skill := range slices.Sorted(maps.Keys(effects)) {
		times := func(effect ledger.Effect) int {
			return count(effects[skill], func(e ledger.Effect) bool { return e == effect })
		}
		tallies = append(tallies, SkillTally{skill, times(ledger.Helped), times(ledger.Neutral), times(ledger.Hurt)})
	}
	return tallies
}
