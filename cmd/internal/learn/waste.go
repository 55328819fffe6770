package learn

import (
	"slices"
	"time"

	"harness/cmd/internal/analysis"
	"harness/retro"
	"harness/retro/insight"
	"harness/retro/ledger"
	"harness/retro/session"
)

// seeksWaste reports whether a session is recent enough for its waste to count, and small enough to hold all its calls.
func seeksWaste(ref session.Ref) bool { return !expired(ref.Modified) && ref.Size <= 64<<20 }

func expired(moment time.Time) bool { return time.Since(moment) > ledger.Lifetime }

// recurringWaste notes a session's waste, and returns a lesson for each piece that several sessions have now shown.
// It adds to a retro, so a failure is only told. Nobody asked for these lessons, so a background retro has none.
func (r *run) recurringWaste(waste []insight.Sighting) []retro.Lesson {
	if len(waste) == 0 {
		return nil
	}
	log := ledger.OpenLog[insight.Sighting](r.ws.State.Ledger(), "waste")
	seen, err := log.All()
	if err != nil {
		r.note("Recurring waste is left out: " + err.Error())
		return nil
	}
	seen = slices.DeleteFunc(append(seen, r.unlogged...), func(s insight.Sighting) bool { return expired(s.Time) })
	mined := len(r.sessions) + len(slices.DeleteFunc(slices.Clone(r.memory.retros), func(done ledger.Retro) bool { return expired(done.Time) }))
	size := func(name string) int64 { return analysis.SizeOf(r.files(), name) }
	var lessons []retro.Lesson
	for _, sighting := range waste {
		if !slices.ContainsFunc(seen, sighting.Repeats) && !expired(sighting.Time) {
			if seen = append(seen, sighting); r.Preview {
				r.unlogged = append(r.unlogged, sighting)
			} else if err := log.Append(sighting); err != nil {
				r.note("Recurring waste is left out: " + err.Error())
				return nil
			}
		}
		if lesson, recurs := sighting.Lesson(seen, mined, size); recurs && !r.Background {
			lessons = append(lessons, lesson)
		}
	}
	return lessons
}
