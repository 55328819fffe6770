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

// recurringWaste notes a session's waste, and returns a lesson for each piece that several sessions have now shown.
// It adds to a retro, so it gives up in silence. Nobody asked for these lessons, so a background retro has none.
func (r *run) recurringWaste(ref session.Ref) []retro.Lesson {
	const worthASecondRead = 64 << 20
	expired := func(moment time.Time) bool { return time.Since(moment) > ledger.Lifetime }
	redactor, err := r.ws.Redactor()
	if err != nil || ref.Path == "" || expired(ref.Modified) || ref.Size > worthASecondRead {
		return nil
	}
	record, _, err := analysis.Read(ref, time.Time{})
	log := ledger.OpenLog[insight.Sighting](r.ws.State.Ledger(), "waste")
	seen, logErr := log.All()
	if err != nil || logErr != nil {
		return nil
	}
	seen = slices.DeleteFunc(append(seen, r.unlogged...), func(s insight.Sighting) bool { return expired(s.Time) })
	mined := len(r.sessions) + len(slices.DeleteFunc(slices.Clone(r.memory.retros), func(done ledger.Retro) bool { return expired(done.Time) }))
	size := func(name string) int64 { return analysis.SizeOf(r.files(), name) }
	var lessons []retro.Lesson
	for _, sighting := range record.Sightings(redactor.Text) {
		if !slices.ContainsFunc(seen, sighting.Repeats) && !expired(sighting.Time) {
			if seen = append(seen, sighting); r.Preview {
				r.unlogged = append(r.unlogged, sighting)
			} else if log.Append(sighting) != nil {
				return nil
			}
		}
		if lesson, recurs := sighting.Lesson(seen, mined, size); recurs && !r.Background {
			lessons = append(lessons, lesson)
		}
	}
	return lessons
}
