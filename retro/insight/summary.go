package insight

import (
	"maps"
	"slices"
	"time"

	"harness/retro/session"
)

// SummaryVersion rises whenever a reader or this package would summarise a session differently.
const SummaryVersion = 3

// Summary is what an audit needs of one session. It holds counts, hashes, paths and names of commands.
type Summary struct {
	Host        string     `json:"host"`
	ID          string     `json:"id"`
	Title       string     `json:"title"`
	Started     time.Time  `json:"started"`
	Shape       Shape      `json:"shape"`
	Verified    Status     `json:"verified"`
	UnseenWork  bool       `json:"unseen_work,omitzero"`
	ShortOutput bool       `json:"short_output,omitzero"`
	Listed      []Load     `json:"listed,omitempty"`
	Episodes    []*Episode `json:"episodes"`
}

// Summary ends the record. Every name and path that it keeps goes through redact.
func (r *Record) Summary(redact func(string) string) *Summary {
	r.findWaste()
	s := &Summary{Host: r.ref.Host, ID: r.ref.ID, Title: redact(r.title()), Started: r.ref.Started, Episodes: r.episodes}
	s.UnseenWork, s.ShortOutput = r.unseenWork(), r.understatesOutput()
	s.Shape, _ = r.shape()
	s.Verified, _ = r.status(r.timeline())
	if s.Started.IsZero() {
		s.Started = r.ref.Modified
	}
	for _, name := range slices.Sorted(maps.Keys(r.listed)) {
		s.Listed = append(s.Listed, Load{Name: redact(name), Path: redact(r.listed[name])})
	}
	for _, e := range r.episodes {
		for _, names := range [][]string{e.Steps, e.Chains} {
			for i := range names {
				names[i] = redact(names[i])
			}
		}
		for i, load := range e.Loads {
			e.Loads[i].Name, e.Loads[i].Path = redact(load.Name), redact(load.Path)
		}
		for i, waste := range e.Waste {
			e.Waste[i].Subject = redact(waste.Subject)
		}
	}
	return s
}

func (s *Summary) usage() (total session.Tokens) {
	for _, episode := range s.Episodes {
		total.Add(episode.Usage)
	}
	return total
}

// Waste sums up the session's waste, the costliest first.
func (s *Summary) Waste() []Waste {
	var all []Waste
	for _, episode := range s.Episodes {
		all = append(all, episode.Waste...)
	}
	return sumWaste(all)
}
