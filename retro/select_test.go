package retro

import "testing"

func said(rule, session, event string) Lesson {
	return Lesson{ID: NewID(rule), Rule: rule, Evidence: []Evidence{{Session: session, Event: event, Verified: true}}}
}

func TestGroupMergesOneRootCause(t *testing.T) {
	groups := Group([]Lesson{
		said("Run the formatter before committing.", "a", "1"),
		said("Keep migrations reversible.", "a", "2"),
		said("Always run the formatter before you commit.", "a", "3"),
	})
	if len(groups) != 2 || len(groups[0].Evidence) != 2 {
		t.Errorf("got %+v", groups)
	}
}

func TestReplayIsNoRecurrence(t *testing.T) {
	merged := said("Keep migrations reversible.", "original", "1").Absorb(said("Keep migrations reversible.", "fork", "1"))
	if sessions := merged.Sessions(); len(merged.Evidence) != 1 || sessions[0] != "original" {
		t.Errorf("got %+v", merged.Evidence)
	}
}

func TestRewordingKeepsTheID(t *testing.T) {
	first := said("Keep migrations reversible.", "a", "1")
	later := said("Write a down step for each schema change.", "b", "2")
	if first.Matches(later) {
		t.Fatal("unrelated wordings match")
	}
	later.SameAs = first.ID
	if merged := first.Absorb(later); !first.Matches(later) || merged.ID != first.ID || merged.Rule != later.Rule || len(merged.Sessions()) != 2 {
		t.Errorf("got %+v", merged)
	}
}

func TestRank(t *testing.T) {
	plain, explicit, costly := said("Plain.", "a", "1"), said("Explicit.", "a", "2"), said("Costly.", "a", "3")
	explicit.Explicit, costly.Cost = true, 2
	recurring := said("Recurring.", "old", "4").Absorb(said("Recurring.", "a", "5"))
	lessons := []Lesson{plain, costly, explicit, recurring}
	Rank(lessons)
	for i, want := range []string{"Recurring.", "Explicit.", "Costly.", "Plain."} {
		if lessons[i].Rule != want {
			t.Errorf("place %d is %q, want %q", i+1, lessons[i].Rule, want)
		}
	}
}
