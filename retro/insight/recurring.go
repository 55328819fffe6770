package insight

import (
	"fmt"
	"slices"
	"time"

	"harness/retro"
)

// teaches is how many sessions, and at least one in ten, must show the same waste before it is worth a line that every session pays for.
const teaches = 5

// Sighting is waste in its session.
type Sighting struct {
	Waste
	Host    string    `json:"host"`
	Session string    `json:"session"`
	Episode uint64    `json:"episode,omitzero"`
	Time    time.Time `json:"time,omitzero"`
}

// Sightings ends the record, and lists its waste that a written rule could prevent.
func (r *Record) Sightings(redact func(string) string) []Sighting {
	r.findLargeOutput(r.ownCalls())
	sightings := (&Summary{Host: r.ref.Host, ID: r.ref.ID, Episodes: r.episodes}).sightings()
	for i := range sightings {
		sightings[i].Subject = redact(sightings[i].Subject)
	}
	return sightings
}

func (s *Summary) sightings() []Sighting {
	var sightings []Sighting
	for _, episode := range s.Episodes {
		for _, waste := range sumWaste(episode.Waste) {
			if waste.Kind == WholeFile || waste.Kind == HugeLog {
				sightings = append(sightings, Sighting{waste, s.Host, s.ID, episode.Key, episode.Time})
			}
		}
	}
	return sightings
}

// Repeats reports whether two sightings are one, seen again in a later read or in a fork.
func (s Sighting) Repeats(other Sighting) bool {
	return s.Kind == other.Kind && s.Subject == other.Subject && (s.Session == other.Session || s.Episode != 0 && s.Episode == other.Episode)
}

// Lesson returns the rule that would prevent the waste, if the sightings show the same in enough of so many
// sessions. Size gives the size that a file of the repository has now.
func (s Sighting) Lesson(sightings []Sighting, sessions int, size func(path string) int64) (retro.Lesson, bool) {
	lesson := retro.Lesson{Action: retro.Add, Scope: retro.ScopeRepository, Target: retro.Agents}
	lesson.Rule = fmt.Sprintf("Send the output of %s to a file and search that; it is too long to read whole.", code(s.Subject))
	if s.Kind == WholeFile {
		lesson.Rule = fmt.Sprintf("Search %s or read a range of it; it is too large to read whole.", code(s.Subject))
	}
	lesson.ID = retro.NewID(lesson.Rule)
	var seen []Sighting
	for _, other := range sightings {
		if other.Kind == s.Kind && other.Subject == s.Subject && !slices.ContainsFunc(seen, other.Repeats) {
			seen = append(seen, other)
		}
	}
	for _, other := range slices.Backward(seen) {
		lesson.Evidence = append(lesson.Evidence, retro.Evidence{
			Source: retro.FromSession, Host: other.Host, Session: other.Session, Turn: other.Turns[0], Time: other.Time, Quote: other.Fact(),
		})
	}
	// A tool's output numbers the lines, which makes it larger than the file.
	return lesson, len(seen) >= max(teaches, sessions/10) && (s.Kind != WholeFile || size(s.Subject) >= largeFile*2/3)
}

// recurringWaste proposes a fix for each piece of waste that several sessions share, the costliest first.
func (a *Audit) recurringWaste() []Proposal {
	const most = 5
	var sightings []Sighting
	var all []Waste
	seenIn := map[[2]string][]moment{}
	for _, s := range a.in.Sessions {
		sightings = append(sightings, s.sightings()...)
	}
	for _, m := range moments(a.in.Sessions) {
		for _, waste := range m.Waste {
			key := [2]string{string(waste.Kind), waste.Subject}
			all, seenIn[key] = append(all, waste), append(seenIn[key], m)
		}
	}
	var proposals []Proposal
	for _, waste := range sumWaste(all) {
		if waste.Subject == midWork {
			continue // with no known cause there is nothing to propose
		}
		episodes := seenIn[[2]string{string(waste.Kind), waste.Subject}]
		p := a.seenIn(waste.proposal(Weigh(a.Usage)), episodes)
		p.Evidence = sentence(waste.Fact())
		lesson, teachable := Sighting{Waste: waste}.Lesson(sightings, a.Sessions, a.in.Size)
		if teachable {
			p.Lessons, p.Action = []retro.Lesson{lesson}, "Add the rule: "+lesson.Rule
		}
		// Some breaks of the cache come with any work.
		least := 0.01
		if waste.Kind == CacheBreak {
			least = 0.05
		}
		if teachable || p.Sessions >= recurs && share(waste.Cost, Weigh(a.Usage)) >= least {
			proposals = append(proposals, p)
		}
	}
	return first(proposals, most)
}
